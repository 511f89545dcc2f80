/* Spawns, selectors and orders can stand in many places, so this walks the scenario's schema to find them. */
#include "service/matchup/chance.h"

#include <math.h>
#include <string.h>

static bool field_has_chance(const MusterField *field, const char *place);

static bool archetype_has_chance(const MusterArchetype *archetype) {
    return archetype->patrol.enable || archetype->projectile.spread > 0 ||
           (archetype->damage.crit_probability > 0 && archetype->damage.crit_probability < 1);
}

static bool value_has_chance(const MusterSchema *schema, const char *value) {
    bool is_spawn = strcmp(schema->name, "Spawn") == 0 || strcmp(schema->name, "SpawnEffect") == 0;
    if (is_spawn && !isnan(((const MusterSpawn *)value)->area[0])) return true;
    if (schema == &muster_archetype_schema && archetype_has_chance((const MusterArchetype *)value)) return true;
    for (int32_t i = 0; i < schema->field_count; i++) {
        if (field_has_chance(&schema->fields[i], value + schema->fields[i].offset)) return true;
    }
    return false;
}

static bool field_has_chance(const MusterField *field, const char *place) {
    if (!muster_field_is_set(field, place)) return false;
    if (field->kind == MUSTER_FIELD_ENUM) {
        const char *name = field->names->names[*(const int32_t *)place];
        return strcmp(name, "RANDOM") == 0 || strcmp(name, "SCATTER") == 0 || strcmp(name, "PATROL") == 0;
    }
    if (field->schema) return value_has_chance(field->schema, place);
    MusterList list = field->item && field->item->schema ? muster_list_at(place) : (MusterList){0};
    for (int32_t i = 0; i < list.count; i++) {
        if (field_has_chance(field->item, (const char *)list.items + (size_t)i * muster_field_size(field->item)))
            return true;
    }
    return false;
}

bool scenario_has_chance(const MusterScenario *scenario) {
    for (int32_t i = 0; scenario->fog && i < scenario->archetypes.count; i++) {
        if (scenario->archetypes.items[i].trace.seek) return true;
    }
    return value_has_chance(&muster_scenario_schema, (const char *)scenario);
}
