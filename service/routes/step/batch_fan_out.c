/* Looks up the worlds of a batch that are not here, groups their steps by replica, and makes one peer call for each
 * group. */
#include "service/routes/step/batch_fan_out.h"

#include "service/routes/forwarding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int32_t batch_join_whole(RouteCall *call, int32_t count) {
    if (!call_is_forwarded(call)) return count;
    char *rest;
    call->job.fingerprint = strtoull(exchange_header(call->exchange, FORWARDED_HEADER), &rest, 16);
    long whole_count = strtol(rest, NULL, 10);
    return whole_count > count && whole_count <= INT32_MAX ? (int32_t)whole_count : count;
}

static void finish_with(BatchItem *item, const char *bytes, size_t size) {
    item->job.reply.body.charge.priority = API_PRIORITY_ESSENTIAL;
    api_buffer_append(&item->job.reply.body, bytes, size);
    item->finish(item);
}

/* The last item to finish ends the call and frees this part, so the loop reads each link before it finishes the
 * item. */
static void on_answer(PeerCall *forward) {
    BatchPart *part = CONTAINER_OF(forward, BatchPart, forward);
    Reply answer = {0};
    peer_call_relay(forward, &answer);
    if (forward->body.failed) {
        reply_fail(&answer, STATUS_EXHAUSTED, "",
                   "the step went to its world's replica, but this one has no memory for the reply; send it again "
                   "later with the same requestId, or read the world");
    }
    api_buffer_free(&forward->body);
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
static BatchPart *part_for(BatchFanOut *fan_out, const char *url) {
    for (int32_t i = 0; i < fan_out->parts.count; i++) {
        if (strcmp(fan_out->parts.items[i].forward.replica_url, url) == 0) return &fan_out->parts.items[i];
    }
    if (!ARRAY_PUSH(&fan_out->parts, (BatchPart){.forward.replica_url = url, .steps = json_array()})) return NULL;
    return &fan_out->parts.items[fan_out->parts.count - 1];
}

static bool add_to_part(BatchFanOut *fan_out, BatchItem *item, const char *url) {
    BatchPart *part = part_for(fan_out, url);
    if (!part ||
        json_array_append_new(part->steps, api_json_set(json_copy(item->json), "id", json_string(item->id))) != 0)
        return reply_no_memory(&item->job.reply);
    *(part->last ? &part->last->next_of_part : &part->first) = item;
    part->last = item;
    return true;
}

static void send_part(BatchFanOut *fan_out, BatchPart *part) {
    const RouteCall *call = fan_out->call;
    json_t *body = json_pack("{sO sb ss*}", "steps", part->steps, "autoReset", part->first->resets_at_outcome,
                             "requestId", call->request_id[0] ? call->request_id : NULL);
    api_json_write(&part->request, body, API_JSON_COMPACT);
    json_decref(body);
    part->forward = (PeerCall){part->forward.replica_url, call->exchange,    &part->request,
                               fan_out->forwarded_value,  .done = on_answer, .was_not_sent = part->request.failed};
    if (part->request.failed) {
        on_answer(&part->forward);
    } else {
        peers_send(call->service->cluster->peers, &part->forward);
    }
}

static void route_item(BatchFanOut *fan_out, BatchItem *item, const WorldLocation *location) {
    if (location->kind == LOCATION_HERE || location->kind == LOCATION_NOWHERE) {
        item->is_remote = false;
    } else if (location->kind == LOCATION_IN_TRANSIT || call_is_forwarded(fan_out->call)) {
        reply_in_transit(&item->job.reply, location->id);
        item->finish(item);
    } else if (!add_to_part(fan_out, item, location->url)) {
        item->finish(item);
    }
}

static void on_found(WorldLookup *lookup) {
    BatchFanOut *fan_out = CONTAINER_OF(lookup, BatchFanOut, lookup);
    int32_t location_index = 0;
    for (int32_t i = 0; i < fan_out->count; i++) {
        BatchItem *item = &fan_out->items[i];
        if (!item->is_remote) continue;
        if (lookup->failure.status == STATUS_OK) {
            route_item(fan_out, item, &fan_out->locations.items[location_index++]);
        } else {
            finish_with(item, lookup->failure.body.bytes, lookup->failure.body.size);
        }
    }
    snprintf(fan_out->forwarded_value, sizeof fan_out->forwarded_value, "%" PRIx64 " %d",
             fan_out->call->job.fingerprint, fan_out->count);
    for (int32_t i = 0; i < fan_out->parts.count; i++) {
        if (fan_out->parts.items[i].first) send_part(fan_out, &fan_out->parts.items[i]);
    }
    fan_out->then(fan_out->call);
}

void batch_fan_out_start(BatchFanOut *fan_out) {
    Service *service = fan_out->call->service;
    for (int32_t i = 0; service->cluster && i < fan_out->count; i++) {
        BatchItem *item = &fan_out->items[i];
        LiveWorld *world = find_world_here(service, item->id);
        live_world_release(world);
        if (world || !muster_is_valid_id(item->id)) continue;
        WorldLocation location = {0};
        snprintf(location.id, sizeof location.id, "%s", item->id);
        item->is_remote = true;
        if (!ARRAY_PUSH(&fan_out->locations, location)) reply_no_memory(&fan_out->lookup.failure);
    }
    if (fan_out->lookup.failure.status != STATUS_OK || fan_out->locations.count == 0) {
        on_found(&fan_out->lookup);
        return;
    }
    fan_out->lookup =
        (WorldLookup){service->cluster, fan_out->locations.items, fan_out->locations.count, .done = on_found};
    world_lookup_start(&fan_out->lookup);
}

void batch_fan_out_free(BatchFanOut *fan_out) {
    for (int32_t i = 0; i < fan_out->parts.count; i++) {
        BatchPart *part = &fan_out->parts.items[i];
        json_decref(part->steps);
        api_buffer_free(&part->request);
        api_buffer_free(&part->forward.body);
    }
    free(fan_out->parts.items);
    free(fan_out->locations.items);
    reply_free(&fan_out->lookup.failure);
}
