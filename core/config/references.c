/* Checking that the names in a value refer to something. A field says what it names in its own row. */
#include "config/fields.h"
#include "muster/suggestion.h"

#include <string.h>

static const struct {
    const char *noun, *cure;
} referents[] = {
    [MUSTER_REFERS_TO_ARCHETYPE] = {"archetype", "define it under archetypes"},
    [MUSTER_REFERS_TO_STATUS] = {"status", "define it under statuses"},
    [MUSTER_REFERS_TO_ABILITY] = {"ability", "define it under an archetype's abilities"},
    [MUSTER_REFERS_TO_ZONE] = {"zone", "define it under zones"},
    [MUSTER_REFERS_TO_TAG] = {"tag", "list it in an archetype's tags"},
    [MUSTER_REFERS_TO_COUNTER] = {"counter", "define it under counters"},
    [MUSTER_REFERS_TO_POWER] = {"power", "define it under powers"},
};

/* A lookup goes through the names of one kind. It makes suggestions only on a second pass, since they are slow. */
typedef struct {
    MusterSuggestion suggestion;
    bool suggests, is_found;
} Lookup;

static void offer(Lookup *lookup, const char *name) {
    lookup->is_found = lookup->is_found || strcmp(name, lookup->suggestion.typed) == 0;
    if (lookup->suggests) muster_suggestion_offer(&lookup->suggestion, name);
}

static void offer_from_archetypes(Lookup *lookup, MusterReferent referent, const MusterArchetypeList *archetypes) {
    for (int32_t index = 0; archetypes && index < archetypes->count && !lookup->is_found; index++) {
        const MusterArchetype *archetype = &archetypes->items[index];
        if (referent == MUSTER_REFERS_TO_ARCHETYPE) offer(lookup, archetype->name);
        for (int32_t i = 0; referent == MUSTER_REFERS_TO_TAG && i < archetype->tags.count; i++)
            offer(lookup, archetype->tags.items[i]);
        for (int32_t i = 0; referent == MUSTER_REFERS_TO_ABILITY && i < archetype->abilities.count; i++)
            offer(lookup, archetype->abilities.items[i].name);
    }
}

static void offer_all(Lookup *lookup, MusterReferent referent, MusterNameScope scope) {
    const MusterScenario *scenario = scope.scenario;
    if (referent == MUSTER_REFERS_TO_ARCHETYPE) offer(lookup, "default");
    if (referent == MUSTER_REFERS_TO_TAG) offer(lookup, "flying");
    for (int32_t i = 0; referent == MUSTER_REFERS_TO_STATUS && i < scenario->statuses.count; i++)
        offer(lookup, scenario->statuses.items[i].name);
    for (int32_t i = 0; referent == MUSTER_REFERS_TO_ZONE && i < scenario->zones.count; i++)
        offer(lookup, scenario->zones.items[i].name);
    for (int32_t i = 0; referent == MUSTER_REFERS_TO_COUNTER && i < scenario->counters.count; i++)
        offer(lookup, scenario->counters.items[i].name);
    for (int32_t i = 0; referent == MUSTER_REFERS_TO_POWER && i < scenario->powers.count; i++)
        offer(lookup, scenario->powers.items[i].name);
    offer_from_archetypes(lookup, referent, &scenario->archetypes);
    offer_from_archetypes(lookup, referent, scope.added);
}

static bool check_name(MusterReferent referent, const char *name, MusterNameScope scope, MusterError *error) {
    Lookup lookup = {.suggestion.typed = name};
    offer_all(&lookup, referent, scope);
    if (lookup.is_found) return true;
    lookup.suggests = true;
    offer_all(&lookup, referent, scope);
    const char *noun = referents[referent].noun;
    if (!lookup.suggestion.best)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "there is no %s named \"%s\"; %s", noun, name,
                           referents[referent].cure);
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "there is no %s named \"%s\"; did you mean \"%s\"?", noun,
                       name, lookup.suggestion.best);
}

static bool check_field(const MusterField *field, const void *place, MusterNameScope scope, MusterError *error) {
    if (!muster_field_may_own(field) || !muster_field_is_set(field, place)) return true;
    if (field->refers_to != MUSTER_REFERS_TO_NOTHING && (field->refers_to != MUSTER_REFERS_TO_TAG || scope.checks_tags))
        return check_name(field->refers_to, muster_field_text(field, place), scope, error);
    if (field->schema) return muster_value_check_names(field->schema, place, scope, error);
    if (!field->item || !muster_field_may_own(field->item)) return true;
    MusterList list = muster_list_at(place);
    for (int32_t i = 0; i < list.count; i++) {
        const char *item = (const char *)list.items + (size_t)i * muster_field_size(field->item);
        /* The item of such a map is written as its key and a number, so the error is about the key. */
        const MusterField *named = field->flags & MUSTER_FIELD_BARE_VALUES ? field->item->schema->fields : field->item;
        if (!check_field(named, item, scope, error)) return muster_fail_within_item(error, field, item, i);
    }
    return true;
}

bool muster_value_check_names(const MusterSchema *schema, const void *value, MusterNameScope scope,
                              MusterError *error) {
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (!check_field(field, (const char *)value + field->offset, scope, error))
            return muster_fail_within(error, "%s", field->name);
    }
    return true;
}
