/* Making and finding FX hosts in a test. */
#pragma once

#include "tests/core/support/battle.h"

static inline int64_t add_host(Battle *battle, const char *config, const char *request) {
    return battle_apply(battle, MUSTER_COMMAND_SPAWN_FX, "{'hosts': [{'config': {%s}%s%s}]}", config,
                        *request ? ", " : "", request)
        .items[0]
        .first_id;
}

static inline MusterFxHost host_of(const Battle *battle, int64_t id) {
    MusterFxHost host;
    assert_true(muster_world_fx_host(battle->world, id, &host));
    return host;
}

static inline MusterFxTransforms transforms_of(const Battle *battle, int64_t id) {
    MusterFxHost host = host_of(battle, id);
    return muster_fx_transforms(&host);
}

#define assert_parts(actual, ...)                                                                                      \
    for (size_t part = 0; part < MUSTER_COUNT_OF(actual); part++)                                                      \
    assert_near((actual)[part], ((double[]){__VA_ARGS__})[part], 1e-4)
