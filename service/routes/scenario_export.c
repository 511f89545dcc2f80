/* Makes a world's scenario fit the server's limits in two stages. First its numbers are lowered until a world could be
 * made from it, and then its JSON is shortened until it fits in a request. Both stages usually change nothing. */
#include "service/routes/scenario_export.h"

#include "api/codec/defaults.h"
#include "api/codec/encode.h"
#include "service/routes/body_limits.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_WARNINGS = 20 };

typedef struct {
    RouteCall *call;
    LiveWorld *world;
    MusterScenario scenario; /* A shallow copy of the world's, which owns only its array of spawns. */
    json_t *warnings;
} Export;

__attribute__((format(printf, 2, 3))) static void warn(Export *export, const char *format, ...) {
    if (json_array_size(export->warnings) >= MAX_WARNINGS) return;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    replace_invalid_utf8(text);
    export->warnings = api_json_append(export->warnings, json_string(text));
}

static bool copy_scenario(Export *export) {
    LiveWorld *world = export->world;
    MusterScenario *scenario = &export->scenario;
    *scenario = *live_world_scenario(world);
    scenario->id = (char *)live_world_id(world);
    scenario->description = live_world_record(world)->description;
    scenario->running = live_world_record(world)->running;
    scenario->speed = live_world_record(world)->speed;
    if (export->call->service->worlds.store) scenario->durable = live_world_is_durable(world);
    if (export->call->caller.seat[0]) scenario->spawns.count = 0; /* A seat is told nothing of them. */
    const MusterSpawn *spawns = scenario->spawns.items;
    scenario->spawns.items = calloc((size_t)scenario->spawns.count + 1, sizeof *spawns);
    for (int32_t i = 0; scenario->spawns.items && i < scenario->spawns.count; i++)
        scenario->spawns.items[i] = spawns[i];
    return scenario->spawns.items;
}

static void lower_limit(Export *export, int32_t *limit, int32_t most, const char *name) {
    if (*limit <= most) return;
    warn(export, "%s: is lowered from %d to this server's limit", name, *limit);
    *limit = most;
}

static void halve(MusterSpawn *spawn) {
    spawn->count /= 2;
    if (spawn->positions.count > 1) spawn->positions.count = spawn->count;
}

static bool fits_world(const Export *export, const MusterSpawn *spawn, MusterError *error) {
    if (spawn->count <= export->scenario.max_agents)
        return muster_world_check_first_spawn(live_world_state(export->world), spawn, error);
    return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "count", "%d is above maxAgents", spawn->count);
}

/* Only a snapshot that Muster did not write can have a spawn that is wrong even without agents. It is dropped. */
static void fit_each_spawn(Export *export) {
    MusterSpawnList *spawns = &export->scenario.spawns;
    int32_t kept = 0;
    for (int32_t i = 0; i < spawns->count; i++) {
        MusterSpawn spawn = spawns->items[i];
        MusterError reason, ignored;
        bool fits = fits_world(export, &spawn, &reason);
        if (!fits) warn(export, "spawns[%d]: is cut down, because of its %s: %s", i, reason.field, reason.message);
        while (!fits && spawn.count > 0) {
            halve(&spawn);
            fits = fits_world(export, &spawn, &ignored);
        }
        if (fits) spawns->items[kept++] = spawn;
    }
    spawns->count = kept;
}

static bool spawns_fit_together(const Export *export, MusterError *error) {
    const MusterSpawnList *spawns = &export->scenario.spawns;
    int64_t first_agents = 0;
    for (const MusterSpawn *spawn = spawns->items; spawn < spawns->items + spawns->count; spawn++)
        first_agents += spawn->at_tick <= 0 ? spawn->count : 0;
    if (first_agents <= export->scenario.max_agents)
        return muster_world_check_cost(live_world_state(export->world), spawns, error);
    return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "spawns", "they have more agents than maxAgents");
}

static void fit_all_spawns(Export *export) {
    MusterSpawnList *spawns = &export->scenario.spawns;
    MusterError reason;
    for (fit_each_spawn(export); !spawns_fit_together(export, &reason); fit_each_spawn(export)) {
        warn(export, "spawns: are halved, because %s", reason.message);
        for (int32_t i = 0; i < spawns->count; i++) halve(&spawns->items[i]);
    }
}

static void fit_to_limits(Export *export) {
    const WorldLimits *limits = &export->call->service->worlds.limits;
    lower_limit(export, &export->scenario.max_agents, limits->max_agents, "maxAgents");
    lower_limit(export, &export->scenario.max_fx_hosts, limits->max_fx_hosts, "maxFxHosts");
    lower_limit(export, &export->scenario.max_projectiles, limits->max_projectiles, "maxProjectiles");
    fit_all_spawns(export);
}

