/* A real game would pose a mesh by each agent's clip and progress. Here they move a triangle. */
#include "draw.h"

#include <math.h>

static const SDL_Color team_colours[] = {
    {86, 180, 249, 255}, {255, 165, 31, 255}, {25, 199, 154, 255}, {240, 228, 66, 255}};

View view_of(SDL_Renderer *renderer, const MusterScene *scene) {
    const double *area = muster_scene_area(scene);
    int width = 1, height = 1;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    double scale = fmin(width / fmax(area[2] - area[0], 1), height / fmax(area[3] - area[1], 1));
    return (View){renderer, (float)((area[0] + area[2] - width / scale) / 2),
                  (float)((area[1] + area[3] + height / scale) / 2), (float)scale};
}

static SDL_FPoint along(SDL_FPoint from, float angle, float pixels) {
    return (SDL_FPoint){from.x + pixels * cosf(angle), from.y - pixels * sinf(angle)};
}

static void use_colour(View view, SDL_Color colour) {
    SDL_SetRenderDrawColor(view.renderer, colour.r, colour.g, colour.b, colour.a);
}

void draw_ring(View view, const float *place, float radius, SDL_Color colour) {
    enum { SIDES = 16 };
    SDL_FPoint points[SIDES + 1];
    for (int i = 0; i <= SIDES; i++)
        points[i] = along(to_window(view, place), (float)(2 * M_PI * i / SIDES), radius * view.scale);
    use_colour(view, colour);
    SDL_RenderDrawLinesF(view.renderer, points, SIDES + 1);
}

static void draw_agent(View view, MusterSceneAgent agent) {
    if (agent.life == MUSTER_AGENT_HIDDEN) return;
    SDL_Color colour = team_colours[agent.team % 4];
    colour.a = (Uint8)(agent.life == MUSTER_AGENT_CORPSE ? 50 : 110 + 145 * agent.health);
    float size = fmaxf(0.6f * view.scale, 3) * (agent.animation == MUSTER_ANIMATION_APPEARING ? agent.progress : 1);
    float lunge = agent.animation == MUSTER_ANIMATION_ATTACKING ? sinf((float)M_PI * agent.progress) : 0;
    SDL_FPoint centre = to_window(view, agent.position);
    const SDL_Vertex corners[] = {{along(centre, agent.facing, size * (1.2f + lunge)), .color = colour},
                                  {along(centre, agent.facing + 2.3f, size), .color = colour},
                                  {along(centre, agent.facing - 2.3f, size), .color = colour}};
    SDL_RenderGeometry(view.renderer, NULL, corners, 3, NULL, 0);
}

static void draw_projectile(View view, MusterSceneProjectile shot) {
    SDL_FPoint head = to_window(view, shot.position);
    SDL_FPoint tail = along(head, atan2f(shot.velocity[1], shot.velocity[0]), -view.scale);
    use_colour(view, (SDL_Color){255, 255, 255, 255});
    SDL_RenderDrawLineF(view.renderer, head.x, head.y, tail.x, tail.y);
}

static void draw_host(View view, MusterSceneHost host) {
    float spent = host.config->life_span > 0 ? fminf(host.age / host.config->life_span, 1) : 0.5f;
    if (host.age >= 0)
        draw_ring(view, host.position, host.config->scale[0] * (0.4f + spent),
                  (SDL_Color){255, 220, 170, (Uint8)(200 * (1 - spent))});
}

void draw_scene(View view, const MusterScene *scene, double tick) {
    use_colour(view, (SDL_Color){24, 30, 40, 255});
    SDL_RenderClear(view.renderer);
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_AGENTS); i++)
        draw_agent(view, muster_scene_agent(scene, i, tick));
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_PROJECTILES); i++)
        draw_projectile(view, muster_scene_projectile(scene, i, tick));
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_HOSTS); i++)
        draw_host(view, muster_scene_host(scene, i, tick));
}
