/* A round runs one step for all the seats that voted.
 *
 * A world keeps only its latest step's reply, so the round's own receipt holds all the seats' replies: for each seat, a
 * line with its requestId and a line with its reply. A vote's receipt names the round, and holds its
 * progress. When a restart, a failover or a failed tick cuts the round short, it has no receipt, and the vote's retry
 * finishes it as a plain step would. */
#include "service/routes/step/vote.h"

#include "service/routes/step/step_reply.h"
#include "service/routes/step/turn_clock.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Job job;
    Job closing_job; /* This job records that the round was stopped on purpose. */
    LiveWorld *world;
    Barriers *barriers;
    Barrier *barrier;
    Moment at;
    MusterCommand lateness;
    Step span; /* This step only says where the round stops. */
    /* The votes, sorted by their seats' names. A vote that has ended early leaves a NULL. */
    Vote *votes[MUSTER_MAX_SEATS];
    int32_t vote_count;
} Round;

/* From here on a seat's step is the round's: it ends where the round does, whatever the seat asked for. */
static void join_round(const Round *round, Vote *vote, LiveWorld *world) {
    Step *step = &vote->step;
    step->last_tick = round->span.last_tick;
    step->request.span.until_outcome = round->span.request.span.until_outcome;
    step->late_seats = json_deep_copy(round->span.late_seats); /* Each seat's reply is freed on its own thread. */
    if (!vote->call->request_id[0]) return;
    Job receipt = {.fingerprint = vote->call->job.fingerprint};
    memcpy(receipt.request_id, vote->call->request_id, sizeof receipt.request_id);
    live_world_save_progress(world, &receipt,
                             api_json_set(step_describe_progress(step), "round", json_string(round->job.request_id)));
}

static bool begin(Round *round, LiveWorld *world) {
    Reply *reply = &round->job.reply;
    round->span.has_begun = true;
    if (live_world_now(world).epoch != round->at.epoch || live_world_now(world).tick != round->at.tick ||
        live_world_record(world)->running)
        return reply_fail(reply, STATUS_ABORTED, "", "the world was reset, stepped or run; read it, and vote again");
    MusterError error;
    if (round->lateness.lateness.count > 0 && !live_world_apply(world, &round->lateness, NULL, &error))
        return reply_refusal(reply, &error);
    for (int32_t i = 0; i < round->vote_count; i++) {
        Vote *vote = round->votes[i];
        if (!vote) continue;
        if (!step_give_commands(&vote->step, reply, world)) {
            /* Only a lack of memory can fail here, and the earlier seats' orders must be undone too. */
            live_world_abort(world);
            return false;
        }
        join_round(round, vote, world);
    }
    return true;
}

static void answer(Round *round, Vote *vote, LiveWorld *world) {
    const RouteCall *call = vote->call;
    Reply *reply = &vote->call->job.reply;
    step_answer(&vote->step, reply, world);
    if (!call->request_id[0] || reply->status != STATUS_OK) return;
    round->job.reply.body.charge.priority = API_PRIORITY_ESSENTIAL;
    api_buffer_printf(&round->job.reply.body, "%s\n", call->request_id);
    api_buffer_append(&round->job.reply.body, reply->body.bytes, reply->body.size);
    api_buffer_append_text(&round->job.reply.body, "\n");
}

static JobProgress run(Job *job, LiveWorld *world) {
    Round *round = CONTAINER_OF(job, Round, job);
    if (!round->span.has_begun && !begin(round, world)) return JOB_DONE;
    for (int32_t first_tick = live_world_now(world).tick; !step_is_over(&round->span, world);) {
        if (live_world_now(world).tick > first_tick && live_world_should_yield(world)) return JOB_AGAIN;
        MusterError error;
        const MusterEvents *events = live_world_tick(world, &error);
        if (!events) {
            reply_refusal(&job->reply, &error);
            return JOB_DONE;
        }
        for (int32_t i = 0; i < round->vote_count; i++) {
            if (round->votes[i]) step_collect(&round->votes[i]->step, world, events);
        }
    }
    for (int32_t i = 0; i < round->vote_count; i++) {
        if (round->votes[i]) answer(round, round->votes[i], world);
    }
    if (job->reply.body.size == 0) job->request_id[0] = '\0';
    return JOB_DONE;
}

static void copy_failure(Reply *reply, const Reply *failure) {
    reply_free(reply);
    *reply = (Reply){.status = failure->status};
    api_buffer_append(&reply->body, failure->body.bytes, failure->body.size);
}

static void end(Round *round) {
    Job *job = &round->job;
    for (int32_t i = 0; i < round->vote_count; i++) {
        Vote *vote = round->votes[i];
        if (!vote) continue;
        if (job->reply.status != STATUS_OK) copy_failure(&vote->call->job.reply, &job->reply);
        vote_release(vote);
    }
    round->barrier->has_round = false;
    barriers_release(round->barriers, round->barrier);
    muster_command_free(&round->lateness);
    step_free(&round->span);
    reply_free(&job->reply);
    free(round);
}

static JobProgress close_round(Job *job, LiveWorld *world) {
    live_world_save_progress(world, &CONTAINER_OF(job, Round, closing_job)->job, json_object());
    return JOB_DONE;
}

static void finish_closing(Job *job) {
    reply_free(&job->reply);
    end(CONTAINER_OF(job, Round, closing_job));
}

/* A round that was stopped by a pause stays stopped, or one seat's retry could undo what the world's owner did. */
static void finish(Job *job) {
    static const JobType type = {JOB_CHANGES, .run = close_round};
    Round *round = CONTAINER_OF(job, Round, job);
    if (job->reply.status == STATUS_ABORTED && job->request_id[0]) {
        round->closing_job = (Job){.type = &type, .finish = finish_closing};
        live_world_post(round->world, &round->closing_job);
    } else {
        end(round);
    }
}

