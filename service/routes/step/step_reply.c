/* Collects a step's events as text while it runs, and puts the reply together at its end. */
#include "service/routes/step/step_reply.h"

#include "api/events/shapes.h"
#include "api/json/arena.h"
#include "api/views/shapes.h"
#include "service/routes/call.h"
#include "service/routes/viewpoint.h"

static const ApiMember reply_members[] = {
    {"world", API_SHAPE, .shape = &served_world_shape},
    {"results", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_order_result_shape,
     .help = "One for each order, and then one for all of orderColumns."},
    {"powers", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &power_result_shape, .help = "One for each use."},
    {"observation", API_SHAPE, API_OPTIONAL, .shape = &api_observation_shape},
    {"events", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_event_shape,
     .help = "100,000 at most, and fewer when memory is short."},
    {"nextEventId", API_TEXT, API_OPTIONAL,
     .help = "When there were more events: the Last-Event-ID of a stream of the rest."},
    {"lateSeats", API_TEXT, API_LIST | API_OPTIONAL, .help = "For a seat: those that the step went on without."},
    {"staleOrders", API_BOOLEAN, API_OPTIONAL,
     .help = "True if the seat missed the turn before, and names no expectedTick. Its orders were given all the same."},
};
const ApiShape step_reply_shape = {"StepReply", "The world after the step, and what was asked for.",
                                   API_MEMBERS(reply_members)};

static bool charge_for_reply(Step *step) {
    return api_charge_set(&step->reply_charge,
                          step->observation_bytes +
                              (step->observation_bytes + step->events.capacity) * step->reply_copies);
}

bool step_reserve_reply(Step *step, Reply *reply, const LiveWorld *world) {
    if (!step->request.wants_observation) return true;
    step->observation_bytes = api_observation_usual_bytes(live_world_state(world), &step->request.observation);
    return charge_for_reply(step) ||
           reply_fail(reply, STATUS_EXHAUSTED, "observe",
                      "needs more memory than is free, so the step did nothing; ask for fewer fields, try again later, "
                      "or raise --max-memory-mib");
}

/* Returns false, and adds nothing, when there is no memory for the event. */
static bool add_event(Step *step, const EventRef *event) {
    ApiBuffer *events = &step->events;
    size_t size = events->size, capacity = events->capacity;
    if (size > 0) api_buffer_append_text(events, ",");
    text_cache_write(NULL, event, events);
    if (!events->failed && (events->capacity == capacity || charge_for_reply(step))) return true;
    api_buffer_truncate(events, size);
    return false;
}

static void collect(Step *step, const MusterEvents *events) {
    EventWalk walk = {&step->request.filter, .event.events = events};
    while (event_walk_next(&walk)) {
        step->has_more_events = step->event_count == step->max_events || !add_event(step, &walk.event);
        if (step->has_more_events) return;
        step->event_count++;
        step->after_events = (EventPosition){step->after_events.epoch, events->tick, walk.next_index};
    }
}

void step_collect(Step *step, const LiveWorld *world, const MusterEvents *events) {
    if (!step->request.wants_events || step->has_more_events) return;
    const char *seat = step->request.seat;
    if (!seat || !seat[0]) {
        collect(step, events);
        return;
    }
    MusterEvents *seen = api_seat_events(live_world_state(world), seat, events);
    step->has_more_events = !seen;
    if (seen) collect(step, seen);
    muster_events_free(seen);
}

static void write_world(ApiBuffer *out, const ApiViewpoint *viewpoint, LiveWorld *world) {
    ApiJsonArena arena; /* Its only purpose here is speed. */
    api_json_arena_open(&arena, API_PRIORITY_ESSENTIAL, API_UNCOUNTED_BYTES);
    json_t *description = viewpoint_describe(viewpoint, world);
    api_json_arena_close(&arena);
    api_json_write(out, description, API_JSON_COMPACT);
    json_decref(description);
}

void step_write_state(ApiBuffer *out, const StepRequest *request, LiveWorld *world) {
    out->charge.priority = API_PRIORITY_ESSENTIAL;
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, live_world_state(world), request->seat)) {
        out->failed = true;
        return;
    }
    api_buffer_append_text(out, "{\"world\":");
    write_world(out, &viewpoint, world);
    if (request->wants_observation) {
        api_buffer_append_text(out, ",\"observation\":");
        viewpoint_write_json(out, &viewpoint, &request->observation);
    }
    api_viewpoint_close(&viewpoint);
}

static void write_events(ApiBuffer *out, Step *step) {
    api_buffer_append_text(out, ",\"events\":[");
    api_buffer_join(out, &step->events);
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
        api_buffer_append(out, step->results.bytes, step->results.size);
        out->failed |= step->results.failed;
    }
    if (step->power_results) {
        api_buffer_append_text(out, ",\"powers\":");
        api_json_write(out, step->power_results, API_JSON_COMPACT);
    }
    if (step->request.wants_events) write_events(out, step);
    if (step->late_seats) {
        api_buffer_append_text(out, ",\"lateSeats\":");
        api_json_write(out, step->late_seats, API_JSON_COMPACT);
    }
    if (step->has_stale_orders) api_buffer_append_text(out, ",\"staleOrders\":true");
    api_buffer_append_text(out, "}");
    api_buffer_settle(out);
    step->reply_charge.priority = API_PRIORITY_ESSENTIAL;
    api_charge_set(&step->reply_charge, out->size * step->reply_copies);
    if (!out->failed) return;
    reply_fail(
        reply, STATUS_EXHAUSTED, "",
        "the step was applied up to tick %d, but the machine has no memory for its reply; read the world instead",
        live_world_now(world).tick);
}
