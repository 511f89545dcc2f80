/* Runs a vote as a read job that is tried again whenever the world moves on. The job checks the vote, casts it at the
 * barrier, and starts the round once all seats have voted or the deadline has passed. */
#include "service/routes/step/vote.h"

#include "service/platform/clock.h"
#include "service/routes/step/turn_clock.h"
#include "service/routes/viewpoint.h"

#include <string.h>

/* A vote that cannot be cast yet is tried again this often, in case what it waits for ends without moving the world. */
#define RETRY_NANOSECONDS (100 * MILLISECOND)

void vote_release(Vote *vote) {
    if (vote->slot) *vote->slot = NULL;
    vote->slot = NULL;
    vote->state = VOTE_ANSWERED;
    vote->call->job.retry_nanoseconds = 0;
}

static void reject(Vote *vote, Status status, const char *reason) {
    reply_fail(&vote->call->job.reply, status, "", "%s", reason);
    vote_release(vote);
}

static void reject_all(Barrier *barrier, Status status, const char *reason) {
    for (int32_t seat = 0; seat < MUSTER_MAX_SEATS; seat++) {
        if (barrier->votes[seat]) reject(barrier->votes[seat], status, reason);
    }
}

/* A vote is valid only while its token is, and the token may be deleted while the vote waits. */
static void check_token(Vote *vote, LiveWorld *world) {
    if (live_world_metadata(world, METADATA_TOKEN, vote->call->caller.token_id)) return;
    access_refuse_world_token(&vote->call->job.reply);
    vote_release(vote);
}

void votes_check_tokens(Barriers *barriers, LiveWorld *world) {
    Barrier *barrier = barriers_hold(barriers, world);
    if (!barrier) return; /* A barrier that has votes exists already, so none is missed here. */
    for (int32_t seat = 0; seat < MUSTER_MAX_SEATS; seat++) {
        if (barrier->votes[seat]) check_token(barrier->votes[seat], world);
    }
    barriers_release(barriers, barrier);
}

/* Votes hold only for the tick at which they were cast, so they are rejected once the world has moved on. */
static void drop_stale_votes(Barrier *barrier, const LiveWorld *world) {
    if (barrier->at.epoch != live_world_now(world).epoch) barrier->late_seats = 0;
    if (barrier->at.epoch != live_world_now(world).epoch || barrier->at.tick != live_world_now(world).tick ||
        live_world_record(world)->running) {
        reject_all(barrier, STATUS_ABORTED,
                   "the world was reset, stepped or run while this vote waited; read it, and vote again");
    }
    barrier->at = live_world_now(world);
}

static bool check_orders(const StepRequest *request, Reply *reply, const LiveWorld *world) {
    if (!request->has_orders) return true;
    MusterError error;
    bool may_order = api_seat_may_order(live_world_state(world), request->seat, &request->orders, &error);
    if (may_order && muster_world_check_orders(live_world_state(world), &request->orders, &error)) return true;
    step_request_locate_error(request, &error);
    return may_order ? reply_refusal(reply, &error) : viewpoint_forbid(reply, &error);
}

/* Everything that could refuse the step is checked now, so that a bad vote does not count and cannot spoil a round. */
static bool check(Step *step, Reply *reply, const LiveWorld *world) {
    StepRequest *request = &step->request;
    int32_t turn_ticks = live_world_scenario(world)->turn_ticks;
    if (turn_ticks != MUSTER_UNSET) {
        request->span.ticks = turn_ticks;
        request->span.until_outcome = muster_world_summary(live_world_state(world)).outcome.tick == 0;
    }
    ApiViewpoint seat = api_viewpoint_without_fog(live_world_state(world), request->seat);
    return viewpoint_check_seat(world, request->seat, reply) && check_orders(request, reply, world) &&
           (!request->wants_observation || viewpoint_check_observation(&seat, &request->observation, reply)) &&
           step_check(step, reply, world);
}

static const Vote *find_first_try(const Barrier *barrier, const RouteCall *call) {
    for (int32_t seat = 0; call->request_id[0] && seat < MUSTER_MAX_SEATS; seat++) {
        const Vote *vote = barrier->votes[seat];
        if (vote && strcmp(vote->call->request_id, call->request_id) == 0) return vote;
    }
    return NULL;
}

