/* `:step`: orders, ticks and their events in one round trip. */
#include "api/command.h"
#include "api/views.h"
#include "service/routes/table.h"

enum { OUTCOME_TICK_CAP = 12000, MOST_EVENTS = 100000 };

typedef struct {
    int32_t ticks, expected_tick, epoch;
    bool until_outcome;
} StepBody;

static const MusterField fields[] = {
    {FIELD_OPTIONAL_INT(StepBody, ticks, "ticks", 1, MUSTER_LAST_TICK),
     .help = "How many to run; by default 1. With untilOutcome, the most; by default 12,000."},
    {FIELD_BOOL(StepBody, until_outcome, "untilOutcome"), .help = "Stops once the battle is decided."},
    {FIELD_TICK(StepBody, expected_tick, "expectedTick"),
     .help = "At any other tick the step is a 409, and does nothing."},
    {FIELD_OPTIONAL_INT(StepBody, epoch, "epoch", 1, INT32_MAX), .help = "The same for the epoch."},
};
static const MusterSchema schema = {SCHEMA_OF("Step", StepBody, fields)};

static const ApiMember extras[] = {
    {"orders", API_FIELD, API_OPTIONAL, .help = "Given before the first tick."},
    {"events", API_CONFIG, API_OPTIONAL | API_OR_BOOLEAN, .schema = &api_event_filter_schema,
     .help = "Asks for the events of these ticks: all, or those that pass a filter."},
};
static const ApiShape extras_shape = {"StepExtras", API_MEMBERS(extras)};

static const ApiMember reply[] = {
    {"world", API_SHAPE, .shape = &served_world_shape},
    {"results", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_order_result_shape, .help = "One for each order."},
    {"events", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_event_shape, .help = "100,000 at most."},
    {"nextEventId", API_TEXT, API_OPTIONAL,
     .help = "When there were more events: the Last-Event-ID of a stream of the rest."},
};
static const ApiShape reply_shape = {"StepReply", "The world after the step, and what was asked for.",
                                     API_MEMBERS(reply)};

typedef struct {
    bool has_orders, wants_events, has_begun, has_noted_progress;
    MusterCommand orders;
    ApiEventFilter filter;
    int32_t last_tick;
    json_t *results;
    ApiBuffer events;
    int32_t event_count;
    EventPlace after_events;
    bool has_more_events;
} Step;

static void free_step(void *work) {
    Step *step = work;
    if (step->has_orders) muster_command_free(&step->orders);
    if (step->wants_events) muster_value_free(&api_event_filter_schema, &step->filter);
    json_decref(step->results);
    api_buffer_free(&step->events);
}

static bool read_orders(Step *step, json_t *orders, MusterError *error) {
    json_t *body = json_pack("{sO}", "orders", orders);
    step->has_orders = body ? api_decode_command_body(MUSTER_COMMAND_ORDER, body, &step->orders, NULL, error)
                            : muster_fail_memory(error);
    json_decref(body);
    return step->has_orders;
}

static bool read_events(Step *step, json_t *events, MusterError *error) {
    if (json_is_object(events)) {
        step->wants_events = api_decode(&api_event_filter_schema, events, &step->filter, NULL, error);
        if (step->wants_events) api_event_filter_prepare(&step->filter);
        return step->wants_events || muster_fail_within(error, "events");
    }
    static const MusterField switch_field = {.name = "events", .kind = MUSTER_FIELD_BOOL};
    static const MusterSchema switch_schema = {
        .name = "Switch", .size = sizeof(bool), .fields = &switch_field, .field_count = 1};
    muster_value_init(&api_event_filter_schema, &step->filter);
    json_t *body = json_pack("{sO}", "events", events);
    bool ok = body && api_decode(&switch_schema, body, &step->wants_events, NULL, error);
    json_decref(body);
    return ok || muster_fail(error, MUSTER_INVALID_ARGUMENT, "events",
                             "must be true, or a filter such as {\"types\": [\"hit\"]}");
}

static bool prepare(Call *call, json_t *body) {
    json_t *orders = NULL, *events = NULL;
    MusterError error;
    bool ok = api_json_take(body, "orders", &orders, &error) && api_json_take(body, "events", &events, &error) &&
              (!orders || read_orders(call->work, orders, &error)) &&
              (!events || read_events(call->work, events, &error));
    json_decref(orders);
    json_decref(events);
    return ok || reply_bad_input(&call->job.reply, &error);
}

static bool begin(Call *call, Step *step, LiveWorld *world) {
    const StepBody *body = call->body;
    Reply *answer = &call->job.reply;
    if (body->epoch != MUSTER_UNSET && body->epoch != world->now.epoch) {
        return reply_fail(answer, STATUS_ABORTED, "epoch", "is %d, but the world is in epoch %d", body->epoch,
                          world->now.epoch);
    }
    if (body->expected_tick != MUSTER_UNSET && body->expected_tick != world->now.tick) {
        return reply_fail(answer, STATUS_ABORTED, "expectedTick", "is %d, but the world is at tick %d",
                          body->expected_tick, world->now.tick);
    }
    int32_t ticks = body->ticks != MUSTER_UNSET ? body->ticks : body->until_outcome ? OUTCOME_TICK_CAP : 1;
    int32_t ticks_left = MUSTER_LAST_TICK - world->now.tick;
    if (ticks > ticks_left && !body->until_outcome) {
        return reply_fail(answer, STATUS_INVALID_ARGUMENT, "ticks", "would pass a world's last tick; give at most %d",
                          ticks_left);
    }
    step->last_tick = world->now.tick + (ticks < ticks_left ? ticks : ticks_left);
    step->after_events = (EventPlace){world->now.epoch, world->now.tick + 1, 0};
    if (!step->has_orders) return true;
    MusterResults results;
    MusterError error;
    if (!live_world_apply(world, &step->orders, &results, &error)) return reply_refusal(answer, &error);
    step->results = api_view_order_results(results);
    return true;
}

