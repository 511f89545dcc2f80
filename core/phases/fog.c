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

/* Returns whether the ally who is nearest to the other agent sees it. */
static bool is_seen_by_nearest(const MusterWorld *world, int32_t row, int32_t other) {
    if (world->scenario.fog_line_of_sight) return false;
    Vec place = position_of(&world->agents, other);
    GridSearch search = {place, distance_squared(position_of(&world->agents, row), place),
                         .teams = world->relations.allies[team_of(world, row)]};
    return is_plainly_seen_by(world, other, world->kernels->find_nearest(&world->grid, search).row);
}

/* Returns whether the other agent may be beyond the sight of this one's side. Most are not, so a team's vision tree is
 * rarely built. */
static bool may_be_unseen(const MusterWorld *world, int32_t row, int32_t other) {
    const Agents *agents = &world->agents;
    return is_present(agents, other) && is_present(agents, row) &&
           (world->scenario.fog_line_of_sight ||
            distance_squared(position_of(agents, row), position_of(agents, other)) > square(sight_of(world, row))) &&
           !is_on_same_side(world, row, other) && !is_seen_by_nearest(world, row, other);
}

static bool may_lose_target(const MusterWorld *world, int32_t row) {
    return may_be_unseen(world, row, world->agents.target_row[row]) && !is_breaking_in(world, row);
}

static bool may_lose_leader(const MusterWorld *world, int32_t row) {
    return may_be_unseen(world, row, foreign_leader(world, row));
}

static bool is_seen(const MusterWorld *world, const VisionTree *tree, int32_t row) {
    return vision_tree_sees(tree, position_of(&world->agents, row), archetype_of(world, row)->radius);
}

static void doubt_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    IndexRange rows = chunk_rows(world, chunk);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        if (!may_lose_target(world, row) && !may_lose_leader(world, row)) continue;
        Agent agent = agent_at(world, row);
        defer(&agent, DEFERRED_SIGHT_CHECK, (Deferred){0});
    }
}

static void lose_unseen(const Agent *agent, const VisionTree *tree) {
    const MusterWorld *world = agent->world;
    bool loses_target = may_lose_target(world, agent->row) && !is_seen(world, tree, agent_target(agent));
    bool loses_leader = may_lose_leader(world, agent->row) && !is_seen(world, tree, foreign_leader(world, agent->row));
    if (loses_target) lose_target(agent);
    if (loses_leader) stop_following(agent);
    if (loses_target || loses_leader) agent->agents->think_due[agent->row] = agent->tick;
}

typedef struct {
    MusterWorld *world;
    int32_t team;
    VisionTree tree;
} TeamCheck;

static void check_chunk(void *argument, int32_t chunk) {
    const TeamCheck *check = argument;
    const DeferredList *doubters = &check->world->chunks.items[chunk].deferred[DEFERRED_SIGHT_CHECK];
    for (int32_t i = 0; i < doubters->count; i++) {
        Agent agent = agent_at(check->world, doubters->items[i].row);
        if (agent_team(&agent) == check->team) lose_unseen(&agent, &check->tree);
    }
}

static void check_team(MusterWorld *world, int32_t team) {
    TeamCheck check = {world, .team = team};
    if (vision_tree_build_in_scratch(world, world->relations.allies[team], &check.tree))
        run_in_parallel(world, chunk_count(world), check_chunk, &check);
}

void phase_fog(MusterWorld *world) {
    if (!world->scenario.fog) return;
    buildings_discover(world);
    for_each_chunk(world, doubt_chunk);
    uint32_t checked_teams = 0;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const DeferredList *doubters = &world->chunks.items[chunk].deferred[DEFERRED_SIGHT_CHECK];
        for (int32_t i = 0; i < doubters->count; i++) {
            int32_t team = team_of(world, doubters->items[i].row);
            if (!(checked_teams >> team & 1)) check_team(world, team);
            checked_teams |= 1U << team;
        }
    }
}
