/* Runs a step as an advancing job. A step that takes more than one slice stores its progress in a receipt, so that a
 * retry runs only the rest. */
#include "service/routes/step/stepping.h"

#include "api/events/shapes.h"
#include "api/views/shapes.h"
#include "service/routes/call.h"
#include "service/routes/viewpoint.h"

enum { OUTCOME_TICK_CAP = 12000 };

static const ApiMember reply_members[] = {
    {"world", API_SHAPE, .shape = &served_world_shape},
    {"results", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_order_result_shape,
     .help = "One for each order, and then one for all of orderColumns."},
    {"observation", API_SHAPE, API_OPTIONAL, .shape = &api_observation_shape},
    {"events", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_event_shape, .help = "100,000 at most."},
    {"nextEventId", API_TEXT, API_OPTIONAL,
     .help = "When there were more events: the Last-Event-ID of a stream of the rest."},
    {"lateSeats", API_TEXT, API_LIST | API_OPTIONAL, .help = "For a seat: those that the step went on without."},
};
const ApiShape step_reply_shape = {"StepReply", "The world after the step, and what was asked for.",
                                   API_MEMBERS(reply_members)};

bool step_give_orders(Step *step, Reply *reply, LiveWorld *world) {
    StepRequest *request = &step->request;
    if (!request->has_orders) return true;
    ApiScreening screening = {0};
    MusterResults results = {0};
    MusterError error;
    bool ok = request->orders.orders.count == 0 ||
              viewpoint_give_orders(world, request->seat, &request->orders, &screening, &results, &error);
    if (ok) step_request_write_results(&step->results, request, results);
    api_screening_free(&screening);
    if (!ok) step_request_locate_error(request, &error);
    return ok || reply_refusal(reply, &error);
}

static bool check_world(Reply *refusal, const LiveWorld *world) {
    if (live_world_record(world)->leader) {
        return reply_fail(refusal, STATUS_FAILED_PRECONDITION, "",
                          "world %s is a read-only follower; step its leader, or fork it", live_world_id(world));
    }
    return !live_world_record(world)->running ||
           reply_fail(refusal, STATUS_FAILED_PRECONDITION, "", "world %s is running; :pause it before a step",
                      live_world_id(world));
}

bool step_check(Step *step, Reply *reply, const LiveWorld *world) {
    const StepSpan *span = &step->request.span;
    if (!check_world(reply, world)) return false;
    if (span->epoch != MUSTER_UNSET && span->epoch != live_world_now(world).epoch) {
        return reply_fail(reply, STATUS_ABORTED, "epoch", "is %d, but the world is in epoch %d", span->epoch,
                          live_world_now(world).epoch);
    }
    if (span->expected_tick != MUSTER_UNSET && span->expected_tick != live_world_now(world).tick) {
        return reply_fail(reply, STATUS_ABORTED, "expectedTick", "is %d, but the world is at tick %d",
                          span->expected_tick, live_world_now(world).tick);
    }
    int32_t ticks = span->ticks != MUSTER_UNSET ? span->ticks : span->until_outcome ? OUTCOME_TICK_CAP : 1;
    int32_t ticks_left = MUSTER_LAST_TICK - live_world_now(world).tick;
    if (ticks > ticks_left && !span->until_outcome) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "ticks", "would pass a world's last tick; give at most %d",
                          ticks_left);
    }
    step->last_tick = live_world_now(world).tick + (ticks < ticks_left ? ticks : ticks_left);
    step->after_events = (EventPosition){live_world_now(world).epoch, live_world_now(world).tick + 1, 0};
    return true;
}

static void save_progress(Step *step, Job *job, LiveWorld *world, int32_t first_tick) {
    step->has_saved_progress = true;
    json_t *results = step->results.size > 0 ? json_loadb(step->results.bytes, step->results.size, 0, NULL) : NULL;
    live_world_save_progress(world, job,
                             json_pack("{si si si so*}", "epoch", live_world_now(world).epoch, "firstTick", first_tick,
                                       "lastTick", step->last_tick, "results", results));
}

/* An earlier attempt gave the orders and ran some ticks. The reply leaves the events to a stream, and gives the id to
 * open it with. */
static bool resume(Step *step, Job *job, const LiveWorld *world) {
    const Blob *text = job->progress;
    json_t *progress = json_loadb((const char *)text->bytes, text->size, 0, NULL);
    EventPosition *position = &step->after_events;
    json_t *results = NULL;
    bool is_sound = json_unpack(progress, "{si si si s?o}", "epoch", &position->epoch, "firstTick", &position->tick,
                                "lastTick", &step->last_tick, "results", &results) == 0;
    if (step->request.has_orders) api_json_write(&step->results, results, API_JSON_COMPACT);
    json_decref(progress);
    step->has_saved_progress = true;
    step->has_more_events = step->request.wants_events;
    return (is_sound && position->epoch == live_world_now(world).epoch) ||
           reply_fail(&job->reply, STATUS_ABORTED, "requestId", "names a step that was cut short in an earlier epoch");
}

