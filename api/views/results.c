/* This file makes the replies to commands, which views.h declares, from the results that the core returns. */
#include "api/json/json.h"
#include "api/json/put.h"
#include "api/views/views.h"

enum { MAX_MOVED_WARNINGS = 100 };

static json_t *view_applied(MusterResults results, const char *id_key) {
    json_t *rejected = json_array();
    json_int_t applied = 0;
    for (int32_t i = 0; i < results.count; i++) {
        const MusterResult *result = &results.items[i];
        applied += result->count;
        for (int32_t j = 0; rejected && j < result->rejected_count; j++) {
            const MusterRejection *rejection = &result->rejected[j];
            const char *reason = muster_reject_reason_names.names[rejection->reason];
            rejected =
                api_json_append(rejected, json_pack("{s:I,s:s}", id_key, (json_int_t)rejection->id, "reason", reason));
        }
    }
    return api_json_set(json_pack("{s:I}", "applied", applied), "rejected", rejected);
}

json_t *api_view_merged_order_results(MusterResults results) {
    return view_applied(results, "uniqueId");
}

void api_write_order_result(ApiBuffer *buffer, MusterResults results) {
    enum { ITEM_BYTES = 96 };
    int64_t applied = 0, rejected = 0;
    for (int32_t i = 0; i < results.count; i++) {
        applied += results.items[i].count;
        rejected += results.items[i].rejected_count;
    }
    char *out = api_buffer_reserve(buffer, ((size_t)rejected + 1) * ITEM_BYTES);
    if (!out) return;
    out = put(put_integer(out, "{\"applied\":", applied), ",\"rejected\":[");
    for (int32_t i = 0; i < results.count; i++) {
        for (int32_t j = 0; j < results.items[i].rejected_count; j++) {
            const MusterRejection *rejection = &results.items[i].rejected[j];
            out = put_integer(out, "{\"uniqueId\":", rejection->id);
            out = put(put_name(out, ",\"reason\":", &muster_reject_reason_names, (int32_t)rejection->reason), "},");
        }
    }
    finish_at(buffer, put(out - (rejected > 0), "]}"));
}

static json_t *view_order_results(MusterResults results) {
    json_t *list = json_array();
    for (int32_t i = 0; i < results.count; i++)
        list = api_json_append(list, view_applied((MusterResults){&results.items[i], 1}, "uniqueId"));
    return list;
}

static json_t *view_groups(MusterResults results) {
    json_t *list = json_array();
    for (int32_t i = 0; i < results.count; i++) {
        const MusterResult *group = &results.items[i];
        list = api_json_append(list,
                               json_pack("{s:I,s:i}", "firstId", (json_int_t)group->first_id, "count", group->count));
    }
    return list;
}

static json_t *view_host_ids(MusterResults results) {
    json_t *ids = json_array();
    for (int32_t i = 0; i < results.count; i++) {
        int64_t id = results.items[i].first_id;
        for (int32_t made = 0; made < results.items[i].count; made++, id = muster_next_host_id(id))
            ids = api_json_append(ids, json_integer(id));
    }
    return ids;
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

static json_t *view_warnings(MusterResults results, const json_t *given) {
    json_t *warnings = given ? json_copy((json_t *)given) : json_array();
    api_warn_of_results(results, warnings);
    return warnings;
}

json_t *api_view_results(MusterCommandType type, int32_t tick, MusterResults results, const json_t *warnings) {
    json_t *view = json_pack("{s:i}", "tick", tick);
    switch (type) {
    case MUSTER_COMMAND_SPAWN: view = api_json_set(view, "groups", view_groups(results)); break;
    case MUSTER_COMMAND_ORDER: view = api_json_set(view, "results", view_order_results(results)); break;
    case MUSTER_COMMAND_DESPAWN: view = api_json_merge(view, view_applied(results, "uniqueId")); break;
    case MUSTER_COMMAND_SPAWN_FX: view = api_json_set(view, "ids", view_host_ids(results)); break;
    case MUSTER_COMMAND_DESPAWN_FX: view = api_json_merge(view, view_applied(results, "id")); break;
    default: break;
    }
    return api_json_set(view, "warnings", view_warnings(results, warnings));
}
