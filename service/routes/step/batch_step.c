/* Implements `worlds:batchStep`, which steps many worlds side by side in one round trip.
 *
 * A few lanes, which are tasks on the scheduler, take the steps one after another. A small world's step runs inline on
 * the lane, which is cheaper than handing it to another thread. Any other step runs in its world's own turns. */
#include "api/support/names.h"
#include "service/platform/clock.h"
#include "service/routes/call.h"
#include "service/routes/forwarding.h"
#include "service/routes/step/batch_fan_out.h"

#include <stdlib.h>

#define LANE_SLICE_NANOSECONDS (5 * MILLISECOND)
enum { MAX_STEPS = 10000, MAX_LANES = 64, STEPS_WORTH_A_LANE = 4, MAX_EVENTS_IN_ALL = 1000000 };

typedef struct {
    bool auto_reset;
} BatchBody;

static const MusterField fields[] = {
    {FIELD_BOOL(BatchBody, auto_reset, "autoReset"), .help = "Resets each world whose step ends with an outcome."}};
static const MusterSchema schema = {SCHEMA_OF("BatchStep", BatchBody, fields)};

static const ApiMember steps[] = {{"steps", API_SHAPE, API_LIST, .shape = &batch_item_shape, .help = "Up to 10,000."}};
static const ApiShape steps_shape = {"BatchSteps", API_MEMBERS(steps)};

static const ApiMember replies[] = {
    {"steps", API_SHAPE, API_LIST, .shape = &batch_item_reply_shape, .help = "In the order of the request's."}};
static const ApiShape reply_shape = {"BatchStepReply", "What became of each step.", API_MEMBERS(replies)};

typedef struct {
    Task task;
    RouteCall *call;
} BatchLane;

typedef struct {
    json_t *steps;
    json_t *ids; /* An object with the id of each world that is named, to find duplicates. */
    BatchItem *items;
    int32_t count;
    atomic_int next_item;
    atomic_int unfinished_count; /* The items and lanes that have yet to finish. */
    BatchLane lanes[MAX_LANES];
    int32_t lane_count;
    BatchFanOut fan_out;
} StepBatch;

static void free_batch(void *work) {
    StepBatch *batch = work;
    for (int32_t i = 0; i < batch->count; i++) batch_item_free(&batch->items[i]);
    batch_fan_out_free(&batch->fan_out);
    free(batch->items);
    json_decref(batch->steps);
    json_decref(batch->ids);
}

static void answer(RouteCall *call) {
    StepBatch *batch = call->work;
    ApiBuffer *out = call_body_after_change(call);
    bool is_part = call_is_forwarded(call);
    api_buffer_append_text(out, is_part ? "" : "{\"steps\":[");
    for (int32_t i = 0; i < batch->count; i++) {
        if (i > 0) api_buffer_append_text(out, is_part ? "\n" : ",");
        api_buffer_join(out, &batch->items[i].job.reply.body);
        api_charge_release(&batch->items[i].step.reply_charge);
    }
    api_buffer_append_text(out, is_part ? "" : "]}");
    if (out->failed) reply_no_memory(&call->job.reply);
    call_finish(call);
}

static void count_finished(RouteCall *call) {
    if (atomic_fetch_sub(&((StepBatch *)call->work)->unfinished_count, 1) == 1) answer(call);
}

static void finish_item(BatchItem *item) {
    count_finished(item->call);
}

static bool read_id(StepBatch *batch, BatchItem *item, MusterError *error) {
    if (!json_is_object(item->json))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "must be an object such as {\"id\": \"a\"}");
    json_t *id = NULL;
    if (!api_json_take(item->json, "id", &id, error)) return false;
    item->id = json_string_value(id);
    bool ok = item->id || muster_fail(error, MUSTER_INVALID_ARGUMENT, "id", "must be the id of a world, as a text");
    if (ok && json_object_get(batch->ids, item->id)) {
        ok = muster_fail(error, MUSTER_INVALID_ARGUMENT, "id", "names %s again; give each world one step",
                         api_excerpt(item->id).text);
    }
    ok = ok && (json_object_set(batch->ids, item->id, id) == 0 || muster_fail_memory(error));
    json_decref(id);
    return ok;
}

