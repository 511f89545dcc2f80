/* This file writes and reads replays. Reading goes part by part: the header, the scenario or snapshot, the commands,
 * and the hashes. Each entry's tick is checked against the entry before it and against the final tick. */
#include "api/replay/replay.h"

#include <stdlib.h>
#include <string.h>

#include "api/codec/command.h"
#include "api/codec/stored_scenario.h"
#include "api/events/receiver.h"
#include "api/json/json.h"
#include "api/support/base64.h"
#include "api/views/views.h"

static void write_json(ApiBuffer *buffer, const char *prefix, json_t *json) {
    api_buffer_append_text(buffer, prefix);
    api_json_write(buffer, json, API_JSON_COMPACT);
    json_decref(json);
}

void api_write_replay_start(ApiBuffer *buffer, const ApiReplay *replay) {
    api_buffer_printf(buffer,
                      "{\"format\":\"" API_REPLAY_FORMAT "\",\"version\":%d,\"rulesVersion\":%d,\"finalTick\":%d",
                      API_REPLAY_VERSION, replay->rules_version, replay->final_tick);
    if (replay->scenario) {
        write_json(buffer, ",\"scenario\":", api_without_receivers(api_encode_stored_scenario(replay->scenario)));
    } else {
        api_buffer_append_text(buffer, ",\"snapshot\":\"");
        api_append_base64(buffer, replay->snapshot.bytes, replay->snapshot.size);
        api_buffer_append_text(buffer, "\"");
    }
    api_buffer_append_text(buffer, ",\"commands\":[");
}

void api_write_replay_command(ApiBuffer *buffer, int32_t tick, const MusterCommand *command) {
    if (!buffer->failed && buffer->bytes[buffer->size - 1] != '[') api_buffer_append_text(buffer, ",");
    api_write_shared_command(buffer, tick, command);
}

void api_write_replay_end(ApiBuffer *buffer, const ApiReplay *replay) {
    api_buffer_append_text(buffer, "],\"hashes\":[");
    for (int32_t i = 0; i < replay->hash_count && !buffer->failed; i++)
        write_json(buffer, i > 0 ? "," : "", api_view_hash(replay->hashes[i].tick, replay->hashes[i].hash));
    api_buffer_append_text(buffer, "]}");
}

void api_write_replay(ApiBuffer *buffer, const ApiReplay *replay) {
    api_write_replay_start(buffer, replay);
    for (int32_t i = 0; i < replay->command_count; i++)
        api_write_replay_command(buffer, replay->commands[i].tick, &replay->commands[i].command);
    api_write_replay_end(buffer, replay);
}

static bool read_integer(const json_t *object, const char *key, int32_t min, int32_t max, int32_t *value,
                         MusterError *error) {
    const MusterField field = {.name = key, .kind = MUSTER_FIELD_INT, .min = min, .max = max};
    const MusterSchema schema = {.name = key, .size = sizeof *value, .fields = &field, .field_count = 1};
    json_t *member = api_json_get(object, key);
    if (!member || json_is_null(member)) return muster_refuse(error, key, "is missing");
    json_t *alone = json_pack("{s:O}", key, member);
    bool ok = alone ? api_decode(&schema, alone, value, NULL, error) : muster_fail_memory(error);
    json_decref(alone);
    return ok;
}

/* The version is checked before anything else, since a newer format may differ in any way. */
static bool read_header(const json_t *json, ApiReplay *replay, MusterError *error) {
    static const char *const keys[] = {"format",   "version",  "rulesVersion", "finalTick", "scenario",
                                       "snapshot", "commands", "hashes",       NULL};
    const char *format = json_string_value(api_json_get(json, "format"));
    if (!format || strcmp(format, API_REPLAY_FORMAT) != 0)
        return muster_refuse(error, "format",
                             "is not \"" API_REPLAY_FORMAT "\"; a replay is what GET /v1/worlds/ID/replay gives");
    int32_t version = 0;
    if (!read_integer(json, "version", 1, INT32_MAX, &version, error)) return false;
    if (version > API_REPLAY_VERSION)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "version",
                           "is %d, but this release reads replays up to version %d; use a newer one", version,
                           API_REPLAY_VERSION);
    return api_decode_over(&(MusterSchema){0}, json, replay, &(ApiDecodeOptions){.other_keys = keys}, error) &&
           read_integer(json, "rulesVersion", 0, INT32_MAX, &replay->rules_version, error) &&
           read_integer(json, "finalTick", 0, MUSTER_LAST_TICK, &replay->final_tick, error);
}

static bool read_scenario(const json_t *json, ApiReplay *replay, MusterError *error) {
    if (!json_is_object(json)) return muster_refuse(error, "scenario", "must be an object");
    replay->scenario = calloc(1, sizeof *replay->scenario);
    if (!replay->scenario) return muster_fail_memory(error);
    /* A replay of rules that this release lacks can still be run, though not verified. */
    bool is_known = muster_rules_are_known(replay->rules_version);
    if (!api_decode_stored_scenario(json, is_known ? replay->rules_version : MUSTER_RULES_VERSION, replay->scenario,
                                    error))
        return muster_fail_within(error, "scenario");
    if (!is_known || replay->scenario->rules == replay->rules_version) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "scenario.rules", "is %d, but rulesVersion is %d; leave it out",
                       replay->scenario->rules, replay->rules_version);
}

