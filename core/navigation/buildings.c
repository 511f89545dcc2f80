/* Keeping the table of buildings, their tree and the mesh in step with the agents. */
#include "navigation/buildings.h"

#include "world/vision_tree.h"

#include <stdlib.h>

/* Walkers hear of buildings that have fallen or come into sight this often, so that a siege does not have them all plan
 * anew in every tick. */
static const double news_seconds = 0.25;
/* A walker that stops before a building is this near to it, or nearer. It is added to the acceptance radius. */
static const float touching_gap = 0.25f;

enum { KNOWN_SHIFT = 16 };

uint32_t buildings_in_the_way(const Agent *agent, bool breaks_through) {
    if (!agent->world->scalars.has_had_walls) return 0;
    return buildings_known_to(agent->world, agent_team(agent)) & ~(breaks_through ? agent_enemies(agent) : 0);
}

uint32_t buildings_known_to(const MusterWorld *world, int32_t team) {
    return ALL_TEAMS | (world->scenario.fog ? 1U << team : ALL_TEAMS) << KNOWN_SHIFT;
}

static Shape shape_of(const Building *building) {
    return (Shape){{building->position, building->position}, building->radius};
}

static uint64_t tree_key(const Building *building) {
    Shape shape = shape_of(building);
    return shape_key(spatial_group(&shape), building->number);
}

static uint32_t tag_of(const Building *building, uint32_t known_by) {
    return 1U << building->team | known_by << KNOWN_SHIFT;
}

static void set_known_by(MusterWorld *world, Building *building, uint32_t known_by) {
    uint32_t news_for = building->known_by ^ known_by;
    if (!news_for) return;
    Shape shape = shape_of(building);
    if (building->known_by) shape_tree_remove(&world->terrain.buildings, tree_key(building));
    if (known_by) shape_tree_add(&world->terrain.buildings, tree_key(building), shape, tag_of(building, known_by));
    building->known_by = (uint16_t)known_by;
    world->scalars.rerouting_teams |= (uint16_t)news_for;
    mesh_cache_invalidate(&world->memory, &world->mesh_cache, &world->terrain, shape_bounds(&shape),
                          tag_of(building, news_for));
}

static bool buildings_reserve(MusterWorld *world, int64_t more) {
    return ARRAY_RESERVE_TOTAL(&world->memory, &world->buildings, world->buildings.count + more) &&
           shape_tree_reserve(&world->memory, &world->terrain.buildings, more);
}

static bool is_building(const MusterWorld *world, int32_t row) {
    return row != NO_ROW && world->rules->has_buildings && is_alive(&world->agents.ai_states[row]) &&
           archetype_of(world, row)->speed == 0 && !archetype_of(world, row)->flies;
}

void buildings_add(MusterWorld *world, int32_t row) {
    if (!is_building(world, row) || !buildings_reserve(world, 1)) return;
    const Agents *agents = &world->agents;
    Building *building = &world->buildings.items[world->buildings.count++];
    *building = (Building){++world->scalars.last_building_number, handle_of(agents, row), position_of(agents, row),
                           archetype_of(world, row)->radius, .team = (uint8_t)tag_team(agents->tag[row])};
    world->scalars.has_had_walls = true;
    set_known_by(world, building, world->scenario.fog ? world->relations.allies[building->team] : ALL_TEAMS);
}

static bool still_stands(const MusterWorld *world, const Building *building) {
    int32_t row = row_of(world, building->agent);
    return is_building(world, row) && team_of(world, row) == building->team &&
           archetype_of(world, row)->radius == building->radius &&
           vec_equal(position_of(&world->agents, row), building->position);
}

static bool is_gone(const Building *building) {
    return building->agent.id == MUSTER_NOBODY;
}

