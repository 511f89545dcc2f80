/* Draws a scene from above, with the whole of its area in the window. */
#pragma once

#include <SDL.h>
#include <muster/client.h>

typedef struct {
    SDL_Renderer *renderer;
    float left, top, scale; /* The field's point at the window's top left, and the pixels in a metre. */
} View;

View view_of(SDL_Renderer *renderer, const MusterScene *scene);

static inline SDL_FPoint to_window(View view, const float *place) {
    return (SDL_FPoint){(place[0] - view.left) * view.scale, (view.top - place[1]) * view.scale};
}

void draw_scene(View view, const MusterScene *scene, double tick);
/* The radius is in metres. */
void draw_ring(View view, const float *place, float radius, SDL_Color colour);