static void collect(Step *step, const MusterEvents *events) {
    EventWalk walk = {&step->request.filter, .event.events = events};
    while (!step->has_more_events && event_walk_next(&walk)) {
        step->has_more_events = step->event_count == step->max_events;
        if (step->has_more_events) return;
        if (step->event_count++ > 0) api_buffer_append(&step->events, ",", 1);
        text_cache_write(NULL, &walk.event, &step->events);
        step->after_events = (EventPosition){step->after_events.epoch, events->tick, walk.next_index};
    }
}

void step_collect(Step *step, const LiveWorld *world, const MusterEvents *events) {
    if (!step->request.wants_events || step->has_more_events) return;
    const char *seat = step->request.seat;
    bool is_seat = seat && seat[0];
    MusterEvents *seen = is_seat ? api_seat_events(live_world_state(world), seat, events) : NULL;
    if (is_seat && !seen) step->events.failed = true;
    if (seen || !is_seat) collect(step, seen ? seen : events);
    muster_events_free(seen);
}

void step_write_state(ApiBuffer *out, const StepRequest *request, LiveWorld *world) {
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, live_world_state(world), request->seat)) {
        out->failed = true;
        return;
    }
    json_t *description = viewpoint_describe(&viewpoint, world);
    api_buffer_append_text(out, "{\"world\":");
    api_json_write(out, description, API_JSON_COMPACT);
    json_decref(description);
    if (request->wants_observation) {
        api_buffer_append_text(out, ",\"observation\":");
        viewpoint_write_json(out, &viewpoint, &request->observation);
    }
    api_viewpoint_close(&viewpoint);
}

static void append_part(ApiBuffer *out, const ApiBuffer *part) {
    api_buffer_append(out, part->bytes, part->size);
    out->failed |= part->failed;
}

static void write_events(ApiBuffer *out, const Step *step) {
    api_buffer_append_text(out, ",\"events\":[");
    append_part(out, &step->events);
    api_buffer_append_text(out, "]");
    if (!step->has_more_events) return;
    api_buffer_append_text(out, ",\"nextEventId\":\"");
    event_id_write(out, step->after_events, MARK_NONE);
    api_buffer_append_text(out, "\"");
}

void step_answer(Step *step, Reply *reply, LiveWorld *world) {
    ApiBuffer *out = &reply->body;
    step_write_state(out, &step->request, world);
    if (step->request.has_orders) {
        api_buffer_append_text(out, ",\"results\":");
        append_part(out, &step->results);
    }
    if (step->request.wants_events) write_events(out, step);
    if (step->late_seats) {
        api_buffer_append_text(out, ",\"lateSeats\":");
        api_json_write(out, step->late_seats, API_JSON_COMPACT);
    }
    api_buffer_append_text(out, "}");
    api_buffer_free(&step->events);
    if (out->failed) reply_no_memory(reply);
}

bool step_is_over(const Step *step, const LiveWorld *world) {
    if (live_world_now(world).tick >= step->last_tick) return true;
    /* Commands may have reopened the battle, which only a tick can tell. */
    return step->request.span.until_outcome && !live_world_has_late_commands(world) &&
           muster_world_summary(live_world_state(world)).outcome.tick > 0;
}

static bool may_go_on(Step *step, Job *job, LiveWorld *world) {
    Reply *refusal = &job->reply;
    if (step->has_begun) {
        return !exchange_is_abandoned(step->exchange) ||
               reply_fail(refusal, STATUS_ABORTED, "", "stopped at tick %d, because the client hung up",
                          live_world_now(world).tick);
    }
    step->has_begun = true;
    if (job->progress) return check_world(refusal, world) && resume(step, job, world);
    return step_check(step, refusal, world) && step_give_orders(step, refusal, world);
}

JobProgress step_run(Step *step, Job *job, LiveWorld *world) {
    if (!may_go_on(step, job, world)) return JOB_DONE;
    int32_t first_tick = live_world_now(world).tick + 1;
    MusterError error;
    bool has_failed = false;
    while (!step_is_over(step, world)) {
        if (has_failed || (live_world_now(world).tick >= first_tick && live_world_should_yield(world))) {
            if (!step->has_saved_progress) save_progress(step, job, world, first_tick);
            if (has_failed) reply_refusal(&job->reply, &error);
            return has_failed ? JOB_DONE : JOB_AGAIN;
        }
        const MusterEvents *events = live_world_tick(world, &error);
        has_failed = !events;
        if (events) step_collect(step, world, events);
    }
    step_answer(step, &job->reply, world);
    return JOB_DONE;
}

void step_free(Step *step) {
    step_request_free(&step->request);
    api_buffer_free(&step->results);
    json_decref(step->late_seats);
    api_buffer_free(&step->events);
}
