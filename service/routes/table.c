/* Lists all routes, grouped by the files that define them. */
#include "service/routes/routes.h"

extern const RouteList general_routes, worlds_routes, world_list_routes, update_routes, control_routes, step_routes,
    batch_step_routes, events_routes, receivers_routes, tokens_routes, commands_routes, bind_routes, entities_routes,
    observation_routes, query_routes, terrain_routes, game_routes, report_routes, copies_routes, imports_routes,
    hashes_routes, replay_routes, journal_routes, follow_routes, matchups_routes, envs_routes, env_steps_routes,
    owned_lists_routes, dashboard_routes;

/* The first route that matches takes a request, so the dashboard's files come last. */
static const Route *const *const lists[] = {
    general_routes,    worlds_routes,      world_list_routes, update_routes,      control_routes,   step_routes,
    batch_step_routes, events_routes,      receivers_routes,  tokens_routes,      commands_routes,  bind_routes,
    entities_routes,   observation_routes, query_routes,      terrain_routes,     game_routes,      report_routes,
    copies_routes,     imports_routes,     hashes_routes,     replay_routes,      journal_routes,   follow_routes,
    matchups_routes,   envs_routes,        env_steps_routes,  owned_lists_routes, dashboard_routes,
};

const Route *route_next(RouteWalk *walk) {
    for (; walk->list < (int32_t)MUSTER_COUNT_OF(lists); *walk = (RouteWalk){walk->list + 1, 0}) {
        if (lists[walk->list][walk->index]) return lists[walk->list][walk->index++];
    }
    return NULL;
}
