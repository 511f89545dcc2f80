/* The fog phase. In a world with fog of war, an agent loses a target that nobody in its team can see. */
#include "behaviour/trace.h"
#include "navigation/buildings.h"
#include "phases/phases.h"
#include "world/vision_tree.h"

/* An agent knows of the building that it breaks through by touch. */
static bool is_breaking_in(const MusterWorld *world, int32_t row) {
    return world->counters.has_had_walls && archetype_of(world, world->agents.target_row[row])->speed == 0 &&
           world->agents.nav_states[row].route_flags & ROUTE_BREAKS_THROUGH;
}

/* Returns whether the agent's target may be beyond its own sight. Most are not, so a team's vision tree is rarely
 * built. */
static bool relies_on_team(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    int32_t target = agents->target_row[row];
    return is_present(agents, target) && is_present(agents, row) && !is_breaking_in(world, row) &&
           (world->scenario.fog_line_of_sight ||
            distance_squared(position_of(agents, row), position_of(agents, target)) >
                square(archetype_of(world, row)->trace_radius));
}

static void lose_unseen_targets(MusterWorld *world, int32_t team, int32_t first_row) {
    const Agents *agents = &world->agents;
    VisionTree vision_tree;
    if (!vision_tree_build_in_scratch(world, 1U << team, &vision_tree)) return;
    const VisionSource *last = NULL;
    for (int32_t row = first_row; row < agents->count; row++) {
        if (tag_team(agents->tag[row]) != team || !relies_on_team(world, row)) continue;
        if (vision_tree_sees(&vision_tree, position_of(agents, agents->target_row[row]), &last)) continue;
        Agent agent = agent_at(world, row);
        lose_target(&agent);
        agents->think_due[row] = agent.tick;
    }
}

void phase_fog(MusterWorld *world) {
    if (!world->scenario.fog) return;
    buildings_discover(world);
    uint32_t checked_teams = 0;
    for (int32_t row = 0; row < world->agents.count; row++) {
        int32_t team = tag_team(world->agents.tag[row]);
        if (checked_teams >> team & 1 || !relies_on_team(world, row)) continue;
        checked_teams |= 1U << team;
        lose_unseen_targets(world, team, row);
    }
}
