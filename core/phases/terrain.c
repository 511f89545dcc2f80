/* The terrain phase. The agents react to the edits since the last tick, and to buildings that have come or gone. */
#include "navigation/buildings.h"
#include "navigation/navigation.h"
#include "phases/phases.h"

static void raise_terrain_event(MusterWorld *world) {
    Box area = world->scalars.edited;
    Vec centre = box_centre(area);
    MusterTerrainEvent *event = raise_world_event(world, MUSTER_EVENT_TERRAIN);
    const float position[] = {centre.x, centre.y, terrain_height_at(&world->terrain, centre)},
                corners[] = {area.low.x, area.low.y, area.high.x, area.high.y};
    memcpy(event->base.position, position, sizeof position);
    memcpy(event->area, corners, sizeof corners);
    event->revision = world->scalars.terrain_revision;
}

/* Returns whether a building had to move. */
static bool fit_to_edit(const Agent *agent, Box edited) {
    Vec position = agent_position(agent);
    float *clearance = &agent->agents->clearance[agent->row];
    float gap = sqrtf(box_distance_squared(edited, position)) - agent->archetype->radius;
    if (is_present(agent->agents, agent->row)) *clearance = min_float(*clearance, max_float(gap, 0));
    Mover body = body_of(agent->archetype);
    if (agent->ai->is_thrown) body.max_slope = STEEPEST_SLOPE;
    bool is_falling = agent->ai->life == LIFE_ACTIVE && !is_present(agent->agents, agent->row);
    if (gap > 0 || is_falling || terrain_has_room(&agent->world->terrain, &body, position)) return false;
    move_agent_to_free_place(agent);
    agent->world->grid.is_stale = true;
    if (is_present(agent->agents, agent->row)) agent->agents->think_due[agent->row] = agent->tick;
    return agent->archetype->speed == 0;
}

static void fit_agents_to_edits(MusterWorld *world) {
    bool has_moved_building = false;
    for (int32_t row = 0; row < world->agents.count && !should_abort_at(world, row); row++) {
        if (!is_alive(&world->agents.ai_states[row])) continue;
        Agent agent = agent_at(world, row);
        has_moved_building |= fit_to_edit(&agent, world->scalars.edited);
    }
    if (has_moved_building) buildings_add_missing(world);
}

static void reroute_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    IndexRange rows = chunk_rows(world, chunk);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        if (!is_present(&world->agents, row) ||
            !(world->scalars.rerouting_teams >> tag_team(world->agents.tag[row]) & 1))
            continue;
        Agent agent = agent_at(world, row);
        reconsider_route(&agent);
    }
}

void phase_terrain(MusterWorld *world) {
    Scalars *scalars = &world->scalars;
    if (!scalars->has_had_walls) return;
    if (scalars->has_new_terrain) {
        raise_terrain_event(world);
        fit_agents_to_edits(world);
        scalars->has_new_terrain = false;
        scalars->edited = (Box){0};
    }
    buildings_update(world);
    if (scalars->rerouting_teams) for_each_chunk(world, reroute_chunk);
    scalars->rerouting_teams = 0;
}
