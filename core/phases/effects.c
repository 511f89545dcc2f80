/* The effects phase. Agents regenerate, and statuses, deaths and commands record their hits for the react phase. */
#include "behaviour/delivery.h"
#include "combat/combat.h"
#include "phases/phases.h"
#include "world/pool.h"

static void upkeep_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, world->agents.effect_due, chunk, rows);
    for (int32_t i = 0; i < count; i++) {
        Agent agent = agent_at(world, rows[i]);
        if (!is_present(agent.agents, agent.row)) continue;
        if (agent.archetype->regenerates) regenerate(&agent);
        if (agent.ai->has_statuses) statuses_deliver(&agent);
    }
}

/* This is a pass of its own, because a selector reads the health that the first pass changes. */
static void death_effects_chunk(void *argument, int32_t chunk) {
    MusterWorld *world = argument;
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, world->agents.effect_due, chunk, rows);
    for (int32_t i = 0; i < count && !should_abort_at(world, i); i++) {
        if (is_present(&world->agents, rows[i]) || world->agents.id[rows[i]] == 0) continue;
        Agent agent = agent_at(world, rows[i]);
        if (agent.ai->has_just_died) death_effects_deliver(&agent);
    }
}

static void deliver_application(MusterWorld *world, const Application *application) {
    int32_t source = pool_find(world, application->source_id);
    Instigator instigator = {application->source_id, source,
                             application->team == MUSTER_NOBODY ? MUSTER_NO_TEAM : application->team,
                             source == NO_ROW ? MUSTER_NOBODY : tag_archetype(world->agents.tag[source])};
    Vec centre = vec_from(application->centre);
    Delivery delivery = {&world->command_hits, &application->effects, instigator, FROM_COMMAND,
                         .aim = centre,        .strength = 1,         .stacks = 1};
    for (int32_t i = 0; i < application->agents.count && !should_abort_at(world, i); i++) {
        int32_t row = pool_find(world, application->agents.items[i]);
        if (!is_present(&world->agents, row)) continue;
        delivery.from = isnan(centre.x) ? position_of(&world->agents, row) : centre;
        delivery.heading = vec_scale(facing_of(&world->agents, row), -1);
        deliver_effects(world, &delivery, row);
    }
}

void phase_effects(MusterWorld *world) {
    if (world->has_effect_timers) {
        for_each_chunk(world, upkeep_chunk);
        for_each_chunk(world, death_effects_chunk);
    }
    for (int32_t i = 0; i < world->schedule.applications.count; i++)
        deliver_application(world, &world->schedule.applications.items[i]);
}
