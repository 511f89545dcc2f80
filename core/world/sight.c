/* What a set of teams sees at one moment. A sight keeps a bit for each agent, and a vision tree for questions about
 * points. */
#include "muster/bodies.h"

#include "world/vision_tree.h"

#include <stdlib.h>

struct MusterSight {
    uint32_t teams;
    VisionTree vision_tree;
    uint64_t *seen; /* This has a bit for each id from `first_id` up to but not including `end_id`. */
    int32_t first_id, end_id, seen_count;
};

static void mark(MusterSight *sight, int32_t id) {
    if (id == 0) return;
    uint32_t bit = (uint32_t)(id - sight->first_id);
    sight->seen[bit / 64] |= (uint64_t)1 << bit % 64;
    sight->seen_count++;
}

/* In a battle, most enemies are seen by their own target. */
static bool sees_foreigner(const MusterSight *sight, const MusterWorld *world, int32_t row) {
    int32_t target = world->agents.target_row[row];
    return (target != NO_ROW && sight->teams >> team_of(world, target) & 1 && is_plainly_seen_by(world, row, target)) ||
           vision_tree_sees(&sight->vision_tree, position_of(&world->agents, row), archetype_of(world, row)->radius);
}

static bool mark_seen(MusterSight *sight, const MusterWorld *world) {
    if (world->handles_by_id.count == 0) return true;
    sight->first_id = world->handles_by_id.items[0].id;
    sight->end_id = world->scalars.next_agent_id;
    sight->seen = calloc((size_t)(sight->end_id - sight->first_id) / 64 + 1, sizeof *sight->seen);
    int32_t rows[CHUNK_ROWS];
    for (int32_t chunk = 0; sight->seen && chunk < chunk_count(world); chunk++) {
        for (int32_t i = 0, count = list_team_rows(world, chunk, sight->teams, rows); i < count; i++)
            mark(sight, world->agents.id[rows[i]]);
        for (int32_t i = 0, count = list_team_rows(world, chunk, ~sight->teams, rows); i < count; i++) {
            if (sees_foreigner(sight, world, rows[i])) mark(sight, world->agents.id[rows[i]]);
        }
    }
    return sight->seen;
}

MusterSight *muster_sight_create(const MusterWorld *world, uint32_t teams) {
    MusterSight *sight = calloc(1, sizeof *sight);
    if (!sight) return NULL;
    sight->teams = muster_world_side_of(world, teams);
    void *room = malloc(vision_tree_bytes(world));
    if (room) sight->vision_tree = vision_tree_build(world, sight->teams, room);
    if (room && mark_seen(sight, world)) return sight;
    muster_sight_destroy(sight);
    return NULL;
}

void muster_sight_destroy(MusterSight *sight) {
    if (!sight) return;
    free(sight->vision_tree.sources);
    free(sight->seen);
    free(sight);
}

bool muster_sight_has_agent(const MusterSight *sight, int32_t unique_id) {
    if (!sight) return true;
    if (unique_id < sight->first_id || unique_id >= sight->end_id) return false;
    int32_t bit = unique_id - sight->first_id;
    return sight->seen[bit / 64] >> bit % 64 & 1;
}

bool muster_sight_covers(const MusterSight *sight, float x, float y) {
    return !sight || vision_tree_sees(&sight->vision_tree, (Vec){x, y}, 0);
}

int32_t muster_sight_agent_count(const MusterSight *sight) {
    return sight->seen_count;
}
