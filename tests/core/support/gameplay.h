/* Shorthand for the tests of effects, statuses and abilities. */
#pragma once

#include "tests/core/support/battle.h"

#define assert_health(battle, id, expected) assert_int_equal(battle_agent(battle, id).health, llround((expected)*1e6))
#define assert_shield(battle, id, expected) assert_int_equal(battle_agent(battle, id).shield, llround((expected)*1e6))

/* Puts effects on one agent, with no source. */
static inline void put_on(Battle *battle, int32_t id, const char *effects) {
    battle_apply(battle, MUSTER_COMMAND_APPLY, "{'select': {'agents': [%d]}, 'effects': [%s]}", id, effects);
}

static inline void run_for(Battle *battle, int32_t ticks) {
    battle_run_to(battle, muster_world_tick(battle->world) + ticks);
}

static inline MusterTeam team_totals(const Battle *battle, int32_t team) {
    return muster_world_summary(battle->world).teams[team];
}

static inline void assert_refusal(MusterError error, const char *field, const char *part) {
    assert_string_equal(error.field, field);
    if (!strstr(error.message, part)) fail_msg("\"%s\" lacks \"%s\"", error.message, part);
}
