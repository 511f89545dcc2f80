/* Creating and destroying a world, and preparing it for each command or step. */
#include "config/value_hash.h"
#include "navigation/navigation.h"
#include "world/archetypes.h"
#include "world/edited_terrain.h"
#include "world/game.h"
#include "world/modifiers.h"

#include <stdlib.h>

/* A new world's list starts with `default`, and the rest are sorted by name. A loaded world keeps its list's order,
 * because its agents name their archetypes by index. */
static bool take_archetypes(MusterWorld *world, const MusterArchetypeList *given, bool keeps_order,
                            MusterError *error) {
    MusterArchetype plain;
    muster_value_init(&muster_archetype_schema, &plain);
    plain.name = (char[]){"default"};
    const MusterArchetypeList only_default = {&plain, 1, true};
    MusterArchetypeList all;
    bool is_in_order = keeps_order && given->count > 0;
    bool is_taken = archetypes_merge(&all, is_in_order ? given : &only_default,
                                     is_in_order ? &(MusterArchetypeList){0} : given, error) &&
                    world_adopt_archetypes(world, &all, error);
    archetypes_free(&all);
    return is_taken;
}

static void fill_in_defaults(MusterScenario *scenario) {
    int32_t *limits[] = {&scenario->max_agents, &scenario->max_fx_hosts, &scenario->max_projectiles};
    for (size_t i = 0; i < MUSTER_COUNT_OF(limits); i++) {
        if (*limits[i] == MUSTER_UNSET) *limits[i] = MUSTER_DEFAULT_LIMIT;
    }
    for (int32_t i = 0; i < scenario->spawns.count; i++) spawn_fill_in(&scenario->spawns.items[i]);
}

static int compare_zones(const void *left, const void *right) {
    return strcmp(((const MusterShape *)left)->name, ((const MusterShape *)right)->name);
}

/* The order of a file's keys then changes nothing, and a name can be found by bisection. */
static void sort_definitions(MusterScenario *scenario) {
    sort_by_name(scenario->statuses.items, scenario->statuses.count, sizeof *scenario->statuses.items);
    sort_by_name(scenario->counters.items, scenario->counters.count, sizeof *scenario->counters.items);
    sort_by_name(scenario->powers.items, scenario->powers.count, sizeof *scenario->powers.items);
    if (scenario->zones.count > 1)
        qsort(scenario->zones.items, (size_t)scenario->zones.count, sizeof(MusterShape), compare_zones);
}

/* Hashes either the scenario's terrain, which is large and never changes, or all the rest. */
static uint64_t hash_scenario_part(const MusterScenario *scenario, bool wants_terrain) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < muster_scenario_schema.field_count; i++) {
        const MusterField *field = &muster_scenario_schema.fields[i];
        const void *place = (const char *)scenario + field->offset;
        bool is_terrain = place == &scenario->map || place == &scenario->obstacles || place == &scenario->pits;
        if (is_terrain == wants_terrain) hash += field_hash(field, place);
    }
    return hash;
}

static bool set_up(MusterWorld *world, const MusterScenario *scenario, bool keeps_order, MusterError *error) {
    MusterScenario rest = *scenario;
    rest.archetypes = (MusterArchetypeList){0};
    if (!muster_value_copy(&muster_scenario_schema, &world->scenario, &rest)) return muster_fail_memory(error);
    fill_in_defaults(&world->scenario);
    world->scalars.next_agent_id = world->scalars.next_projectile_id = 1;
    world->rules = rules_of(scenario->rules);
    world->relations = relations_of(scenario);
    sort_definitions(&world->scenario);
    world->status_masks = status_masks_of(&world->scenario);
    world->named_teams = teams_named_in(scenario);
    world->manual_teams = mask_of_teams(scenario->manual_teams.items, scenario->manual_teams.count);
    world->size = vec_from(scenario->size);
    world->tick_seconds = 1 / (float)scenario->tick_rate;
    world->pages.memory = &world->memory;
    for (FxPoolType pool_type = 0; pool_type < FX_POOL_COUNT; pool_type++)
        host_pool_init(&world->host_pools[pool_type], pool_type);
    world->terrain.size = world->size;
    world->terrain_hash = hash_scenario_part(&world->scenario, true);
    if (!map_init(&world->memory, &world->terrain.map, &scenario->map)) return muster_fail_memory(error);
    return world->rules->pathfinder->load_shapes(world, error) &&
           take_archetypes(world, &scenario->archetypes, keeps_order, error);
}

uint64_t world_scenario_hash(const MusterWorld *world) {
    return world->terrain_hash + hash_scenario_part(&world->scenario, false);
}

void muster_world_set_resources(MusterWorld *world, const MusterRuntime *runtime) {
    world->memory.allocator = runtime->allocator;
    world->memory.grows_slowly = runtime->saves_memory;
    world->deadline.limit = runtime->time_limit;
}

bool check_scenario_for_world(const MusterScenario *scenario, MusterError *error) {
    return muster_value_check(&muster_scenario_schema, scenario, error) &&
           muster_value_check_rules(&muster_scenario_schema, scenario, scenario->rules, error);
}