static bool read_steps(RouteCall *call, StepBatch *batch, MusterError *error) {
    size_t count = json_array_size(batch->steps);
    if (!json_is_array(batch->steps))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "steps", "must be a list such as [{\"id\": \"a\"}]");
    if (count > MAX_STEPS)
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "steps", "has %zu items; give at most %d", count, MAX_STEPS);
    if (count == 0) return true;
    /* An item's reply may be too small to count by itself. */
    if (!api_charge_add(&call->decoded_charge, count * (sizeof *batch->items + API_UNCOUNTED_BYTES)))
        return muster_fail_memory(error);
    batch->items = calloc(count, sizeof *batch->items);
    batch->ids = json_object();
    if (!batch->items || !batch->ids) return muster_fail_memory(error);
    batch->count = (int32_t)count;
    int32_t whole_count = batch_join_whole(call, batch->count);
    for (int32_t i = 0; i < batch->count; i++) {
        BatchItem *item = &batch->items[i];
        item->call = call;
        item->json = json_array_get(batch->steps, (size_t)i);
        item->resets_at_outcome = ((const BatchBody *)call->body)->auto_reset;
        item->finish = finish_item;
        item->step.max_events = (int32_t)min_int64(STEP_MAX_EVENTS, MAX_EVENTS_IN_ALL / whole_count);
        if (!read_id(batch, item, error)) return muster_fail_within(error, "steps[%d]", i);
    }
    return true;
}

static bool prepare(RouteCall *call, json_t *body) {
    StepBatch *batch = call->work;
    MusterError error;
    return (api_json_take(body, "steps", &batch->steps, &error) && read_steps(call, batch, &error)) ||
           reply_bad_input(&call->job.reply, &error);
}

static void run_lane(Task *task) {
    RouteCall *call = CONTAINER_OF(task, BatchLane, task)->call;
    StepBatch *batch = call->work;
    int64_t end_nanoseconds = clock_now_nanoseconds() + LANE_SLICE_NANOSECONDS;
    while (clock_now_nanoseconds() < end_nanoseconds) {
        int32_t index = atomic_fetch_add(&batch->next_item, 1);
        if (index >= batch->count) {
            count_finished(call);
            return;
        }
        if (!batch->items[index].is_remote) batch_item_start(&batch->items[index]);
    }
    scheduler_post(call->service->worlds.scheduler, task);
}

static void start_lanes(RouteCall *call) {
    StepBatch *batch = call->work;
    Scheduler *scheduler = call->service->worlds.scheduler;
    for (int32_t i = 0, count = batch->lane_count; i < count; i++) {
        batch->lanes[i] = (BatchLane){{.run = run_lane}, call};
        scheduler_post(scheduler, &batch->lanes[i].task);
    }
}

static void start(RouteCall *call) {
    StepBatch *batch = call->work;
    int32_t max_lanes = (int32_t)min_int64(MAX_LANES, call->service->options->thread_count);
    batch->lane_count = (int32_t)min_int64(max_lanes, 1 + batch->count / STEPS_WORTH_A_LANE);
    atomic_store(&batch->unfinished_count, batch->count + batch->lane_count);
    batch->fan_out = (BatchFanOut){call, batch->items, batch->count, .then = start_lanes};
    batch_fan_out_start(&batch->fan_out);
}

static const Route batch_step_route = {
    {"POST", "/v1/worlds:batchStep", "batchStep", "Worlds", "Steps many worlds side by side",
     "Each step succeeds or fails by itself. Together they return a million events at most, in equal shares.",
     .body = &schema, .body_shape = &steps_shape, .reply = &reply_shape, .takes_request_id = true},
    .work_size = sizeof(StepBatch),
    .free_work = free_batch,
    .prepare = prepare,
    .handle = start,
};

const RouteList batch_step_routes = {&batch_step_route, NULL};
