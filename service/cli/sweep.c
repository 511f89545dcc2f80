/* Parses the text of --sweep, and sets a value at a path in a scenario's JSON. */
#include "service/cli/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "api/support/names.h"

static json_t *refuse(MusterError *error, const char *message) {
    muster_fail(error, MUSTER_INVALID_ARGUMENT, "--sweep", "%s, as in spawns[0].count=40,50,60", message);
    return NULL;
}

/* Returns the length of the text up to the first comma that is outside all brackets. */
static size_t value_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++)
        depth += (strchr("[{", text[length]) != NULL) - (strchr("]}", text[length]) != NULL);
    return length;
}

static json_t *trimmed_text(const char *text, size_t length) {
    for (; length > 0 && *text == ' '; length--) text++;
    while (length > 0 && text[length - 1] == ' ') length--;
    return length > 0 ? json_stringn(text, length) : NULL;
}

static json_t *parse_value(const char *text, size_t length) {
    json_t *plain = trimmed_text(text, length);
    json_t *spelled = plain ? api_json_parse(text, length, (ApiJsonLimits){0}, &(MusterError){0}) : NULL;
    if (!spelled) return plain;
    json_decref(plain);
    return spelled;
}

static json_t *parse_values(const char *text) {
    json_t *values = json_array();
    for (size_t length;; text += length + 1) {
        length = value_length(text);
        values = api_json_append(values, parse_value(text, length));
        if (!values || !text[length]) return values;
    }
}

json_t *sweep_parse(const char *text, MusterError *error) {
    const char *equals = strchr(text, '=');
    json_t *path = equals ? trimmed_text(text, (size_t)(equals - text)) : NULL;
    if (!path) return refuse(error, "must be a field's path, = and its values");
    json_t *sweep = json_pack("{s:o,s:o}", "path", path, "values", parse_values(equals + 1));
    if (!sweep) return refuse(error, "has an empty value; give one between each two commas");
    if (json_array_size(json_object_get(sweep, "values")) <= SWEEP_MAX_VALUES) return sweep;
    json_decref(sweep);
    muster_fail(error, MUSTER_LIMIT_EXCEEDED, "--sweep", "has too many values; give at most %d", SWEEP_MAX_VALUES);
    return NULL;
}

/* Returns the key as the file spells it, so that a new value replaces the old one and does not stand beside it. */
static const char *spelling_in(json_t *object, const char *name) {
    const char *key;
    json_t *member;
    if (json_object_get(object, name)) return name;
    json_object_foreach (object, key, member)
        if (api_names_match(key, name)) return key;
    return name;
}

/* Returns the item or member called `name`. If `replacement` is not NULL, it is first put there and taken over. */
static json_t *enter(json_t *parent, const char *name, json_t *replacement) {
    if (json_is_array(parent)) {
        char *end;
        size_t index = strtoul(name, &end, 10);
        if (*end) index = SIZE_MAX;
        return replacement && json_array_set_new(parent, index, replacement) ? NULL : json_array_get(parent, index);
    }
    const char *key = spelling_in(parent, name);
    json_t *member = json_object_get(parent, key);
    if (!replacement && member && !json_is_null(member)) return member;
    member = replacement ? replacement : json_object();
    return json_object_set_new(parent, key, member) ? NULL : member;
}

/* A mistyped archetype would be added without a complaint, and every value would give the same result. */
static bool is_unknown_archetype(json_t *scenario, json_t *parent, const char *name) {
    return parent == api_json_get(scenario, "archetypes") && strcmp(name, "default") != 0 &&
           !json_object_get(parent, spelling_in(parent, name));
}

static bool set_at(json_t *scenario, char *path, const json_t *value, MusterError *error) {
    static const char separators[] = ".[]";
    char *rest, *name = strtok_r(path, separators, &rest);
    if (!name) return refuse(error, "must start with a field's path");
    for (json_t *parent = scenario; name;) {
        char *next = strtok_r(NULL, separators, &rest);
        if (is_unknown_archetype(scenario, parent, name))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--sweep",
                               "the scenario has no archetype \"%s\"; name one that it has", api_excerpt(name).text);
        parent = enter(parent, name, next ? NULL : json_deep_copy(value));
        if (!parent)
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--sweep",
                               "the scenario has no \"%s\" at that place; the items of a list count from 0",
                               api_excerpt(name).text);
        name = next;
    }
    return true;
}

bool sweep_set(json_t *scenario, const char *path, const json_t *value, MusterError *error) {
    char *copy = strdup(path);
    bool ok = copy ? set_at(scenario, copy, value, error) : muster_fail_memory(error);
    free(copy);
    return ok;
}