MusterWorld *world_create_empty(const MusterScenario *scenario, const MusterRuntime *runtime, bool keeps_order,
                                MusterError *error) {
    const MusterRuntime plain = {0};
    if (!runtime) runtime = &plain;
    if (!muster_simd_is_available(runtime->simd)) {
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "simd", "this machine has no %s; use auto",
                    muster_simd_name(runtime->simd));
        return NULL;
    }
    MusterWorld *world = calloc(1, sizeof *world);
    if (!world) {
        muster_fail_memory(error);
        return NULL;
    }
    muster_world_set_resources(world, runtime);
    world->parallel_for = runtime->parallel_for;
    world->is_silent = runtime->is_silent;
    world->kernels = kernels_for(runtime->simd);
    if (set_up(world, scenario, keeps_order, error)) return world;
    muster_world_destroy(world);
    return NULL;
}

void *raise_world_event(MusterWorld *world, MusterEventType type) {
    size_t size = muster_event_kinds[type].record_size;
    MusterEvent *event = memset(outbox_add(&world->fx_outbox, &world->pages, type, size), 0, size);
    event->team = MUSTER_NO_TEAM;
    event->archetype = MUSTER_NO_ARCHETYPE;
    event->unique_id = event->slot = event->other_id = MUSTER_NOBODY;
    return event;
}

static void release_events(MusterWorld *world) {
    if (world->events.tick == 0) return;
    release_fx_templates_of(&world->events);
    world->events = (MusterEvents){0};
    event_pages_rewind(&world->pages);
}

bool world_check_unspoiled(const MusterWorld *world, MusterError *error) {
    return !world->is_spoiled || muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                                             "a change ran out of memory or time; load the world again");
}

bool world_begin_change(MusterWorld *world, MusterError *error) {
    if (!world_check_unspoiled(world, error)) return false;
    release_events(world);
    world->memory.has_run_out = false;
    deadline_restart(&world->deadline);
    return true;
}

static void free_state(MusterWorld *world) {
    Memory *memory = &world->memory;
    table_free(memory, &agents_layout, &world->agents);
    ARRAY_FREE(memory, &world->free_slots);
    ARRAY_FREE(memory, &world->queued_orders);
    ARRAY_FREE(memory, &world->projectiles);
    ARRAY_FREE(memory, &world->pierced);
    ARRAY_FREE(memory, &world->debuffs);
    ARRAY_FREE(memory, &world->gauges);
    ARRAY_FREE(memory, &world->statuses);
    ARRAY_FREE(memory, &world->counters);
    ARRAY_FREE(memory, &world->power_ready_ticks);
    ARRAY_FREE(memory, &world->trigger_ready_ticks);
    ARRAY_FREE(memory, &world->held_ticks);
    ARRAY_FREE(memory, &world->report.cohorts);
    ARRAY_FREE(memory, &world->report.engagements);
    ARRAY_FREE(memory, &world->report.samples);
    ARRAY_FREE(memory, &world->report.death_cells);
    ARRAY_FREE(memory, &world->seat_records);
    ARRAY_FREE(memory, &world->buildings);
    terrain_edits_free(memory, &world->edits);
    for (FxPoolType pool_type = 0; pool_type < FX_POOL_COUNT; pool_type++)
        host_pool_free(memory, &world->host_pools[pool_type]);
    muster_value_free(&schedule_schema, &world->schedule);
    world_free_compiled_archetypes(world);
    muster_value_free(&muster_scenario_schema, &world->scenario);
}

static void free_derived(MusterWorld *world) {
    Memory *memory = &world->memory;
    terrain_free(memory, &world->terrain);
    roadmaps_free(memory, &world->roadmaps);
    mesh_cache_free(memory, &world->mesh_cache);
    grid_free(memory, &world->grid);
    ARRAY_FREE(memory, &world->row_of_slot);
    ARRAY_FREE(memory, &world->handles_by_id);
    for (int32_t i = 0; i < RECENT_FX_TEMPLATES; i++) fx_template_release(world->recent_fx_templates[i]);
    for (int32_t i = 0; i < world->chunks.count; i++) chunk_free(memory, &world->chunks.items[i]);
    ARRAY_FREE(memory, &world->chunks);
    ARRAY_FREE(memory, &world->command_hits);
    ARRAY_FREE(memory, &world->groups);
    ARRAY_FREE(memory, &world->group);
    buckets_free(memory, &world->buckets);
    ARRAY_FREE(memory, &world->spare_debuffs);
    ARRAY_FREE(memory, &world->flight_plans);
    ARRAY_FREE(memory, &world->flight_reports);
    event_pages_free(&world->pages);
    ARRAY_FREE(memory, &world->deferred);
    ARRAY_FREE(memory, &world->deferred_keys);
    ARRAY_FREE(memory, &world->spare_ids);
    ARRAY_FREE(memory, &world->candidates);
    ARRAY_FREE(memory, &world->spare_fx_templates);
    ARRAY_FREE(memory, &world->vision_tree_memory);
    ARRAY_FREE(memory, &world->results);
    ARRAY_FREE(memory, &world->rejections);
}

void muster_world_destroy(MusterWorld *world) {
    if (!world) return;
    release_events(world);
    free_derived(world);
    free_state(world);
    free(world);
}
