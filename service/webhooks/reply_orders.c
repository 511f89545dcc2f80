/* Decodes the orders in a webhook's reply, and gives them as the receiver's seat unless their batch is too old. */
#include "service/webhooks/reply_orders.h"

#include "api/codec/command.h"
#include "api/codec/order_columns.h"
#include "api/viewpoint/viewpoint.h"
#include "api/views/views.h"

static bool read_list(json_t *list, MusterCommand *orders, MusterError *error) {
    bool ok = api_decode_orders(list, orders, error);
    if (!ok) muster_command_init(orders, MUSTER_COMMAND_ORDER);
    return ok;
}

static bool read_orders(json_t *reply, MusterCommand *orders, MusterError *error) {
    json_t *list = NULL, *columns = NULL;
    bool ok =
        api_json_take(reply, "orders", &list, error) && api_json_take(reply, "orderColumns", &columns, error) &&
        (!list || read_list(list, orders, error)) &&
        (!columns || api_decode_order_columns(columns, orders, error) || muster_fail_within(error, "orderColumns"));
    json_decref(list);
    json_decref(columns);
    return ok;
}

/* Many endpoints answer "OK" or an HTML page, which is no error. A broken JSON object is one, since it may have held
 * orders. */
static bool opens_object(const ApiBuffer *body) {
    size_t next = 0;
    while (next < body->size && (unsigned char)body->bytes[next] <= ' ') next++;
    return next < body->size && body->bytes[next] == '{';
}

void reply_orders_read(const ApiBuffer *body, MusterCommand *orders, MusterError *rejection) {
    if (body->size == 0) return;
    MusterError error;
    json_t *reply = api_json_parse(body->bytes, body->size, (ApiJsonLimits){0}, &error);
    if (!reply && opens_object(body)) *rejection = error;
    if (json_is_object(reply) && !read_orders(reply, orders, rejection)) {
        muster_command_free(orders);
        muster_command_init(orders, MUSTER_COMMAND_ORDER);
    }
    json_decref(reply);
}

static void sum_up(MusterResults results, ReplyResult *sum) {
    *sum = (ReplyResult){.is_known = true};
    for (const MusterResult *result = results.items; result < results.items + results.count; result++) {
        sum->applied += result->count;
        for (int32_t i = 0; i < result->rejected_count && sum->rejected_count < MAX_SHOWN_REJECTIONS; i++)
            sum->rejected[sum->rejected_count++] = result->rejected[i];
    }
}

json_t *reply_result_view(const ReplyResult *result) {
    MusterResult all = {
        .count = result->applied, .rejected_count = result->rejected_count, .rejected = result->rejected};
    return result->is_known ? api_view_merged_order_results((MusterResults){&all, 1}) : json_null();
}

static void give_as_seat(LiveWorld *world, const char *seat, MusterCommand *orders, ReplyResult *result,
                         MusterError *rejection) {
    ApiScreening screening = {0};
    MusterResults results;
    if (api_seat_may_order(live_world_state(world), seat, orders, rejection) &&
        live_world_give_orders(world, seat, orders, &screening, &results, rejection)) {
        sum_up(results, result);
    }
    api_screening_free(&screening);
}

void reply_orders_apply(MusterCommand *orders, const WebhookBatch *batch, ReplyResult *result, MusterError *rejection) {
    if (orders->orders.count == 0) return;
    LiveWorld *world = batch->world;
    int32_t lag_ticks = live_world_now(world).tick - batch->bookmark.pending_tick;
    if (live_world_record(world)->leader) {
        muster_fail(rejection, MUSTER_FAILED_PRECONDITION, "", "this world is a read-only follower");
    } else if (live_world_now(world).epoch != batch->bookmark.position.epoch) {
        muster_fail(rejection, MUSTER_FAILED_PRECONDITION, "", "the batch is of an earlier epoch");
    } else if (lag_ticks > batch->matcher.settings.webhook.max_lag_ticks) {
        muster_fail(rejection, MUSTER_FAILED_PRECONDITION, "",
                    "the batch is %d ticks old; answer sooner, or raise maxLagTicks", lag_ticks);
    } else {
        give_as_seat(world, batch->reader.seat, orders, result, rejection);
    }
}
