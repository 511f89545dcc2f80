/* The fog phase. In a world with fog of war, an agent loses a target or a leader that nobody on its side can see. */
#include "behaviour/follow.h"
#include "behaviour/trace.h"
#include "navigation/buildings.h"
#include "phases/phases.h"
#include "world/modifiers.h"
#include "world/orders.h"
#include "world/pool.h"
#include "world/vision_tree.h"

/* An agent knows of the building that it breaks through by touch. */
static bool is_breaking_in(const MusterWorld *world, int32_t row) {
    return world->scalars.has_had_walls && archetype_of(world, world->agents.target_row[row])->speed == 0 &&
           world->agents.nav_states[row].route_flags & ROUTE_BREAKS_THROUGH;
}

static bool is_on_same_side(const MusterWorld *world, int32_t row, int32_t other) {
    return are_allied(&world->relations, team_of(world, row), team_of(world, other));
}

/* Returns the row of the other side's agent that this one follows, or NO_ROW. */
static int32_t foreign_leader(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    if (!follows_someone(agents, row)) return NO_ROW;
    int32_t leader = pool_find(world, agents->nav_states[row].subject);
    return leader != NO_ROW && !is_on_same_side(world, row, leader) ? leader : NO_ROW;
}

/* Returns whether the other agent may be beyond this one's own sight. Most are not, so a team's vision tree is rarely
 * built. */
static bool may_be_unseen(const MusterWorld *world, int32_t row, int32_t other) {
    const Agents *agents = &world->agents;
    return is_present(agents, other) && is_present(agents, row) &&
           (world->scenario.fog_line_of_sight ||
            distance_squared(position_of(agents, row), position_of(agents, other)) > square(sight_of(world, row))) &&
           !is_on_same_side(world, row, other);
}

static bool may_lose_target(const MusterWorld *world, int32_t row) {
    return may_be_unseen(world, row, world->agents.target_row[row]) && !is_breaking_in(world, row);
}

static bool may_lose_leader(const MusterWorld *world, int32_t row) {
    return may_be_unseen(world, row, foreign_leader(world, row));
}

static bool is_seen(const MusterWorld *world, const VisionTree *tree, int32_t row, const VisionSource **last) {
    return vision_tree_sees(tree, position_of(&world->agents, row), archetype_of(world, row)->radius, last);
}

static void lose_unseen(MusterWorld *world, int32_t team, int32_t first_row) {
    const Agents *agents = &world->agents;
    VisionTree tree;
    if (!vision_tree_build_in_scratch(world, world->relations.allies[team], &tree)) return;
    const VisionSource *last = NULL;
    for (int32_t row = first_row; row < agents->count; row++) {
        if (tag_team(agents->tag[row]) != team) continue;
        Agent agent = agent_at(world, row);
        bool loses_target = may_lose_target(world, row) && !is_seen(world, &tree, agents->target_row[row], &last);
        bool loses_leader = may_lose_leader(world, row) && !is_seen(world, &tree, foreign_leader(world, row), &last);
        if (loses_target) lose_target(&agent);
        if (loses_leader) stop_following(&agent);
        if (loses_target || loses_leader) agents->think_due[row] = agent.tick;
    }
}

void phase_fog(MusterWorld *world) {
    if (!world->scenario.fog) return;
    buildings_discover(world);
    uint32_t checked_teams = 0;
    for (int32_t row = 0; row < world->agents.count; row++) {
        int32_t team = tag_team(world->agents.tag[row]);
        if (checked_teams >> team & 1 || !(may_lose_target(world, row) || may_lose_leader(world, row))) continue;
        checked_teams |= 1U << team;
        lose_unseen(world, team, row);
    }
}
