/* Implements the route that changes a world's speed, description and archetypes. Its body may be a whole World, as GET
 * gave it, and an `updateMask` narrows the body down to the fields that it names. */
#include "api/codec/command.h"
#include "api/codec/defaults.h"
#include "api/codec/encode.h"
#include "api/codec/field_mask.h"
#include "api/support/names.h"
#include "service/routes/call.h"

#include <math.h>
#include <string.h>

typedef struct {
    MUSTER_LIST(char *) paths;
} UpdateQuery;

static const MusterField path_item = {.name = "", .kind = MUSTER_FIELD_TEXT, .max = 512};
static const MusterField query_fields[] = {
    {FIELD_LIST(UpdateQuery, paths, "updateMask", path_item, 1000),
     .help = "The fields to change, such as speed or archetypes.knight.move.speed. One that the body lacks goes back "
             "to its default. * stands for speed, description and the body's archetypes. By default, all in the body."},
};
static const MusterSchema query_schema = {SCHEMA_OF("UpdateQuery", UpdateQuery, query_fields)};

typedef struct {
    double speed;
    char *description;
} Settings;

static const MusterField settings_fields[] = {
    {FIELD(Settings, speed, "speed", MUSTER_FIELD_NUMBER), .flags = MUSTER_FIELD_OPTIONAL, .min = 0.001, .max = 1000000,
     .help = "Simulated seconds in a real one, while running."},
    {FIELD_TEXT(Settings, description, "description", 65536), .help = "Free text."},
};
static const MusterSchema settings_schema = {SCHEMA_OF("WorldUpdate", Settings, settings_fields)};
static const ApiMember patch[] = {
    {"archetypes", API_FIELD, API_OPTIONAL, .help = "Merged over those of the same names; live agents follow."}};
static const ApiShape patch_shape = {"ArchetypePatch", API_MEMBERS(patch)};

/* These are the settings in a World that this route cannot change. A body may repeat them. One that differs is an error
 * if no route changes it, and otherwise only a warning, because the world may have moved on since the client's GET. */
static const struct {
    const char *name, *verbs;
} read_only_settings[] = {
    {"id", NULL},
    {"tickRate", NULL},
    {"size", NULL},
    {"durable", NULL},
    {"running", ":run or :pause"},
    {"seed", ":reset or :fork"},
    {"rules", ":reset or :fork"},
};

typedef struct {
    json_t *mask; /* The mask, or NULL when the request has none. */
    Settings settings;
    json_t *archetypes;
    json_t *read_only; /* The read-only settings of the body, spelled as a World spells them. */
} Update;

static void free_update(void *work) {
    Update *update = work;
    muster_value_free(&settings_schema, &update->settings);
    json_decref(update->mask);
    json_decref(update->archetypes);
    json_decref(update->read_only);
}

static const MusterField *scenario_field(const char *name) {
    for (int32_t i = 0; i < muster_scenario_schema.field_count; i++) {
        if (api_names_match(muster_scenario_schema.fields[i].name, name)) return &muster_scenario_schema.fields[i];
    }
    return NULL;
}

/* Tells whether a key is that of a World's member which only reports, such as `tick`. */
static bool is_status(const char *key) {
    for (const ApiShape *shape = &served_world_shape; shape; shape = shape->base) {
        for (int32_t i = 0; i < shape->member_count; i++) {
            if (api_names_match(shape->members[i].name, key)) return !scenario_field(key);
        }
    }
    return false;
}

static bool starts_with_status(const char *path) {
    ApiExcerpt first = api_excerpt(path);
    first.text[strcspn(first.text, ".")] = '\0';
    return is_status(first.text);
}