static void remove_fallen(MusterWorld *world) {
    int32_t kept = 0;
    for (int32_t i = 0; i < world->buildings.count; i++) {
        Building *building = &world->buildings.items[i];
        if (!is_gone(building) && !still_stands(world, building)) {
            building->agent = (AgentHandle){MUSTER_NOBODY, MUSTER_NOBODY};
            set_known_by(world, building,
                         world->scenario.fog ? building->known_by & ~world->relations.allies[building->team] : 0);
        }
        if (building->known_by && kept++ != i) world->buildings.items[kept - 1] = *building;
    }
    world->buildings.count = kept;
}

static bool is_time_for_news(const MusterWorld *world, int32_t tick) {
    return world->buildings.count > 0 && (tick - 1) % world_ticks(world, news_seconds) == 0;
}

/* This comes in the tick after a discovery, so that walkers plan once for both. */
void buildings_update(MusterWorld *world) {
    if (is_time_for_news(world, world->scalars.tick - 1)) remove_fallen(world);
}

/* They are added by id, since the order of rows is no part of the state. */
void buildings_add_missing(MusterWorld *world) {
    remove_fallen(world);
    for (int32_t i = 0; i < world->buildings.count; i++) {
        const Building *building = &world->buildings.items[i];
        if (!is_gone(building)) world->agents.ai_states[row_of(world, building->agent)].is_selected = true;
    }
    for (int32_t i = 0; i < world->handles_by_id.count; i++) {
        int32_t row = row_of(world, world->handles_by_id.items[i]);
        if (row == NO_ROW) continue;
        if (!world->agents.ai_states[row].is_selected) buildings_add(world, row);
        world->agents.ai_states[row].is_selected = false;
    }
}

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const MusterWorld *world;
    float radius;
    bool is_touched;
} TouchSearch;

static void note_touch(GridSearch *search, int32_t row, float squared) {
    TouchSearch *touch = (TouchSearch *)search;
    const CompiledArchetype *archetype = archetype_of(touch->world, row);
    float slack = touching_gap + min_float(archetype->acceptance_radius, 1);
    touch->is_touched |= squared <= square(touch->radius + archetype->radius + slack);
}

static bool is_touched(const MusterWorld *world, const Building *building, int32_t team) {
    TouchSearch touch = {
        {building->position, square(building->radius + touching_gap + 1), 1U << team, note_touch, true},
        world,
        building->radius,
        false};
    world->kernels->search(&world->grid, &touch.search);
    return touch.is_touched;
}

static bool is_misjudged(const Building *building, int32_t team) {
    return (bool)(building->known_by >> team & 1) == is_gone(building);
}

static void discover_as(MusterWorld *world, int32_t team) {
    VisionTree vision_tree = {0};
    for (Building *building = world->buildings.items; building < world->buildings.items + world->buildings.count;
         building++) {
        if (!is_misjudged(building, team)) continue;
        if (!vision_tree.nodes && !vision_tree_build_in_scratch(world, world->relations.allies[team], &vision_tree))
            return;
        if (vision_tree_sees(&vision_tree, building->position, building->radius) || is_touched(world, building, team))
            set_known_by(world, building, building->known_by ^ 1U << team);
    }
}

void buildings_discover(MusterWorld *world) {
    if (!is_time_for_news(world, world->scalars.tick)) return;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (world->teams[team].alive > 0) discover_as(world, team);
    }
}

bool buildings_relink(MusterWorld *world) {
    if (!shape_tree_reserve(&world->memory, &world->terrain.buildings, world->buildings.count)) return false;
    for (int32_t i = 0; i < world->buildings.count; i++) {
        const Building *building = &world->buildings.items[i];
        if (!world->rules->has_buildings || building->number > world->scalars.last_building_number ||
            (i > 0 && building[-1].number >= building->number) || !(building->known_by || is_gone(building)))
            return false;
        if (building->known_by)
            shape_tree_add(&world->terrain.buildings, tree_key(building), shape_of(building),
                           tag_of(building, building->known_by));
    }
    return true;
}
