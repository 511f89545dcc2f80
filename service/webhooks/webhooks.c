/* Checks webhook URLs, and keeps one delivery running for each receiver that has a webhook. */
#include "service/webhooks/webhooks.h"

#include "service/collections/container_of.h"
#include "service/telemetry/log.h"
#include "service/webhooks/delivery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/views/shapes.h"

bool webhooks_start(Webhooks *webhooks, History *history, OutboundRule rule, MusterError *error) {
    *webhooks =
        (Webhooks){history, history->worlds, rule, outbound_start(rule, error), .lock = PTHREAD_MUTEX_INITIALIZER};
    ring_init(&webhooks->deliveries);
    return webhooks->outbound;
}

void webhooks_stop(Webhooks *webhooks) {
    if (!webhooks->outbound) return;
    outbound_stop(webhooks->outbound);
    pthread_mutex_lock(&webhooks->lock);
    for (Ring *link = webhooks->deliveries.next; link != &webhooks->deliveries; link = link->next) {
        delivery_cancel(CONTAINER_OF(link, Delivery, link));
    }
    pthread_mutex_unlock(&webhooks->lock);
}

void webhooks_free(Webhooks *webhooks) {
    if (webhooks->outbound) outbound_free(webhooks->outbound);
}

bool webhooks_check(const Webhooks *webhooks, const ApiReceiver *receiver, const char *path, Reply *reply) {
    if (!receiver->webhook.url) return true;
    char field[128];
    snprintf(field, sizeof field, "%swebhook.url", path);
    Authority target;
    if (!outbound_parse_url(receiver->webhook.url, &target, &(const char *){0})) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, field,
                          "must be an http or https URL with no user or fragment, such as https://bot.example/events");
    }
    return outbound_allows_target(&webhooks->rule, &target) ||
           reply_fail(reply, STATUS_PERMISSION_DENIED, field,
                      "the server may not call %s; name it with --allow-outbound", target.host);
}

bool webhooks_check_scenario(const Webhooks *webhooks, const ApiScenario *scenario, Reply *reply) {
    for (int32_t i = 0; i < scenario->receivers.count; i++) {
        char path[96];
        snprintf(path, sizeof path, "receivers.%s.", scenario->receivers.items[i].name);
        if (!webhooks_check(webhooks, &scenario->receivers.items[i], path, reply)) return false;
    }
    return true;
}

/* The caller holds the lock. */
static Delivery *find(Webhooks *webhooks, const LiveWorld *world, const char *receiver) {
    for (Ring *link = webhooks->deliveries.next; link != &webhooks->deliveries; link = link->next) {
        Delivery *delivery = CONTAINER_OF(link, Delivery, link);
        if (delivery->batch.world == world && !atomic_load(&delivery->is_cancelled) &&
            strcmp(delivery->batch.matcher.settings.name, receiver) == 0) {
            return delivery;
        }
    }
    return NULL;
}

static void cancel_outdated(Webhooks *webhooks, LiveWorld *world) {
    for (Ring *link = webhooks->deliveries.next; link != &webhooks->deliveries; link = link->next) {
        Delivery *delivery = CONTAINER_OF(link, Delivery, link);
        if (delivery->batch.world != world) continue;
        Blob *current = metadata_find(live_world_committed_metadata(world), METADATA_RECEIVER,
                                      delivery->batch.matcher.settings.name);
        if (current != delivery->batch.matcher.value) delivery_cancel(delivery);
        blob_release(current);
    }
}

/* Returns the status of a webhook that has no delivery. */
static DeliveryStatus stored_status(LiveWorld *world, const char *receiver) {
    Bookmark bookmark;
    if (!bookmark_find(live_world_committed_metadata(world), receiver, &bookmark) || !bookmark.is_disabled)
        return (DeliveryStatus){.last_error = "it is not running"};
    return (DeliveryStatus){bookmark.position.epoch, bookmark.position.tick - 1, .failures = 1,
                            .last_error = DISABLED_REASON, .is_disabled = true};
}

bool webhooks_sync(Webhooks *webhooks, LiveWorld *world) {
    bool ok = true;
    pthread_mutex_lock(&webhooks->lock);
    cancel_outdated(webhooks, world);
    for (MetadataEntry entry = {.kind = METADATA_DELIVERY};
         metadata_next(live_world_committed_metadata(world), &entry);) {
        if (atomic_load(&webhooks->worlds->is_stopping) || find(webhooks, world, entry.name) ||
            stored_status(world, entry.name).is_disabled)
            continue;
        /* A receiver that has been deleted meanwhile is no failure. */
        if (delivery_start(webhooks, world, entry.name) ||
            !metadata_has(live_world_committed_metadata(world), METADATA_DELIVERY, entry.name))
            continue;
        log_line(LOG_ERROR, "world %s: the webhook of %s could not be started; PUT it again", live_world_id(world),
                 entry.name);
        ok = false;
    }
    pthread_mutex_unlock(&webhooks->lock);
    return ok;
}

static const ApiMember delivery_members[] = {
    {"epoch", API_INTEGER, .help = "Of deliveredTick."},
    {"deliveredTick", API_INTEGER, .help = "The receiver has had all its events up to this tick."},
    {"failures", API_INTEGER, .help = "Tries that have failed since the last success."},
    {"lastError", API_TEXT, API_NULLABLE,
     .help = "Of the last try that failed, or the last orders that were rejected."},
    {"lastResult", API_SHAPE, API_NULLABLE, .shape = &api_order_result_shape,
     .help = "Of the last reply whose orders were given, all together. It lists the first 32 rejected agents."},
    {"disabled", API_BOOLEAN,
     .help = "The endpoint answered 410 Gone, and gets nothing until the receiver is put again."},
};
const ApiShape delivery_shape = {"Delivery", "How a webhook fares.", API_MEMBERS(delivery_members)};

json_t *webhooks_view(Webhooks *webhooks, LiveWorld *world, const char *receiver) {
    pthread_mutex_lock(&webhooks->lock);
    Delivery *delivery = find(webhooks, world, receiver);
    DeliveryStatus status = delivery ? delivery_status(delivery) : stored_status(world, receiver);
    pthread_mutex_unlock(&webhooks->lock);
    return json_pack("{si si si ss? so sb}", "epoch", status.epoch, "deliveredTick", status.delivered_tick, "failures",
                     status.failures, "lastError", status.last_error[0] ? status.last_error : NULL, "lastResult",
                     reply_result_view(&status.last_result), "disabled", status.is_disabled);
}