static int32_t seat_of(const Vote *vote, const LiveWorld *world) {
    return muster_find_seat(live_world_scenario(world), vote->step.request.seat);
}

static void await_again(Barrier *barrier, int32_t seat) {
    barrier->late_seats &= ~(UINT32_C(1) << seat);
}

static void cast(Vote *vote, const LiveWorld *world) {
    const StepRequest *request = &vote->step.request;
    Barrier *barrier = vote->barrier;
    int32_t seat = seat_of(vote, world);
    turn_clock_note_vote(barrier, world, seat);
    vote->step.has_stale_orders = barrier->late_seats >> seat & 1 && request->span.expected_tick == MUSTER_UNSET &&
                                  (request->has_orders || request->powers.given);
    if (barrier->votes[seat]) reject(barrier->votes[seat], STATUS_ABORTED, "a later vote of this seat replaced it");
    await_again(barrier, seat);
    vote->slot = &barrier->votes[seat];
    *vote->slot = vote;
    vote->state = VOTE_CAST;
    vote->call->job.request_id[0] = '\0'; /* The round writes this vote's receipt. */
}

/* A retry waits for the receipt of its first attempt. */
static void try_to_cast(Vote *vote, const LiveWorld *world) {
    Job *job = &vote->call->job;
    const Vote *first_try = find_first_try(vote->barrier, vote->call);
    if (first_try && first_try->call->job.fingerprint != job->fingerprint) {
        reply_request_id_reused(&job->reply);
        vote_release(vote);
    } else if (first_try || vote->barrier->has_round || live_world_is_advancing(world)) {
        job->retry_nanoseconds = clock_now_nanoseconds() + RETRY_NANOSECONDS;
    } else if (check(&vote->step, &job->reply, world)) {
        cast(vote, world);
    } else {
        /* A late seat could never name the right tick while the others go on without it, so it is waited for again. */
        if (job->reply.status == STATUS_ABORTED) await_again(vote->barrier, seat_of(vote, world));
        vote_release(vote);
    }
}

static JobProgress run(Job *job, LiveWorld *world) {
    Vote *vote = call_of(job)->work;
    Barriers *barriers = &vote->call->service->barriers;
    if (job->progress) {
        job->request_id[0] = '\0';
        return JOB_DONE;
    }
    if (!vote->barrier) vote->barrier = barriers_hold(barriers, world);
    Barrier *barrier = vote->barrier;
    if (!barrier) {
        reply_no_memory(&job->reply);
        return JOB_DONE;
    }
    drop_stale_votes(barrier, world);
    if (vote->state == VOTE_NEW) check_token(vote, world);
    if (vote->state == VOTE_NEW) try_to_cast(vote, world);
    int64_t deadline = turn_clock_deadline(barrier, world);
    if (vote->state == VOTE_CAST && clock_now_nanoseconds() >= deadline && !round_start(barriers, barrier, world))
        reject_all(barrier, STATUS_UNAVAILABLE, "the server is out of memory; try again later");
    if (vote->state == VOTE_CAST) job->retry_nanoseconds = deadline;
    if (vote->state == VOTE_IN_ROUND) job->retry_nanoseconds = NEVER;
    return vote->state == VOTE_ANSWERED ? JOB_DONE : JOB_AGAIN;
}

static void finish(Job *job) {
    RouteCall *call = call_of(job);
    Vote *vote = call->work;
    vote_release(vote);
    if (vote->barrier) barriers_release(&call->service->barriers, vote->barrier);
    if (job->progress && job->reply.status == STATUS_OK) {
        round_fetch_reply(vote);
    } else {
        call_finish(call);
    }
}

void vote_start(RouteCall *call) {
    static const JobType type = {JOB_READS, .may_run_inline = true, .run = run};
    ((Vote *)call->work)->call = call;
    call->job.type = &type;
    call->job.finish = finish;
    memcpy(call->job.request_id, call->request_id, sizeof call->request_id);
    live_world_post(call->world, &call->job);
}