/* Webhooks are left out, so that a copy of the world does not call them. A resync can take a receiver's seat away. */
static json_t *encode_receivers(Export *export) {
    json_t *receivers = json_object();
    WorldMetadata *metadata = live_world_committed_metadata(export->world);
    for (MetadataEntry entry = {.kind = METADATA_RECEIVER}; metadata_next(metadata, &entry);) {
        json_t *stored = json_loadb((const char *)entry.value->bytes, entry.value->size, 0, NULL);
        const char *seat = json_string_value(json_object_get(stored, "seat"));
        if (seat && muster_find_seat(&export->scenario, seat) == MUSTER_NOBODY) {
            warn(export, "receivers.%s: is left out, because the world no longer has its seat", entry.name);
        } else {
            json_t *receiver = json_pack("{ss* sO}", "seat", seat, "filter", json_object_get(stored, "filter"));
            receivers = api_json_set(receivers, entry.name, receiver);
        }
        json_decref(stored);
    }
    return receivers;
}

static void unbind_from_missing_receivers(json_t *json) {
    json_t *spawn, *receivers = json_object_get(json, "receivers");
    size_t index;
    json_array_foreach (json_object_get(json, "spawns"), index, spawn) {
        const char *name = json_string_value(json_object_get(spawn, "receiver"));
        if (name && !json_object_get(receivers, name)) json_object_del(spawn, "receiver");
    }
}

static json_t *add_receivers(json_t *json, json_t *receivers) {
    return receivers && json_object_size(receivers) == 0 ? json
                                                         : api_json_set(json, "receivers", json_incref(receivers));
}

/* The rules stay even at their default, because that default rises with later releases. */
static json_t *encode_briefly(const MusterScenario *scenario) {
    for (MusterSpawn *spawn = scenario->spawns.items; spawn < scenario->spawns.items + scenario->spawns.count;
         spawn++) {
        if (spawn->count == (spawn->positions.given ? spawn->positions.count : 1)) spawn->count = MUSTER_UNSET;
        if (spawn->formation == (isnan(spawn->area[0]) ? MUSTER_GRID : MUSTER_SCATTER)) spawn->formation = MUSTER_UNSET;
    }
    json_t *json = api_without_defaults(&muster_scenario_schema, api_encode(&muster_scenario_schema, scenario));
    return api_json_set(json, "rules", json_integer(scenario->rules));
}

/* Writes `json` as the reply, and tells whether nothing more can be gained: it fits in a request, or memory ran out. */
static bool write_reply(Export *export, json_t *json) {
    Reply *reply = &export->call->job.reply;
    unbind_from_missing_receivers(json);
    json_t *whole = json_incref(json);
    if (json_array_size(export->warnings) > 0 || !export->warnings)
        whole = api_json_set(whole, "warnings", json_incref(export->warnings));
    reply_json(reply, export->call->caller.seat[0] ? api_viewpoint_trim_scenario(whole) : whole);
    if (reply->status != STATUS_OK) return true;
    BodyLimits limits = body_limits(export->call->service->options, BODY_SCENARIO);
    bool has_room_for_line_break = reply->body.size < limits.max_bytes;
    return has_room_for_line_break &&
           api_json_check_limits(reply->body.bytes, reply->body.size, limits.json, &(MusterError){0});
}

static void write_briefly(Export *export, json_t *receivers) {
    /* Each comes before those that it refers to. */
    static const char *const parts[] = {"receivers", "spawns",    "triggers", "powers", "archetypes", "statuses",
                                        "zones",     "obstacles", "pits",     "seats",  "map"};
    warn(export, "defaults are left out, because the scenario would be too large for a request");
    json_t *json = add_receivers(encode_briefly(&export->scenario), receivers);
    for (size_t i = 0; !write_reply(export, json) && i < MUSTER_COUNT_OF(parts); i++) {
        if (json_object_del(json, parts[i]) == 0)
            warn(export, "%s: are left out too; to get them, raise --max-body-mib and --max-json-values", parts[i]);
    }
    json_decref(json);
}

static void write_scenario(Export *export) {
    json_t *receivers = export->call->caller.seat[0] ? json_object() : encode_receivers(export);
    json_t *json = add_receivers(api_encode(&muster_scenario_schema, &export->scenario), receivers);
    bool is_written = write_reply(export, json);
    json_decref(json);
    if (!is_written) write_briefly(export, receivers);
    json_decref(receivers);
}

void scenario_export(RouteCall *call, LiveWorld *world) {
    Export export = {call, world, .warnings = json_array()};
    if (copy_scenario(&export)) {
        fit_to_limits(&export);
        write_scenario(&export);
    } else {
        reply_no_memory(&call->job.reply);
    }
    free(export.scenario.spawns.items);
    json_decref(export.warnings);
}
