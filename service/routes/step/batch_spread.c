/* Looks up the worlds of a batch that are not here, groups their steps by replica, and makes one peer call for each
 * group. */
#include "service/routes/step/batch_spread.h"

#include "service/routes/detour.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int32_t batch_join_whole(Call *call, int32_t count) {
    if (!call_is_forwarded(call)) return count;
    char *rest;
    call->job.fingerprint = strtoull(exchange_header(call->exchange, FORWARDED_HEADER), &rest, 16);
    long whole_count = strtol(rest, NULL, 10);
    return whole_count > count && whole_count <= INT32_MAX ? (int32_t)whole_count : count;
}

static void finish_with(BatchItem *item, const char *bytes, size_t size) {
    api_buffer_append(&item->job.reply.body, bytes, size);
    item->finish(item);
}

/* The last item to finish ends the call and frees this part, so the loop reads each link before it finishes the
 * item. */
static void on_answer(PeerCall *forward) {
    BatchPart *part = CONTAINER_OF(forward, BatchPart, forward);
    Reply answer = {0};
    peer_call_relay(forward, &answer);
    const char *line = answer.body.bytes, *end = line + answer.body.size;
    for (BatchItem *item = part->first, *next; item; item = next) {
        next = item->next_of_part;
        const char *line_end = answer.status == STATUS_OK ? memchr(line, '\n', (size_t)(end - line)) : NULL;
        finish_with(item, line, (size_t)((line_end ? line_end : end) - line));
        if (line_end) line = line_end + 1;
    }
    reply_free(&answer);
}

/* Finds or adds the part for a replica. Returns NULL when memory runs out. */
static BatchPart *part_for(BatchSpread *spread, const char *url) {
    for (int32_t i = 0; i < spread->parts.count; i++) {
        if (strcmp(spread->parts.items[i].forward.replica_url, url) == 0) return &spread->parts.items[i];
    }
    if (!ARRAY_PUSH(&spread->parts, (BatchPart){.forward.replica_url = url, .steps = json_array()})) return NULL;
    return &spread->parts.items[spread->parts.count - 1];
}

static bool add_to_part(BatchSpread *spread, BatchItem *item, const char *url) {
    BatchPart *part = part_for(spread, url);
    if (!part ||
        json_array_append_new(part->steps, api_json_set(json_copy(item->json), "id", json_string(item->id))) != 0)
        return reply_no_memory(&item->job.reply);
    *(part->last ? &part->last->next_of_part : &part->first) = item;
    part->last = item;
    return true;
}

static void send_part(BatchSpread *spread, BatchPart *part) {
    const Call *call = spread->call;
    json_t *body = json_pack("{sO sb ss*}", "steps", part->steps, "autoReset", part->first->resets_at_outcome,
                             "requestId", call->request_id[0] ? call->request_id : NULL);
    char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);
    part->request = (ApiBuffer){.bytes = text, .size = text ? strlen(text) : 0};
    part->forward = (PeerCall){part->forward.replica_url, call->exchange,     &part->request, spread->note,
                               .done = on_answer,         .is_unheard = !text};
    if (text) peers_send(call->service->cluster->peers, &part->forward);
    if (!text) on_answer(&part->forward);
}

static void route_item(BatchSpread *spread, BatchItem *item, const Place *place) {
    if (place->kind == PLACE_HERE || place->kind == PLACE_NOWHERE) {
        item->is_remote = false;
    } else if (place->kind == PLACE_IN_TRANSIT || call_is_forwarded(spread->call)) {
        reply_in_transit(&item->job.reply, place->id);
        item->finish(item);
    } else if (!add_to_part(spread, item, place->url)) {
        item->finish(item);
    }
}

static void on_found(Search *search) {
    BatchSpread *spread = CONTAINER_OF(search, BatchSpread, search);
    int32_t place_index = 0;
    for (int32_t i = 0; i < spread->count; i++) {
        BatchItem *item = &spread->items[i];
        if (!item->is_remote) continue;
        if (search->failure.status == STATUS_OK) {
            route_item(spread, item, &spread->places.items[place_index++]);
        } else {
            finish_with(item, search->failure.body.bytes, search->failure.body.size);
        }
    }
    snprintf(spread->note, sizeof spread->note, "%" PRIx64 " %d", spread->call->job.fingerprint, spread->count);
    for (int32_t i = 0; i < spread->parts.count; i++) {
        if (spread->parts.items[i].first) send_part(spread, &spread->parts.items[i]);
    }
    spread->then(spread->call);
}

void batch_spread_start(BatchSpread *spread) {
    Service *service = spread->call->service;
    for (int32_t i = 0; service->cluster && i < spread->count; i++) {
        BatchItem *item = &spread->items[i];
        LiveWorld *world = find_world_here(service, item->id);
        live_world_release(world);
        if (world || !muster_is_valid_id(item->id)) continue;
        Place place = {0};
        snprintf(place.id, sizeof place.id, "%s", item->id);
        item->is_remote = true;
        if (!ARRAY_PUSH(&spread->places, place)) reply_no_memory(&spread->search.failure);
    }
    if (spread->search.failure.status != STATUS_OK || spread->places.count == 0) {
        on_found(&spread->search);
        return;
    }
    spread->search = (Search){service->cluster, spread->places.items, spread->places.count, .done = on_found};
    search_start(&spread->search);
}

void batch_spread_free(BatchSpread *spread) {
    for (int32_t i = 0; i < spread->parts.count; i++) {
        BatchPart *part = &spread->parts.items[i];
        json_decref(part->steps);
        free(part->request.bytes);
        api_buffer_free(&part->forward.body);
    }
    free(spread->parts.items);
    free(spread->places.items);
    reply_free(&spread->search.failure);
}
