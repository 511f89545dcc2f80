/* Tells local FX hosts from networked ones, by a request's config or by a bit in the host's id. */
#include "service/runner/local_fx.h"

static bool is_local_host(int64_t id) {
    return id >= 0 && (id & MUSTER_LOCAL_HOST_BIT);
}

bool is_local_fx_command(const MusterCommand *command) {
    for (int32_t i = 0; command->type == MUSTER_COMMAND_SPAWN_FX && i < command->fx_requests.count; i++) {
        if (command->fx_requests.items[i].config.lockstep_networked) return false;
    }
    for (int32_t i = 0; command->type == MUSTER_COMMAND_DESPAWN_FX && i < command->fx_host_ids.count; i++) {
        if (!is_local_host(command->fx_host_ids.items[i])) return false;
    }
    return command->type == MUSTER_COMMAND_SPAWN_FX || command->type == MUSTER_COMMAND_DESPAWN_FX;
}

static int32_t keep_networked_requests(MusterFxRequest *requests, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (requests[i].config.lockstep_networked) {
            requests[kept++] = requests[i];
        } else {
            muster_value_free(&muster_fx_config_schema, &requests[i].config);
        }
    }
    return kept;
}

static int32_t keep_networked_ids(int64_t *ids, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!is_local_host(ids[i])) ids[kept++] = ids[i];
    }
    return kept;
}

bool strip_local_fx(MusterCommand *command) {
    switch (command->type) {
    case MUSTER_COMMAND_SPAWN_FX:
        command->fx_requests.count = keep_networked_requests(command->fx_requests.items, command->fx_requests.count);
        return command->fx_requests.count > 0;
    case MUSTER_COMMAND_DESPAWN_FX:
        command->fx_host_ids.count = keep_networked_ids(command->fx_host_ids.items, command->fx_host_ids.count);
        return command->fx_host_ids.count > 0;
    case MUSTER_COMMAND_REFRESH_FX: return false; /* A refresh is only for the leader's own renderers. */
    default: return true;
    }
}
