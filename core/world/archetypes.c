/* Merging lists of archetypes, and compiling a world's list. */
#include "world/archetypes.h"

#include "config/fields.h"
#include "world/gauges.h"
#include "world/selector.h"

#include <stdlib.h>

static const MusterField archetype_list = {.kind = MUSTER_FIELD_MAP, .item = &archetype_item};

int32_t find_archetype(const MusterArchetypeList *archetypes, const char *name) {
    for (int32_t i = 0; i < archetypes->count; i++) {
        if (strcmp(archetypes->items[i].name, name ? name : "default") == 0) return i;
    }
    return -1;
}

void archetypes_free(MusterArchetypeList *archetypes) {
    muster_field_free(&archetype_list, archetypes);
}

/* Copies an archetype into the list, over the one of the same name if there is one. */
static bool put_archetype(MusterArchetypeList *list, const MusterArchetype *archetype) {
    int32_t index = find_archetype(list, archetype->name);
    if (index < 0) {
        if (!muster_list_extend(&archetype_list, list, 1)) return false;
        index = list->count - 1;
    }
    muster_value_free(&muster_archetype_schema, &list->items[index]);
    return muster_value_copy(&muster_archetype_schema, &list->items[index], archetype);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void sort_by_name(void *items, int32_t count, size_t size) {
    if (count > 1) qsort(items, (size_t)count, size, compare_names);
}

bool archetypes_merge(MusterArchetypeList *merged, const MusterArchetypeList *first, const MusterArchetypeList *then,
                      MusterError *error) {
    *merged = (MusterArchetypeList){0};
    for (int32_t i = 0; i < first->count + then->count; i++) {
        if (put_archetype(merged, i < first->count ? &first->items[i] : &then->items[i - first->count])) continue;
        archetypes_free(merged);
        return muster_fail_memory(error);
    }
    if (merged->count > MUSTER_MAX_ARCHETYPES) {
        archetypes_free(merged);
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "archetypes", "a world has at most %d, `default` included",
                           MUSTER_MAX_ARCHETYPES);
    }
    sort_by_name(merged->items + first->count, merged->count - first->count, sizeof *merged->items);
    for (int32_t i = 0; i < merged->count; i++)
        sort_by_name(merged->items[i].abilities.items, merged->items[i].abilities.count, sizeof(MusterAbility));
    return true;
}

static void free_compiled(CompiledArchetype *compiled, int32_t count) {
    for (int32_t i = 0; compiled && i < count; i++) compiled_archetype_free(&compiled[i]);
    free(compiled);
}

void world_free_compiled_archetypes(MusterWorld *world) {
    free_compiled(world->archetypes, world->scenario.archetypes.count);
    free((void *)world->archetype_names);
    free(world->traits.values);
}

static void compile_targets(const MusterWorld *world, CompiledArchetype *attacker) {
    const MusterSelector *targets = attacker->config->attack.targets.items;
    const MusterArchetypeList *all = &world->scenario.archetypes;
    attacker->target_types = UINT64_MAX;
    attacker->asks_selector =
        targets && (all->count > 64 || attacker->target_relation != MUSTER_ENEMY || !selector_goes_by_type(targets));
    for (int32_t i = 0; targets && !attacker->asks_selector && i < all->count; i++)
        attacker->target_types ^= (uint64_t)!selector_keeps_archetype(targets, &all->items[i]) << i;
}

static bool shows_grid_order(const Rules *rules, const MusterArchetype *config) {
    return ((config->damage.radius > 0 || config->damage.beam.items) && !rules->sorts_splash_victims) ||
           (config->reinforce.enable && !rules->helpers_listen_for_calls);
}

static void note_features(MusterWorld *world) {
    world->smallest_radius = FAR;
    world->reinforce_radius = -1;
    world->needs_gauges = world->is_grid_order_observable = false;
    world->has_effect_timers = world->scenario.statuses.count > 0;
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        CompiledArchetype *archetype = &world->archetypes[i];
        compile_targets(world, archetype);
        world->smallest_radius = min_float(world->smallest_radius, archetype->radius);
        if (archetype->config->reinforce.enable)
            world->reinforce_radius = max_float(world->reinforce_radius, (float)archetype->config->reinforce.radius);
        world->is_grid_order_observable |= shows_grid_order(world->rules, archetype->config);
        world->needs_gauges |= archetype->has_gauges;
        world->has_effect_timers |= archetype->regenerates || archetype->has_death_effects;
    }
}

static void copy_traits(const Traits *traits, const CompiledArchetype *archetypes) {
    for (int32_t i = 0; i < traits->count; i++) {
        const CompiledArchetype *archetype = &archetypes[i];
        const float values[TRAIT_COUNT] = {
            [TRAIT_RADIUS] = archetype->radius,
            [TRAIT_INVERSE_MASS] = archetype->inverse_mass,
            [TRAIT_SPEED_CHANGE] = archetype->speed_change,
            [TRAIT_TURN_COSINE] = archetype->turn.x,
            [TRAIT_TURN_SINE] = archetype->turn.y,
            [TRAIT_RANGE] = archetype->range,
            [TRAIT_LAYER] = (float)archetype->layer,
        };
        for (int32_t trait = 0; trait < TRAIT_COUNT; trait++) traits->values[trait * traits->count + i] = values[trait];
    }
}

bool world_adopt_archetypes(MusterWorld *world, MusterArchetypeList *archetypes, MusterError *error) {
    CompiledArchetype *compiled = calloc((size_t)archetypes->count, sizeof *compiled);
    const char **names = calloc((size_t)archetypes->count, sizeof *names);
    /* A kernel reads a whole vector from the start of the last trait. */
    float *traits = calloc((size_t)archetypes->count * TRAIT_COUNT + MOST_SIMD_LANES, sizeof *traits);
    bool is_made = compiled && names && traits;
    for (int32_t i = 0; is_made && i < archetypes->count; i++) {
        MusterArchetype *archetype = &archetypes->items[i];
        archetype->events &= world->rules->event_types;
        is_made = compiled_archetype_init(&compiled[i], archetype, world->scenario.tick_rate);
        if (world->is_silent) compiled[i].events = 0;
        names[i] = archetype->name;
        if (compiled[i].has_gauges)
            is_made = is_made && ARRAY_RESERVE_TOTAL(&world->memory, &world->gauges, world->row_of_slot.count);
    }
    if (!is_made) {
        free_compiled(compiled, archetypes->count);
        free((void *)names);
        free(traits);
        return muster_fail_memory(error);
    }
    world_free_compiled_archetypes(world);
    archetypes_free(&world->scenario.archetypes);
    world->scenario.archetypes = *archetypes;
    *archetypes = (MusterArchetypeList){0};
    world->archetypes = compiled;
    world->archetype_names = names;
    note_features(world);
    slot_tables_fit(world);
    grid_assign_layers(&world->grid, compiled, world->scenario.archetypes.count);
    world->traits = (Traits){world->scenario.archetypes.count, traits};
    copy_traits(&world->traits, compiled);
    return true;
}
