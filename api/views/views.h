/* A view is the JSON of something that the core reports: a world, an agent, or the results of a command. Views hide
 * nothing, so a seat gets them only through a viewpoint. Each function that returns JSON gives a new reference, or NULL
 * when memory runs out. */
#pragma once

#include <jansson.h>

#include "api/support/buffer.h"
#include "muster/world.h"

/* These are the parts of a World that the server keeps, and that the core does not know. */
typedef struct {
    const char *id;
    const char *description; /* NULL is shown as "". */
    int64_t epoch;
    bool running;
    double speed;
} ApiWorldStatus;

/* Only `rules`, `tick_rate`, `seed` and `size` are read from the scenario. */
json_t *api_view_world(const ApiWorldStatus *status, const MusterScenario *scenario, const MusterSummary *summary);
json_t *api_view_teams(const MusterSummary *summary);
/* Takes ownership of an object that has `teams`, and returns it with each one's counters and powers. */
json_t *api_add_game_to_teams(json_t *owner, const MusterWorld *world);
json_t *api_view_team_list(uint32_t teams);             /* Bit i stands for team i. */
json_t *api_view_outcome(const MusterOutcome *outcome); /* This gives JSON's null until the battle is decided. */
json_t *api_view_pools(const MusterSummary *summary);
json_t *api_view_hash(int32_t tick, uint64_t hash);

/* `scenario` must be the world's own, which names the archetypes. The agent's `receiver` is left null for the server to
 * set. */
json_t *api_view_agent(const MusterAgent *agent, const MusterScenario *scenario);
json_t *api_view_projectile(const MusterProjectile *projectile);
json_t *api_view_fx_host(const MusterFxHost *host);

/* Appends the reply to a command that was applied at `tick`: `{tick, groups}` for spawns, `{tick, results}` for orders,
 * `{tick, ids}` for FX hosts and `{tick, applied, rejected}` for despawns. Each reply also has `warnings`, which holds
 * the given ones, if any, and those that the results call for. */
void api_write_results(ApiBuffer *buffer, MusterCommandType type, int32_t tick, MusterResults results,
                       const json_t *warnings);
/* Appends to `warnings` a message for each spawn whose agents had to be moved, up to a limit. */
void api_warn_of_results(MusterResults results, json_t *warnings);
/* Each sums the results of many orders into one `{applied, rejected}`. */
void api_write_order_result(ApiBuffer *buffer, MusterResults results);
json_t *api_view_merged_order_results(MusterResults results);
void api_write_query_reply(ApiBuffer *buffer, int32_t tick, const int32_t *ids, int32_t count);
