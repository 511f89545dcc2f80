/* Runs a step as an advancing job. A step that takes more than one slice stores its progress in a receipt, so that a
 * retry runs only the rest. */
#include "service/routes/step/stepping.h"

#include "service/routes/call.h"
#include "service/routes/step/step_reply.h"
#include "service/routes/viewpoint.h"

enum { OUTCOME_TICK_CAP = 12000 };

static bool give_orders(Step *step, Reply *reply, LiveWorld *world) {
    StepRequest *request = &step->request;
    if (!request->has_orders) return true;
    if (muster_rules_record_turns(live_world_scenario(world)->rules))
        request->orders.column_rows = request->orders.orders.count - request->listed_order_count;
    ApiScreening screening = {0};
    MusterResults results = {0};
    MusterError error;
    bool ok = request->orders.orders.count == 0 ||
              live_world_give_orders(world, request->seat, &request->orders, &screening, &results, &error);
    step->results.charge.priority = API_PRIORITY_ESSENTIAL;
    if (ok) step_request_write_results(&step->results, request, results);
    api_screening_free(&screening);
    if (!ok) step_request_locate_error(request, &error);
    return ok || reply_refusal(reply, &error);
}

bool step_give_commands(Step *step, Reply *reply, LiveWorld *world) {
    if (!give_orders(step, reply, world)) return false;
    if (step->request.powers.given) step->power_results = step_powers_use(&step->request.powers, world, reply);
    return step->power_results || !step->request.powers.given;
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
    step->first_tick = live_world_now(world).tick + 1;
    step->after_events = (EventPosition){live_world_now(world).epoch, step->first_tick, 0};
    return step_powers_check(&step->request.powers, step->request.seat, world, reply) &&
           step_reserve_reply(step, reply, world);
}

/* The results are kept as a text, since they may be millions of values. */
json_t *step_describe_progress(const Step *step) {
    json_t *results = step->results.size > 0 ? json_stringn_nocheck(step->results.bytes, step->results.size) : NULL;
    return json_pack("{si si si sb so* sO* sO*}", "epoch", step->after_events.epoch, "firstTick", step->first_tick,
                     "lastTick", step->last_tick, "untilOutcome", step->request.span.until_outcome, "results", results,
                     "lateSeats", step->late_seats, "powers", step->power_results);
}

static void save_progress(Step *step, Job *job, LiveWorld *world) {
    if (!step->has_saved_progress && job->request_id[0])
        live_world_save_progress(world, job, step_describe_progress(step));
    step->has_saved_progress = true;
}

/* The first release stored the results as a list, and had neither `untilOutcome` nor `lateSeats`. */
static bool read_progress(Step *step, const Blob *text) {
    json_t *progress = json_loadb((const char *)text->bytes, text->size, 0, NULL), *results = NULL;
    int until_outcome = step->request.span.until_outcome;
    bool is_sound =
        json_unpack(progress, "{si si si s?b s?o s?O s?O}", "epoch", &step->after_events.epoch, "firstTick",
                    &step->first_tick, "lastTick", &step->last_tick, "untilOutcome", &until_outcome, "results",
                    &results, "lateSeats", &step->late_seats, "powers", &step->power_results) == 0;
    step->request.span.until_outcome = until_outcome;
    step->after_events.tick = step->first_tick;
    step->results.charge.priority = API_PRIORITY_ESSENTIAL;
    if (json_is_string(results)) {
        api_buffer_append(&step->results, json_string_value(results), json_string_length(results));
    } else if (step->request.has_orders) {
        api_json_write(&step->results, results, API_JSON_COMPACT);
    }
    json_decref(progress);
    return is_sound;
}

/* An earlier attempt gave the orders and ran some ticks. The reply leaves the events to a stream, and gives the id to
 * open it with. */
static bool resume(Step *step, Job *job, const LiveWorld *world) {
    Moment now = live_world_now(world);
    step->has_saved_progress = true;
    step->has_more_events = step->request.wants_events;
    if (!read_progress(step, job->progress)) {
        return reply_fail(&job->reply, STATUS_ABORTED, "requestId",
                          "names a step whose orders were given, but which was cut short; the world is at tick %d",
                          now.tick);
    }
    if (step->after_events.epoch != now.epoch)
        return reply_fail(&job->reply, STATUS_ABORTED, "requestId",
                          "names a step that was cut short in an earlier epoch");
    return step_reserve_reply(step, &job->reply, world) ||
           reply_fail(&job->reply, STATUS_EXHAUSTED, "requestId",
                      "names a step that has begun, but there is no memory for its reply now; send it again later");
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
    return step_check(step, refusal, world) && step_give_commands(step, refusal, world);
}

JobProgress step_run(Step *step, Job *job, LiveWorld *world) {
    if (!may_go_on(step, job, world)) return JOB_DONE;
    for (bool has_ticked = false; !step_is_over(step, world); has_ticked = true) {
        if (has_ticked && live_world_should_yield(world)) {
            save_progress(step, job, world);
            return JOB_AGAIN;
        }
        MusterError error;
        const MusterEvents *events = live_world_tick(world, &error);
        if (!events) {
            /* The tick may have spoiled the state, so nothing more is read from it, not even whether it is over. */
            save_progress(step, job, world);
            reply_refusal(&job->reply, &error);
            return JOB_DONE;
        }
        step_collect(step, world, events);
    }
    step_answer(step, &job->reply, world);
    if (job->reply.status != STATUS_OK) save_progress(step, job, world);
    return JOB_DONE;
}

void step_free(Step *step) {
    step_request_free(&step->request);
    api_buffer_free(&step->results);
    json_decref(step->late_seats);
    json_decref(step->power_results);
    api_buffer_free(&step->events);
    api_charge_release(&step->reply_charge);
}