/* Returns the schema of all that a mask may name, and keeps its rows in `fields`. */
enum { MASK_FIELD_COUNT = MUSTER_COUNT_OF(settings_fields) + 1 + MUSTER_COUNT_OF(read_only_settings) };
static MusterSchema mask_schema(MusterField fields[MASK_FIELD_COUNT]) {
    int32_t count = 0;
    for (size_t i = 0; i < MUSTER_COUNT_OF(settings_fields); i++) fields[count++] = settings_fields[i];
    fields[count++] = *scenario_field("archetypes");
    for (size_t i = 0; i < MUSTER_COUNT_OF(read_only_settings); i++)
        fields[count++] = *scenario_field(read_only_settings[i].name);
    return (MusterSchema){.name = "World", .fields = fields, .field_count = count};
}

static bool add_path(json_t *mask, const MusterSchema *schema, const char *path, MusterError *error) {
    if (strcmp(path, "*") != 0) return starts_with_status(path) || api_field_mask_add(mask, schema, path, error);
    for (int32_t i = 0; i < schema->field_count; i++) {
        if (!api_field_mask_add(mask, schema, schema->fields[i].name, error)) return false;
    }
    return true;
}

static bool read_mask(const UpdateQuery *query, Update *update, MusterError *error) {
    if (query->paths.count == 0) return true;
    MusterField fields[MASK_FIELD_COUNT];
    const MusterSchema schema = mask_schema(fields);
    update->mask = json_object();
    if (!update->mask) return muster_fail_memory(error);
    for (int32_t i = 0; i < query->paths.count; i++) {
        if (!add_path(update->mask, &schema, query->paths.items[i], error))
            return muster_fail_within(error, "updateMask[%d]", i);
    }
    return true;
}

/* Takes a member out of the body. `*member` is NULL when it is absent, or when the mask leaves it out. */
static bool take_member(const Update *update, json_t *body, const char *key, json_t **member, MusterError *error) {
    if (!api_json_take(body, key, member, error)) return false;
    if (!update->mask || json_object_get(update->mask, key)) return true;
    json_decref(*member);
    *member = NULL;
    return true;
}

/* A scenario's decoder reads them, so that they may be written in all the ways that it allows. */
static bool take_read_only(Update *update, json_t *body, MusterError *error) {
    update->read_only = json_object();
    for (size_t i = 0; i < MUSTER_COUNT_OF(read_only_settings); i++) {
        const MusterField *field = scenario_field(read_only_settings[i].name);
        json_t *given;
        if (!take_member(update, body, field->name, &given, error)) return false;
        if (!given) continue;
        MusterScenario scenario;
        json_t *alone = api_json_set(json_object(), field->name, given);
        bool ok =
            alone ? api_decode(&muster_scenario_schema, alone, &scenario, NULL, error) : muster_fail_memory(error);
        json_decref(alone);
        if (!ok) return false;
        update->read_only =
            api_json_set(update->read_only, field->name, api_encode_field(field, (char *)&scenario + field->offset));
        muster_value_free(&muster_scenario_schema, &scenario);
    }
    return update->read_only || muster_fail_memory(error);
}

static void drop_status(json_t *body) {
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe(body, next, key, member) {
        if (is_status(key)) json_object_del(body, key);
    }
}

/* Leaves in the body only the settings that the mask names. One that the body lacks is given its default. */
static bool mask_settings(const Update *update, json_t *body, MusterError *error) {
    for (size_t i = 0; i < MUSTER_COUNT_OF(settings_fields); i++) {
        const MusterField *field = scenario_field(settings_fields[i].name);
        json_t *member;
        if (!take_member(update, body, field->name, &member, error)) return false;
        if (!json_object_get(update->mask, field->name)) continue;
        if (!member) member = api_encode_default(field);
        if (json_object_set_new(body, field->name, member) != 0) return muster_fail_memory(error);
    }
    return true;
}

