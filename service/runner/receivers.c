/* Stores receivers and their webhooks' bookmarks as JSON in the world's metadata. */
#include "service/runner/receivers.h"

#include "api/codec/encode.h"
#include "api/support/names.h"
#include "service/runner/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bookmark_put(LiveWorld *world, const char *name, Bookmark bookmark) {
    char text[96];
    int length =
        snprintf(text, sizeof text, "[%d,%d,%" PRId64 ",%d%s]", bookmark.position.epoch, bookmark.position.tick,
                 bookmark.position.index, bookmark.pending_tick, bookmark.is_disabled ? ",true" : "");
    live_world_put_metadata(world, METADATA_DELIVERY, name, text, (size_t)length);
}

static bool bookmark_decode(const Blob *value, Bookmark *bookmark) {
    json_t *json = value ? json_loadb((const char *)value->bytes, value->size, 0, NULL) : NULL;
    json_int_t index = 0;
    bool ok = json && json_unpack(json, "[iiIi]", &bookmark->position.epoch, &bookmark->position.tick, &index,
                                  &bookmark->pending_tick) == 0;
    bookmark->position.index = index;
    bookmark->is_disabled = json_is_true(json_array_get(json, 4));
    json_decref(json);
    return ok;
}

bool bookmark_find(WorldMetadata *metadata, const char *name, Bookmark *bookmark) {
    Blob *value = metadata_find(metadata, METADATA_DELIVERY, name);
    bool ok = bookmark_decode(value, bookmark);
    blob_release(value);
    return ok;
}

static bool has_seat(const Blob *value, const char *seat) {
    ApiReceiver receiver;
    if (!receiver_decode(value, &receiver)) return false;
    bool is_same = strcmp(receiver.seat ? receiver.seat : "", seat ? seat : "") == 0;
    muster_value_free(&api_receiver_schema, &receiver);
    return is_same;
}

/* Each seat numbers a tick's events in its own way, so when the seat changes, a partly delivered tick is delivered
 * again from its start. */
static void restart_tick(LiveWorld *world, const char *name) {
    Bookmark bookmark;
    if (!bookmark_find(&world->metadata, name, &bookmark) || bookmark.position.index == 0) return;
    bookmark.position.index = 0;
    bookmark_put(world, name, bookmark);
}

static void enable_webhook(LiveWorld *world, const char *name) {
    Bookmark bookmark;
    if (!bookmark_decode(live_world_metadata(world, METADATA_DELIVERY, name), &bookmark) || !bookmark.is_disabled)
        return;
    bookmark.is_disabled = false;
    bookmark_put(world, name, bookmark);
}

void receiver_put(LiveWorld *world, const ApiReceiver *receiver) {
    json_t *json = api_encode(&api_receiver_schema, receiver);
    char *text = api_json_dump(json, API_JSON_COMPACT);
    size_t size = text ? strlen(text) : 0;
    const Blob *old = live_world_metadata(world, METADATA_RECEIVER, receiver->name);
    bool is_same = text && old && old->size == size && memcmp(old->bytes, text, size) == 0;
    if (old && !is_same && !has_seat(old, receiver->seat)) restart_tick(world, receiver->name);
    if (!is_same) live_world_put_metadata(world, METADATA_RECEIVER, receiver->name, text, size);
    free(text);
    json_decref(json);

    bool has_bookmark = live_world_metadata(world, METADATA_DELIVERY, receiver->name);
    /* A world that is being created has yet to begin its first epoch. */
    EventPosition next = {world->now.epoch > 0 ? world->now.epoch : 1, world->now.tick + 1, 0};
    if (receiver->webhook.url && !has_bookmark) bookmark_put(world, receiver->name, (Bookmark){.position = next});
    if (receiver->webhook.url && has_bookmark) enable_webhook(world, receiver->name);
    if (!receiver->webhook.url && has_bookmark) live_world_delete_metadata(world, METADATA_DELIVERY, receiver->name);
}

void receiver_delete(LiveWorld *world, const char *name) {
    live_world_delete_metadata(world, METADATA_RECEIVER, name);
    live_world_delete_metadata(world, METADATA_DELIVERY, name);
}

bool receiver_decode(const Blob *value, ApiReceiver *receiver) {
    MusterError error;
    json_t *json = api_json_parse(value->bytes, value->size, (ApiJsonLimits){0}, &error);
    bool ok = json && api_decode(&api_receiver_schema, json, receiver, NULL, &error);
    json_decref(json);
    return ok;
}

bool receiver_refuse_name(LiveWorld *world, const char *name, Status status, const char *field, Reply *reply) {
    MusterSuggestion suggestion = {.typed = name};
    char best[METADATA_NAME_SIZE] = "";
    for (MetadataEntry entry = {.kind = METADATA_RECEIVER}; metadata_next(&world->metadata, &entry);) {
        muster_suggestion_offer(&suggestion, entry.name);
        if (suggestion.best != entry.name) continue;
        suggestion.best = memcpy(best, entry.name, sizeof best);
    }
    if (best[0])
        return reply_fail(reply, status, field, "this world has no receiver \"%s\"; try \"%s\"", api_excerpt(name).text,
                          best);
    return reply_fail(reply, status, field,
                      "this world has no receiver \"%s\"; make it with PUT /v1/worlds/%s/receivers/NAME",
                      api_excerpt(name).text, world->id);
}
