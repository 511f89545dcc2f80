#include "service/receivers/reply_orders.h"

#include "api/command.h"
#include "api/viewpoint.h"

void reply_orders_read(const ApiBuffer *body, MusterCommand *orders, MusterError *rejection) {
    MusterError error;
    json_t *reply = body->size > 0 ? api_json_parse(body->bytes, body->size, (ApiJsonLimits){0}, &error) : NULL;
    json_t *list = json_is_object(reply) ? api_json_get(reply, "orders") : NULL;
    json_t *request = list ? json_pack("{sO}", "orders", list) : NULL;
    if (list && !request) muster_fail_memory(rejection);
    if (request && !api_decode_command_body(MUSTER_COMMAND_ORDER, request, orders, NULL, rejection)) {
        muster_command_init(orders, MUSTER_COMMAND_ORDER);
    }
    json_decref(request);
    json_decref(reply);
}

static void give_as_seat(LiveWorld *world, const char *seat, MusterCommand *orders, MusterError *rejection) {
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, world->state, seat)) {
        muster_fail_memory(rejection);
        return;
    }
    ApiScreening screening = {0};
    if (api_viewpoint_may_order(&viewpoint, orders, rejection) &&
        (api_viewpoint_screen(&viewpoint, orders, &screening) || muster_fail_memory(rejection))) {
        live_world_apply(world, orders, NULL, rejection);
    }
    api_screening_free(&screening);
    api_viewpoint_close(&viewpoint);
}

void reply_orders_apply(MusterCommand *orders, const Batch *batch, MusterError *rejection) {
    if (orders->orders.count == 0) return;
    LiveWorld *world = batch->world;
    int32_t lag_ticks = world->now.tick - batch->bookmark.pending_tick;
    if (world->record.leader) {
        muster_fail(rejection, MUSTER_FAILED_PRECONDITION, "", "this world is a read-only follower");
    } else if (world->now.epoch != batch->bookmark.place.epoch) {
        muster_fail(rejection, MUSTER_FAILED_PRECONDITION, "", "the batch is of an earlier epoch");
    } else if (lag_ticks > batch->audience.settings.webhook.max_lag_ticks) {
        muster_fail(rejection, MUSTER_FAILED_PRECONDITION, "",
                    "the batch is %d ticks old; answer sooner, or raise maxLagTicks", lag_ticks);
    } else {
        give_as_seat(world, batch->reader.seat, orders, rejection);
    }
}
