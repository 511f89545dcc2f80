/* The fog phase. In a world with fog of war, an agent loses a target that nobody in its team can see. */
#include "behaviour/trace.h"
#include "phases/phases.h"
#include "world/vision_tree.h"

/* Returns whether the agent's target is beyond its own sight. Most are not, so a team's vision tree is rarely built. */
static bool relies_on_team(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    int32_t target = agents->target_row[row];
    return is_present(agents, target) && is_present(agents, row) &&
           distance_squared(position_of(agents, row), position_of(agents, target)) >
               square(archetype_of(world, row)->trace_radius);
}

static void lose_unseen_targets(MusterWorld *world, int32_t team, int32_t first_row) {
    const Agents *agents = &world->agents;
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->vision_tree_memory,
                             (int64_t)(vision_tree_bytes(world) / sizeof(int64_t) + 1)))
        return;
    VisionTree vision_tree = vision_tree_build(world, 1U << team, world->vision_tree_memory.items);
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
    uint32_t checked_teams = 0;
    for (int32_t row = 0; world->scenario.fog && row < world->agents.count; row++) {
        int32_t team = tag_team(world->agents.tag[row]);
        if (checked_teams >> team & 1 || !relies_on_team(world, row)) continue;
        checked_teams |= 1U << team;
        lose_unseen_targets(world, team, row);
    }
}