static bool read_snapshot(const json_t *json, ApiReplay *replay, MusterError *error) {
    ApiBuffer bytes = {0};
    bool ok = json_is_string(json) && api_append_from_base64(&bytes, json_string_value(json), json_string_length(json));
    bool has_failed = bytes.failed;
    replay->snapshot.size = bytes.size;
    replay->snapshot.bytes = (uint8_t *)api_buffer_take_bytes(&bytes);
    if (has_failed) return muster_fail_memory(error);
    return ok || muster_refuse(error, "snapshot", "must be a string in base64");
}

static const json_t *member_unless_null(const json_t *object, const char *key) {
    const json_t *member = api_json_get(object, key);
    return json_is_null(member) ? NULL : member;
}

static bool read_start(const json_t *json, ApiReplay *replay, MusterError *error) {
    const json_t *scenario = member_unless_null(json, "scenario"), *snapshot = member_unless_null(json, "snapshot");
    if (!scenario == !snapshot)
        return muster_refuse(error, "scenario", "give either a scenario or a snapshot to start from");
    return scenario ? read_scenario(scenario, replay, error) : read_snapshot(snapshot, replay, error);
}

static bool read_command_from(int32_t earliest, const json_t *json, ApiReplay *replay, MusterError *error) {
    ApiReplayCommand *entry = &replay->commands[replay->command_count];
    if (!read_integer(json, "tick", earliest, replay->final_tick, &entry->tick, error)) return false;
    json_t *rest = json_copy((json_t *)json), *tick = NULL;
    bool ok = (rest || muster_fail_memory(error)) && api_json_take(rest, "tick", &tick, error) &&
              api_decode_command(rest, &entry->command, error);
    json_decref(tick);
    json_decref(rest);
    replay->command_count += ok;
    return ok;
}

static bool read_command(const json_t *json, ApiReplay *replay, MusterError *error) {
    int32_t earliest = replay->command_count ? replay->commands[replay->command_count - 1].tick : 0;
    return read_command_from(earliest, json, replay, error);
}

bool api_replay_read_next(ApiReplayCursor *cursor, ApiReplay *replay, MusterError *error) {
    while (replay->command_count > 0) muster_command_free(&replay->commands[--replay->command_count].command);
    JsonSpan item;
    if (!api_json_take_item(&cursor->text, &item)) return true;
    json_t *json = api_json_parse(item.start, (size_t)(item.end - item.start), cursor->limits, error);
    bool is_read = json && read_command_from(cursor->last_tick, json, replay, error);
    json_decref(json);
    if (!is_read) return muster_fail_within(error, "commands[%d]", cursor->read_count);
    cursor->last_tick = replay->commands[0].tick;
    cursor->read_count++;
    return true;
}

static bool read_hash(const json_t *json, ApiReplay *replay, MusterError *error) {
    ApiReplayHash *entry = &replay->hashes[replay->hash_count];
    int32_t earliest = replay->hash_count ? entry[-1].tick : 0;
    if (!read_integer(json, "tick", earliest, replay->final_tick, &entry->tick, error)) return false;
    const char *text = json_string_value(api_json_get(json, "hash"));
    if (!text || !api_parse_hash(text, &entry->hash))
        return muster_refuse(error, "hash", "must be a string of 16 hex digits");
    replay->hash_count++;
    return true;
}

typedef bool ReplayEntryReader(const json_t *json, ApiReplay *replay, MusterError *error);

static bool read_entries(const json_t *json, const char *key, ReplayEntryReader *read, ApiReplay *replay,
                         MusterError *error) {
    const json_t *list = member_unless_null(json, key);
    if (list && !json_is_array(list)) return muster_refuse(error, key, "must be a list");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(json_array_get(list, i), replay, error)) return muster_fail_within(error, "%s[%zu]", key, i);
    return true;
}

static bool allocate_entries(const json_t *json, ApiReplay *replay, MusterError *error) {
    replay->commands = calloc(json_array_size(member_unless_null(json, "commands")) + 1, sizeof *replay->commands);
    replay->hashes = calloc(json_array_size(member_unless_null(json, "hashes")) + 1, sizeof *replay->hashes);
    if (replay->commands && replay->hashes) return true;
    muster_fail_memory(error);
    return false;
}

bool api_decode_replay(const json_t *json, ApiReplay *replay, MusterError *error) {
    *replay = (ApiReplay){0};
    bool ok = read_header(json, replay, error) && read_start(json, replay, error) &&
              allocate_entries(json, replay, error) && read_entries(json, "commands", read_command, replay, error) &&
              read_entries(json, "hashes", read_hash, replay, error);
    if (!ok) api_replay_free(replay);
    return ok;
}

void api_replay_free(ApiReplay *replay) {
    if (replay->scenario) muster_value_free(&muster_scenario_schema, replay->scenario);
    for (int32_t i = 0; i < replay->command_count; i++) muster_command_free(&replay->commands[i].command);
    free(replay->scenario);
    free(replay->snapshot.bytes);
    free(replay->commands);
    free(replay->hashes);
    *replay = (ApiReplay){0};
}
