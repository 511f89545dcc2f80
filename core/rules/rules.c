/* The table of what each version of the rules does. */
#include "rules/rules.h"

#include "muster/events.h"

#include <assert.h>

#define EVENT_TYPES_BELOW(count) ((1U << (count)) - 1)

static const Rules rules_by_version[MUSTER_RULES_VERSION + 1] = {
    [1] = {.event_types = EVENT_TYPES_BELOW(MUSTER_EVENT_FX + 1),
           .pathfinder = &corner_graph_pathfinder,
           .crowd = &jostling_crowd,
           .crowd_kernels = CROWD_JOSTLES},
    [2] = {.event_types = EVENT_TYPES_BELOW(MUSTER_EVENT_TYPE_COUNT),
           .pathfinder = &mesh_pathfinder,
           .has_buildings = true,
           .plans_per_tick = 2500,
           .crowd = &yielding_crowd,
           .crowd_kernels = CROWD_YIELDS,
           .terrain_stops_blows = true,
           .finds_bodies_by_edge = true,
           .ignores_repeated_orders = true,
           .animates_each_swing = true,
           .keeps_team_details = true,
           .snapshots_have_report = true,
           .has_coarse_small_grids = true,
           .helpers_listen_for_calls = true,
           .sorts_splash_victims = true,
           .records_turns = true,
           .is_named_when_stored = true},
};

const Rules *rules_of(int32_t version) {
    assert(muster_rules_are_known(version));
    return &rules_by_version[version];
}

bool muster_rules_record_turns(int32_t version) {
    return rules_of(version)->records_turns;
}

bool muster_rules_are_named_when_stored(int32_t version) {
    return rules_of(version)->is_named_when_stored;
}

bool rules_check_move(int32_t from_version, int32_t to_version, MusterError *error) {
    if (to_version >= from_version) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "rules",
                       "is %d, but this state has rules %d and can only move on to newer ones; to start again under "
                       "rules %d, reset the world with them",
                       to_version, from_version, to_version);
}
