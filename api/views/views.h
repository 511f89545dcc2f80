/* What the core shows of a world, as JSON. Each returns a new reference, or NULL without memory. */
#pragma once

#include <jansson.h>

#include "api/support/buffer.h"
#include "muster/world.h"

/* The part of a World that its host keeps. */
typedef struct {
    const char *id;
    const char *description; /* NULL is "". */
    int64_t epoch;
    bool running;
    double speed;
} ApiWorldStatus;

/* Reads the scenario's `tick_rate`, `seed` and `size` alone. */
json_t *api_view_world(const ApiWorldStatus *status, const MusterScenario *scenario, const MusterSummary *summary);
json_t *api_view_teams(const MusterSummary *summary);
json_t *api_view_outcome(const MusterOutcome *outcome); /* null while it is open */
json_t *api_view_pools(const MusterSummary *summary);
json_t *api_view_hash(int32_t tick, uint64_t hash);

/* `scenario` is muster_world_scenario, which names the archetypes. An agent's `receiver` is null: a server sets it. */
json_t *api_view_agent(const MusterAgent *agent, const MusterScenario *scenario);
json_t *api_view_projectile(const MusterProjectile *projectile);
json_t *api_view_fx_host(const MusterFxHost *host);

/* The reply to a command that was applied at `tick`: `{tick, groups}` for spawns, `{tick, results}` for orders,
 * `{tick, ids}` for FX hosts and `{tick, applied, rejected}` for despawns. Each has `warnings`: those given, which may
 * be NULL, and what the results add. */
json_t *api_view_results(MusterCommandType type, int32_t tick, MusterResults results, const json_t *warnings);
/* Adds to an array of warnings those that the results call for. */
void api_warn_of_results(MusterResults results, json_t *warnings);
/* Many results as one `{applied, rejected}`. */
json_t *api_view_merged_order_results(MusterResults results);
/* Appends the same, for a step: a bot that goes on ordering its dead has many rejections, many times a second. */
void api_write_order_result(ApiBuffer *buffer, MusterResults results);
