/* This file reads a mask's paths by walking a schema, and applies the mask by walking that schema again. */
#include "api/codec/field_mask.h"

#include <stdio.h>
#include <string.h>

#include "api/json/json.h"
#include "api/support/names.h"

enum { SEGMENT_SIZE = 256 };

/* Copies the path's first segment, and returns the rest: "" or a dot and more. Returns NULL if it is malformed. */
static const char *read_segment(const char *path, char segment[SEGMENT_SIZE]) {
    bool is_quoted = *path == '`';
    const char *start = path + is_quoted;
    size_t length = strcspn(start, is_quoted ? "`" : ".");
    if (length == 0 || length >= SEGMENT_SIZE || (is_quoted && !start[length])) return NULL;
    snprintf(segment, SEGMENT_SIZE, "%.*s", (int)length, start);
    const char *rest = start + length + is_quoted;
    return !*rest || *rest == '.' ? rest : NULL;
}

/* An entry's first field is its key, which is not among its members. */
static const MusterField *first_member(const MusterField *parent) {
    return parent->schema->fields + !*parent->name;
}

/* Returns the field that a key names within a struct or a map, or NULL. */
static const MusterField *find_child(const MusterField *parent, const char *key, MusterSuggestion *suggestion) {
    if (parent->kind == MUSTER_FIELD_MAP) return parent->item;
    const MusterField *end = parent->schema->fields + parent->schema->field_count;
    for (const MusterField *field = first_member(parent); field < end; field++) {
        if (api_names_match(field->name, key)) return field;
        if (suggestion) muster_suggestion_offer(suggestion, field->name);
    }
    return NULL;
}

/* `mask` is NULL below a field that is in the mask as a whole, where the path is only checked. */
static bool add_path(json_t *mask, const MusterField *parent, const char *path, MusterError *error) {
    if ((parent->kind != MUSTER_FIELD_STRUCT && parent->kind != MUSTER_FIELD_MAP) ||
        parent->flags & MUSTER_FIELD_BARE_VALUES)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "goes into %s, which is replaced whole; end it there",
                           parent->name);
    char segment[SEGMENT_SIZE];
    const char *rest = read_segment(path, segment);
    if (!rest || *path == '*')
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is not a path; give names with dots between them");
    MusterSuggestion suggestion = {.typed = segment};
    const MusterField *field = find_child(parent, segment, &suggestion);
    if (!field) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "has the unknown field \"%s\"; try \"%s\"",
                           api_excerpt(segment).text, suggestion.best ? suggestion.best : first_member(parent)->name);
    }
    const char *key = *field->name ? field->name : segment;
    json_t *subtree = json_object_get(mask, key);
    if (mask && (!*rest || !subtree)) {
        subtree = *rest ? json_object() : json_true();
        if (json_object_set_new(mask, key, subtree) != 0) return muster_fail_memory(error);
    }
    return !*rest || add_path(json_is_object(subtree) ? subtree : NULL, field, rest + 1, error);
}

bool api_field_mask_add(json_t *mask, const MusterSchema *schema, const char *path, MusterError *error) {
    const MusterField root = {.name = schema->name, .kind = MUSTER_FIELD_STRUCT, .schema = schema};
    return add_path(mask, &root, path, error);
}

/* Merely giving a section that has a switch would turn it on, so the switch is given too, as it stands. */
static json_t *start_picking(const MusterField *field, const json_t *current) {
    if (!(field->flags & MUSTER_FIELD_SWITCH)) return json_object();
    const char *name = field->schema->fields->name;
    return json_pack("{sb}", name, json_is_true(json_object_get(current, name)));
}

static json_t *pick_member(const json_t *subtree, const MusterField *parent, const char *key, const json_t *given,
                           const json_t *current, MusterError *error) {
    bool is_map = parent->kind == MUSTER_FIELD_MAP;
    const json_t *member = is_map ? json_object_get(given, key) : api_json_get(given, key);
    if (is_map && !member && !json_object_get(current, key)) {
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                    "is in the updateMask, but there is none; to add it, give it in the body");
        return NULL;
    }
    const MusterField *field = find_child(parent, key, NULL);
    bool is_switch = parent->flags & MUSTER_FIELD_SWITCH && field == parent->schema->fields;
    if (is_switch && !member) return json_false(); /* Here null would stand for true. */
    return api_field_mask_pick(subtree, field, member, json_object_get(current, key), error);
}

json_t *api_field_mask_pick(const json_t *mask, const MusterField *field, const json_t *given, const json_t *current,
                            MusterError *error) {
    if (json_is_true(mask)) return given ? json_incref((json_t *)given) : json_null();
    if (given && !json_is_null(given) && !json_is_object(given)) {
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "must be an object, since the updateMask goes into it");
        return NULL;
    }
    json_t *picked = start_picking(field, current), *subtree;
    const char *key;
    json_object_foreach ((json_t *)mask, key, subtree) {
        json_t *member = pick_member(subtree, field, key, given, current, error);
        picked = api_json_set(picked, key, member);
        if (member) continue;
        muster_fail_within(error, "%s", key);
        return NULL;
    }
    if (!picked) muster_fail_memory(error);
    return picked;
}
