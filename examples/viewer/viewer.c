/* A small game on the C client: viewer URL WORLD [TEAM], with any token in MUSTER_TOKEN.
 *
 * Drag to select your team's agents, and right-click to send them. Space runs and pauses, and S saves viewer.bmp. */
#include "draw.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SELECTED = 10000 };

typedef struct {
    MusterClient *client;
    const char *world;
    int32_t team, kills, losses;
    int32_t selected[MOST_SELECTED], selected_count;
    SDL_Point drag_start;
    bool is_running;
} Game;

static void on_death(void *user, const MusterDeathData *death) {
    Game *game = user;
    ++*(death->self.team == game->team ? &game->losses : &game->kills);
}

static void on_resync(void *user, const MusterResyncData *resync) {
    (void)resync;
    Game *game = user;
    game->kills = game->losses = game->selected_count = 0;
}

static void select_box(Game *game, View view, const MusterScene *scene, SDL_Point end) {
    enum { SLACK_PIXELS = 6 };
    SDL_Rect box;
    SDL_EnclosePoints((SDL_Point[]){game->drag_start, end}, 2, NULL, &box);
    box = (SDL_Rect){box.x - SLACK_PIXELS, box.y - SLACK_PIXELS, box.w + 2 * SLACK_PIXELS, box.h + 2 * SLACK_PIXELS};
    game->selected_count = 0;
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_AGENTS) && game->selected_count < MOST_SELECTED;
         i++) {
        MusterSceneAgent agent = muster_scene_agent(scene, i, muster_scene_tick(scene));
        SDL_FPoint at = to_window(view, agent.position);
        if (agent.team == game->team && agent.life != MUSTER_AGENT_CORPSE &&
            SDL_PointInRect(&(SDL_Point){(int)at.x, (int)at.y}, &box))
            game->selected[game->selected_count++] = agent.id;
    }
}

static void send_selected(const Game *game, View view, SDL_Point at) {
    MusterOrderRequest order = {MUSTER_DO_ATTACK_MOVE,
                                .to = {view.left + (float)at.x / view.scale, view.top - (float)at.y / view.scale}};
    MusterClientError error;
    if (game->selected_count > 0 &&
        muster_client_order(game->client, game->world, game->selected, game->selected_count, &order, &error) < 0)
        fprintf(stderr, "%s\n", error.message);
}

static void toggle_running(Game *game) {
    MusterClientError error;
    game->is_running = !game->is_running;
    if (!(game->is_running ? muster_client_run : muster_client_pause)(game->client, game->world, &error))
        fprintf(stderr, "%s\n", error.message);
}

static void save_picture(SDL_Renderer *renderer) {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_BGR24);
    bool ok = picture &&
              SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_BGR24, picture->pixels, picture->pitch) == 0 &&
              SDL_SaveBMP(picture, "viewer.bmp") == 0;
    fprintf(stderr, "%s\n", ok ? "Saved viewer.bmp" : SDL_GetError());
    SDL_FreeSurface(picture);
}

/* Returns false when the player has left. */
static bool handle_input(Game *game, View view, const MusterScene *scene) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Point at = {event.button.x, event.button.y};
        SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
        if (key == SDLK_SPACE) toggle_running(game);
        if (key == SDLK_s) save_picture(view.renderer);
        if (event.type == SDL_MOUSEBUTTONDOWN) game->drag_start = at;
        if (event.type == SDL_MOUSEBUTTONUP && event.button.button == SDL_BUTTON_LEFT)
            select_box(game, view, scene, at);
        if (event.type == SDL_MOUSEBUTTONUP && event.button.button == SDL_BUTTON_RIGHT) send_selected(game, view, at);
    }
    return true;
}

static void draw_selection(const Game *game, View view, const MusterScene *scene, double tick) {
    for (int32_t i = 0; i < game->selected_count; i++) {
        int32_t index = muster_scene_find(scene, MUSTER_SCENE_AGENTS, game->selected[i]);
        if (index < 0) continue;
        MusterSceneAgent agent = muster_scene_agent(scene, index, tick);
        draw_ring(view, agent.position, 0.9f, (SDL_Color){255, 255, 255, 120});
    }
}

static bool play(Game *game, MusterStream *stream, MusterClientError *error) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); /* The click that brings the window forward counts too. */
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1200, 800, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
        snprintf(error->message, sizeof error->message, "%s", SDL_GetError());
        return false;
    }
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    const MusterScene *scene = muster_stream_scene(stream);
    bool is_open;
    while ((is_open = muster_stream_drain(stream, error))) {
        char title[200];
        snprintf(title, sizeof title, "%s: tick %d, %d kills, %d losses", game->world, muster_scene_tick(scene),
                 game->kills, game->losses);
        SDL_SetWindowTitle(window, title);
        View view = view_of(renderer, scene);
        double tick = muster_stream_clock(stream);
        draw_scene(view, scene, tick);
        draw_selection(game, view, scene, tick);
        if (!handle_input(game, view, scene)) break;
        SDL_RenderPresent(renderer);
        SDL_Delay(16);
    }
    SDL_Quit();
    return is_open;
}

int main(int count, char **arguments) {
    if (count < 3) {
        fprintf(stderr, "usage: viewer URL WORLD [TEAM]\n");
        return 2;
    }
    static Game game;
    game.client = muster_client_create(arguments[1], getenv("MUSTER_TOKEN"));
    game.world = arguments[2];
    game.team = count > 3 ? (int32_t)strtol(arguments[3], NULL, 10) : 0;
    MusterClientError error = {.message = "out of memory"};
    MusterStream *stream =
        game.client ? muster_stream_open(game.client, game.world, &(MusterStreamOptions){.frame_ticks = 2}) : NULL;
    const MusterReceiver receiver = {.on_death = on_death, .on_resync = on_resync};
    bool ok = stream && muster_stream_bind(stream, &receiver, &game, NULL, 0) && muster_stream_start(stream, &error) &&
              play(&game, stream, &error);
    if (!ok) fprintf(stderr, "viewer: %s\n", error.message);
    muster_stream_close(stream);
    muster_client_destroy(game.client);
    return !ok;
}