static void admit(Round *round, Vote *vote) {
    *vote->slot = NULL;
    vote->slot = &round->votes[round->vote_count++];
    *vote->slot = vote;
    vote->state = VOTE_IN_ROUND;
    if (vote->step.last_tick < round->span.last_tick) round->span.last_tick = vote->step.last_tick;
    round->span.request.span.until_outcome |= vote->step.request.span.until_outcome;
    if (!vote->call->request_id[0] || round->job.request_id[0]) return;
    uint8_t name[16];
    randombytes_buf(name, sizeof name);
    sodium_bin2hex(round->job.request_id, sizeof round->job.request_id, name, sizeof name);
}

static int compare_seats(const void *left, const void *right) {
    return strcmp((*(const MusterSeat *const *)left)->name, (*(const MusterSeat *const *)right)->name);
}

static void collect_votes(Round *round, const MusterScenario *scenario) {
    const MusterSeat *by_name[MUSTER_MAX_SEATS];
    for (int32_t i = 0; i < scenario->seats.count; i++) by_name[i] = &scenario->seats.items[i];
    qsort((void *)by_name, (size_t)scenario->seats.count, sizeof(MusterSeat *), compare_seats);
    for (int32_t i = 0; i < scenario->seats.count; i++) {
        ptrdiff_t seat = by_name[i] - scenario->seats.items;
        if (round->barrier->votes[seat]) {
            admit(round, round->barrier->votes[seat]);
        } else {
            round->barrier->late_seats |= UINT32_C(1) << seat;
            round->span.late_seats = api_json_append(round->span.late_seats, json_string(by_name[i]->name));
        }
    }
}

bool round_start(Barriers *barriers, Barrier *barrier, LiveWorld *world) {
    static const JobType type = {STEP_JOB(run)};
    Round *round = malloc(sizeof *round);
    MusterCommand lateness;
    if (!turn_clock_judge(barrier, world, &lateness) || !round) {
        muster_command_free(&lateness);
        free(round);
        return false;
    }
    *round = (Round){{.type = &type, .finish = finish},
                     .world = world,
                     barriers,
                     barriers_hold(barriers, world),
                     live_world_now(world),
                     lateness,
                     .span = {.last_tick = MUSTER_LAST_TICK, .late_seats = json_array()}};
    barrier->has_round = true;
    collect_votes(round, live_world_scenario(world));
    live_world_post(world, &round->job);
    return true;
}

/* This job runs only when the round has left no replies to answer it. */
static JobProgress find_no_replies(Job *job, LiveWorld *world) {
    if (job->progress) {
        reply_fail(&job->reply, STATUS_ABORTED, "requestId",
                   "names a step whose orders were given, but which was cut short by a pause or reset; the world is at "
                   "tick %d",
                   live_world_now(world).tick);
    }
    CONTAINER_OF(job, Vote, fetch_job)->is_round_cut_short = !job->progress;
    job->request_id[0] = '\0'; /* Or this job would leave an empty receipt in the round's name. */
    return JOB_DONE;
}

static JobProgress run_rest(Job *job, LiveWorld *world) {
    return step_run(&((Vote *)call_of(job)->work)->step, job, world);
}

/* The first seat to retry runs the remaining ticks, and the others find them run. None of them writes a receipt, which
 * would displace the reply of another, so a further retry comes the same way. */
static void finish_cut_round(RouteCall *call) {
    static const JobType type = {STEP_JOB(run_rest)};
    call->request_id[0] = '\0';
    call_run(call, &type);
}

static bool copy_own_reply(RouteCall *call, const ApiBuffer *replies) {
    const char *end = replies->bytes + replies->size;
    for (const char *id = replies->bytes, *reply, *reply_end; id < end; id = reply_end + 1) {
        reply = memchr(id, '\n', (size_t)(end - id));
        reply_end = reply ? memchr(reply + 1, '\n', (size_t)(end - reply - 1)) : NULL;
        if (!reply_end) break;
        if (strncmp(id, call->request_id, (size_t)(reply - id)) != 0) continue;
        api_buffer_append(call_body_after_change(call), reply + 1, (size_t)(reply_end - reply - 1));
        return true;
    }
    return false;
}

static void finish_fetch(Job *job) {
    const Vote *vote = CONTAINER_OF(job, Vote, fetch_job);
    RouteCall *call = vote->call;
    if (vote->is_round_cut_short && job->reply.status == STATUS_OK) {
        finish_cut_round(call);
        return;
    }
    if (job->reply.status != STATUS_OK) {
        copy_failure(&call->job.reply, &job->reply);
    } else if (!copy_own_reply(call, &job->reply.body)) {
        reply_fail(&call->job.reply, STATUS_ABORTED, "requestId",
                   "names a step that was applied, but its reply was lost; read the world instead");
    }
    reply_free(&job->reply);
    blob_release(job->progress);
    call_finish(call);
}

void round_fetch_reply(Vote *vote) {
    static const JobType type = {JOB_READS, .run = find_no_replies};
    const Blob *progress = vote->call->job.progress;
    json_t *json = json_loadb((const char *)progress->bytes, progress->size, 0, NULL);
    const char *round_id = json_string_value(json_object_get(json, "round"));
    vote->fetch_job = (Job){.type = &type, .finish = finish_fetch};
    snprintf(vote->fetch_job.request_id, sizeof vote->fetch_job.request_id, "%s", round_id ? round_id : "");
    json_decref(json);
    live_world_post(vote->call->world, &vote->fetch_job);
}
