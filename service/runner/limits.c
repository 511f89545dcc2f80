/* Holds a scenario or a snapshot to the server's limits on agents, FX hosts and projectiles. */
#include "service/runner/worlds.h"

#include "muster/lockstep.h"

static bool limit(int32_t *value, int32_t most, const char *field, const char *flag, MusterError *error) {
    if (*value == MUSTER_UNSET) *value = most;
    return *value <= most ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, field,
                       "is %d, above this server's limit of %d; lower it, or raise %s", *value, most, flag);
}

bool world_limits_apply(const WorldLimits *limits, MusterScenario *scenario, MusterError *error) {
    return limit(&scenario->max_agents, limits->max_agents, "maxAgents", "--max-agents", error) &&
           limit(&scenario->max_fx_hosts, limits->max_fx_hosts, "maxFxHosts", "--max-fx-hosts", error) &&
           limit(&scenario->max_projectiles, limits->max_projectiles, "maxProjectiles", "--max-projectiles", error);
}

MusterWorld *worlds_load_snapshot(const Worlds *worlds, const void *bytes, size_t size, MusterError *error) {
    MusterWorld *state = muster_world_load(bytes, size, &worlds->runtime, error);
    if (!state) return NULL;
    MusterScenario limits = *muster_world_scenario(state);
    if (world_limits_apply(&worlds->limits, &limits, error)) return state;
    muster_world_destroy(state);
    return NULL;
}