static bool read_body(Update *update, json_t *body, MusterError *error) {
    static const char *const other_keys[] = {"archetypes", "requestId", NULL};
    if (json_is_object(body)) {
        drop_status(body);
        if (!take_read_only(update, body, error) ||
            !take_member(update, body, "archetypes", &update->archetypes, error) ||
            (update->mask && !mask_settings(update, body, error))) {
            return false;
        }
    }
    Settings settings;
    if (!api_decode(&settings_schema, body, &settings, &(ApiDecodeOptions){.other_keys = other_keys}, error))
        return false;
    update->settings = settings;
    return true;
}

static bool read_update(RouteCall *call, json_t *body) {
    MusterError error;
    return (read_mask(call->query, call->work, &error) && read_body(call->work, body, &error)) ||
           reply_bad_input(&call->job.reply, &error);
}

static bool check_read_only(RouteCall *call, LiveWorld *world, const json_t *read_only) {
    if (json_object_size(read_only) == 0) return true;
    json_t *current = live_world_describe(world);
    bool ok = current || reply_no_memory(&call->job.reply);
    for (size_t i = 0; ok && i < MUSTER_COUNT_OF(read_only_settings); i++) {
        const char *name = read_only_settings[i].name, *verbs = read_only_settings[i].verbs;
        const json_t *given = json_object_get(read_only, name);
        if (!given || json_equal(given, json_object_get(current, name))) continue;
        if (verbs) {
            json_array_append_new(call->warnings, json_sprintf("%s: is ignored here; change it with %s", name, verbs));
        } else {
            ok = reply_fail(&call->job.reply, STATUS_INVALID_ARGUMENT, name,
                            "cannot be changed; leave it out, or make a new world");
        }
    }
    json_decref(current);
    return ok;
}

/* Cuts the body's archetypes down to the parts that the mask names, if it names any. */
static bool mask_archetypes(Update *update, const MusterScenario *scenario, MusterError *error) {
    const MusterField *field = scenario_field("archetypes");
    const json_t *mask = json_object_get(update->mask, field->name);
    if (!json_is_object(mask)) return true;
    json_t *current = api_encode_field(field, &scenario->archetypes);
    if (!current) return muster_fail_memory(error);
    json_t *picked = api_field_mask_pick(mask, field, update->archetypes, current, error);
    json_decref(current);
    json_decref(update->archetypes);
    update->archetypes = picked;
    return picked || muster_fail_within(error, "%s", field->name);
}

static bool patch_archetypes(RouteCall *call, LiveWorld *world, Update *update) {
    MusterCommand command;
    MusterError error;
    if (!mask_archetypes(update, live_world_scenario(world), &error)) return reply_bad_input(&call->job.reply, &error);
    if (!update->archetypes) return true;
    if (!call_check_writable(call, world)) return false;
    if (!api_decode_archetype_patch(live_world_scenario(world), update->archetypes, &command, call->warnings, &error))
        return reply_bad_input(&call->job.reply, &error);
    bool ok = live_world_apply(world, &command, NULL, &error) || reply_refusal(&call->job.reply, &error);
    muster_command_free(&command);
    return ok;
}

static JobProgress run_update(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    Update *update = call->work;
    if (!check_read_only(call, world, update->read_only) || !patch_archetypes(call, world, update)) return JOB_DONE;
    if (!isnan(update->settings.speed)) live_world_set_speed(world, update->settings.speed);
    if (update->settings.description) live_world_swap_description(world, &update->settings.description);
    return call_answer_world(call, world);
}

static const Route update_world_route = {
    {"PATCH", WORLD_PATH, "updateWorld", "Worlds", "Changes a world's speed, description or archetypes",
     "The body may be a whole World, as GET gave it. Its other members change nothing, and its id, tickRate, size and "
     "durable must be the world's own.",
     .query = &query_schema, .body = &settings_schema, .body_shape = &patch_shape, .reply = &served_world_shape,
     .takes_request_id = true},
    .reads_body_itself = true,
    .work_size = sizeof(Update),
    .free_work = free_update,
    .prepare = read_update,
    .job = {JOB_CHANGES, .run = run_update},
};

const RouteList update_routes = {&update_world_route, NULL};
