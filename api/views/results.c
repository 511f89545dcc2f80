/* This file makes the replies to commands, which views.h declares, from the results that the core returns. It writes
 * text directly, because a command may have millions of results. */
#include "api/json/json.h"
#include "api/json/put.h"
#include "api/views/views.h"

#define AGENT_ID_PREFIX "{\"uniqueId\":"
#define HOST_ID_PREFIX "{\"id\":"
enum { MAX_MOVED_WARNINGS = 100 };

static void write_rejections(ApiBuffer *buffer, const MusterResult *result, const char *id_prefix) {
    enum { ITEM_BYTES = 96 };
    for (int32_t i = 0; i < result->rejected_count; i++) {
        char *out = api_buffer_reserve(buffer, ITEM_BYTES);
        if (!out) return;
        const MusterRejection *rejection = &result->rejected[i];
        if (out[-1] != '[') *out++ = ',';
        out = put_integer(out, id_prefix, rejection->id);
        finish_at(buffer,
                  put(put_name(out, ",\"reason\":", &muster_reject_reason_names, (int32_t)rejection->reason), "}"));
    }
}

static void write_integer(ApiBuffer *buffer, const char *prefix, int64_t value) {
    char *out = api_buffer_reserve(buffer, strlen(prefix) + API_NUMBER_BYTES);
    if (out) finish_at(buffer, put_integer(out, prefix, value));
}

/* Appends the members `applied` and `rejected` for the sum of the results. */
static void write_applied(ApiBuffer *buffer, MusterResults results, const char *id_prefix) {
    int64_t applied = 0;
    for (int32_t i = 0; i < results.count; i++) applied += results.items[i].count;
    write_integer(buffer, "\"applied\":", applied);
    api_buffer_append_text(buffer, ",\"rejected\":[");
    for (int32_t i = 0; i < results.count; i++) write_rejections(buffer, &results.items[i], id_prefix);
    api_buffer_append_text(buffer, "]");
}

void api_write_order_result(ApiBuffer *buffer, MusterResults results) {
    api_buffer_append_text(buffer, "{");
    write_applied(buffer, results, AGENT_ID_PREFIX);
    api_buffer_append_text(buffer, "}");
}

json_t *api_view_merged_order_results(MusterResults results) {
    ApiBuffer text = {.charge.priority = API_PRIORITY_ESSENTIAL};
    api_write_order_result(&text, results);
    json_t *json = text.failed ? NULL
                               : api_json_parse(text.bytes, text.size, (ApiJsonLimits){.max_values = INT64_MAX},
                                                &(MusterError){0});
    api_buffer_free(&text);
    return json;
}

static void write_order_results(ApiBuffer *buffer, MusterResults results) {
    api_buffer_append_text(buffer, "\"results\":[");
    for (int32_t i = 0; i < results.count; i++) {
        if (i > 0) api_buffer_append_text(buffer, ",");
        api_write_order_result(buffer, (MusterResults){&results.items[i], 1});
    }
    api_buffer_append_text(buffer, "]");
}

static void write_groups(ApiBuffer *buffer, MusterResults results) {
    api_buffer_append_text(buffer, "\"groups\":[");
    for (int32_t i = 0; i < results.count; i++) {
        write_integer(buffer, i > 0 ? ",{\"firstId\":" : "{\"firstId\":", results.items[i].first_id);
        write_integer(buffer, ",\"count\":", results.items[i].count);
        api_buffer_append_text(buffer, "}");
    }
    api_buffer_append_text(buffer, "]");
}

static void write_host_ids(ApiBuffer *buffer, MusterResults results) {
    const char *separator = "";
    api_buffer_append_text(buffer, "\"ids\":[");
    for (int32_t i = 0; i < results.count; i++) {
        int64_t id = results.items[i].first_id;
        for (int32_t made = 0; made < results.items[i].count; made++, id = muster_next_host_id(id), separator = ",")
            write_integer(buffer, separator, id);
    }
    api_buffer_append_text(buffer, "]");
}

void api_warn_of_results(MusterResults results, json_t *warnings) {
    int32_t added = 0;
    for (int32_t i = 0; i < results.count && added < MAX_MOVED_WARNINGS; i++) {
        if (results.items[i].moved == 0) continue;
        json_array_append_new(
            warnings, json_sprintf("spawns[%d]: %d of its agents were moved, out of obstacles or onto the field", i,
                                   results.items[i].moved));
        added++;
    }
}

static void write_warnings(ApiBuffer *buffer, MusterResults results, const json_t *given) {
    json_t *warnings = given ? json_copy((json_t *)given) : json_array();
    api_warn_of_results(results, warnings);
    api_buffer_append_text(buffer, "\"warnings\":");
    api_json_write(buffer, warnings, API_JSON_COMPACT);
    json_decref(warnings);
}

void api_write_results(ApiBuffer *buffer, MusterCommandType type, int32_t tick, MusterResults results,
                       const json_t *warnings) {
    api_buffer_printf(buffer, "{\"tick\":%d,", tick);
    size_t size_before = buffer->size;
    switch (type) {
    case MUSTER_COMMAND_SPAWN: write_groups(buffer, results); break;
    case MUSTER_COMMAND_ORDER: write_order_results(buffer, results); break;
    case MUSTER_COMMAND_DESPAWN: write_applied(buffer, results, AGENT_ID_PREFIX); break;
    case MUSTER_COMMAND_SPAWN_FX: write_host_ids(buffer, results); break;
    case MUSTER_COMMAND_DESPAWN_FX: write_applied(buffer, results, HOST_ID_PREFIX); break;
    case MUSTER_COMMAND_EDIT_TERRAIN: write_integer(buffer, "\"revision\":", results.items[0].count); break;
    case MUSTER_COMMAND_APPLY: write_integer(buffer, "\"applied\":", results.items[0].count); break;
    default: break;
    }
    if (buffer->size > size_before) api_buffer_append_text(buffer, ",");
    write_warnings(buffer, results, warnings);
    api_buffer_append_text(buffer, "}");
}

void api_write_query_reply(ApiBuffer *buffer, int32_t tick, const int32_t *ids, int32_t count) {
    api_buffer_printf(buffer, "{\"tick\":%d,\"agents\":[", tick);
    for (int32_t i = 0; i < count; i++) write_integer(buffer, i > 0 ? "," : "", ids[i]);
    api_buffer_append_text(buffer, "]}");
}