static void note_progress(Call *call, Step *step, LiveWorld *world, int32_t first_tick) {
    step->has_noted_progress = true;
    live_world_note_progress(world, &call->job,
                             json_pack("{si si si sO*}", "epoch", world->now.epoch, "firstTick", first_tick, "lastTick",
                                       step->last_tick, "results", step->results));
}

/* An earlier try gave the orders and ran some ticks. Their events are left to a stream. */
static bool resume(Call *call, Step *step, const LiveWorld *world) {
    const Blob *text = call->job.progress;
    json_t *progress = json_loadb((const char *)text->bytes, text->size, 0, NULL);
    EventPlace *place = &step->after_events;
    bool is_sound = json_unpack(progress, "{si si si s?O}", "epoch", &place->epoch, "firstTick", &place->tick,
                                "lastTick", &step->last_tick, "results", &step->results) == 0;
    json_decref(progress);
    step->has_noted_progress = true;
    step->has_more_events = step->wants_events;
    return (is_sound && place->epoch == world->now.epoch) ||
           reply_fail(&call->job.reply, STATUS_ABORTED, "requestId",
                      "names a step that was cut short in an earlier epoch");
}

static void collect(Step *step, const MusterEvents *events) {
    EventWalk walk = {&step->filter, .event.events = events};
    while (!step->has_more_events && event_walk_next(&walk)) {
        step->has_more_events = step->event_count == MOST_EVENTS;
        if (step->has_more_events) return;
        if (step->event_count++ > 0) api_buffer_append(&step->events, ",", 1);
        text_cache_write(NULL, &walk.event, &step->events);
        step->after_events = (EventPlace){step->after_events.epoch, events->tick, walk.next_index};
    }
}

static JobProgress answer(Call *call, const Step *step, LiveWorld *world) {
    json_t *json = api_json_set(json_object(), "world", live_world_describe(world));
    call_answer(call, step->has_orders ? api_json_set(json, "results", json_incref(step->results)) : json);
    ApiBuffer *body = &call->job.reply.body;
    if (call->job.reply.status != STATUS_OK || !step->wants_events) return JOB_DONE;
    body->size--; /* The events go inside the closing brace. */
    api_buffer_append_text(body, ",\"events\":[");
    if (step->events.size > 0) api_buffer_append(body, step->events.bytes, step->events.size);
    api_buffer_append_text(body, step->has_more_events ? "],\"nextEventId\":\"" : "]");
    if (step->has_more_events) event_id_write(body, step->after_events, MARK_NONE);
    api_buffer_append_text(body, step->has_more_events ? "\"}" : "}");
    body->failed |= step->events.failed;
    return JOB_DONE;
}

static bool is_over(const Call *call, const Step *step, const LiveWorld *world) {
    if (world->now.tick >= step->last_tick) return true;
    /* Commands may have reopened the battle, which only a tick can tell. */
    return ((const StepBody *)call->body)->until_outcome && !world->has_late_commands &&
           muster_world_summary(world->state).outcome.tick > 0;
}

static bool may_go_on(Call *call, Step *step, LiveWorld *world) {
    Reply *refusal = &call->job.reply;
    if (step->has_begun) {
        return !exchange_is_abandoned(call->exchange) ||
               reply_fail(refusal, STATUS_ABORTED, "", "stopped at tick %d, because the client hung up",
                          world->now.tick);
    }
    step->has_begun = true;
    if (!call_check_writable(call, world)) return false;
    if (world->record.running) {
        return reply_fail(refusal, STATUS_FAILED_PRECONDITION, "", "world %s is running; :pause it before a step",
                          world->id);
    }
    return call->job.progress ? resume(call, step, world) : begin(call, step, world);
}

static JobProgress run(Job *job, LiveWorld *world) {
    Call *call = call_of(job);
    Step *step = call->work;
    if (!may_go_on(call, step, world)) return JOB_DONE;
    int32_t first_tick = world->now.tick + 1;
    MusterError error;
    bool has_failed = false;
    while (!is_over(call, step, world)) {
        if (has_failed || (world->now.tick >= first_tick && live_world_should_yield(world))) {
            if (!step->has_noted_progress) note_progress(call, step, world, first_tick);
            return has_failed ? call_refuse(call, &error) : JOB_AGAIN;
        }
        const MusterEvents *events = live_world_tick(world, &error);
        has_failed = !events;
        if (events && step->wants_events) collect(step, events);
    }
    return answer(call, step, world);
}

const Route step_route = {
    {"POST", WORLD_PATH ":step", "stepWorld", "Worlds", "Runs ticks of a paused world",
     "Reads and commands go on during a long step. A pause, a reset, a resync, a deletion or hanging up stops it where "
     "it is; a retry with the same requestId then runs the rest.",
     .body = &schema, .body_shape = &extras_shape, .reply = &reply_shape, .takes_request_id = true},
    .work_size = sizeof(Step),
    .free_work = free_step,
    .prepare = prepare,
    .job = {JOB_ADVANCES, .is_light = true, .receipt_kind = RECEIPT_STEP_REPLY, .run = run},
};
