/* Runs each follower's loop. An outbound call fetches a snapshot or a page of the journal, a task decodes it, and a job
 * applies it to the world. After a failure the follower waits, rereads its stored cursor and asks again. */
#include "service/follow/follower.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/runner/playback.h"
#include "service/telemetry/log.h"

#include <stdlib.h>

#define FIRST_RETRY_NANOSECONDS (50 * MILLISECOND)
#define LONGEST_RETRY_NANOSECONDS (2 * SECOND)

/* A follower needs no lock, because only one of its job, its call and its tasks is active at a time. */
typedef struct {
    Followers *followers;
    Ring link;
    LiveWorld *world;
    Leader leader;
    FollowState state;
    int32_t lag_ticks;
    int64_t retry_nanoseconds;
    Job job;
    OutboundCall call;
    Task decode_task, retry_task;

    MusterWorld *snapshot;
    JournalPage page;
    Playback playback;
    int64_t page_sequence; /* The leader's command sequence before this page's commands. */
} Follower;

static void post(Follower *follower, const JobType *type);

static void show(Follower *follower, FollowState state, const char *last_error) {
    if (last_error && state != follower->state)
        log_line(LOG_WARNING, "follower %s: %s", live_world_id(follower->world), last_error);
    follower->state = state;
    leader_show(&follower->leader, follower->world, state, follower->lag_ticks, last_error);
}

static void clear_answer(Follower *follower) {
    muster_world_destroy(follower->snapshot);
    follower->snapshot = NULL;
    api_replay_free(&follower->page.replay);
}

static void end(Follower *follower) {
    pthread_mutex_lock(&follower->followers->lock);
    ring_remove(&follower->link);
    pthread_mutex_unlock(&follower->followers->lock);
    LiveWorld *world = follower->world;
    free(follower);
    live_world_release(world);
}

static void retry_later(Follower *follower) {
    Worlds *worlds = follower->followers->worlds;
    follower->retry_nanoseconds =
        min_int64(follower->retry_nanoseconds * 2 + FIRST_RETRY_NANOSECONDS, LONGEST_RETRY_NANOSECONDS);
    int64_t due = clock_now_nanoseconds() + follower->retry_nanoseconds;
    pthread_mutex_t *lock = &follower->followers->lock;
    pthread_mutex_lock(lock);
    scheduler_post_at(worlds->scheduler, &follower->retry_task, atomic_load(&worlds->is_stopping) ? 0 : due);
    pthread_mutex_unlock(lock);
}

static void on_answer(OutboundCall *call) {
    Follower *follower = CONTAINER_OF(call, Follower, call);
    scheduler_post(follower->followers->worlds->scheduler, &follower->decode_task);
}

static void ask(Follower *follower) {
    follower->call = (OutboundCall){.done = on_answer, .max_body_bytes = follower->followers->max_reply_bytes};
    leader_ask(&follower->leader, follower->followers->outbound, follower->state == FOLLOW_FOLLOWING, &follower->call);
}

/* After any error the cursor is read again from the world's record, which says how far the copy has really come. */
static JobProgress reload_cursor(Job *job, LiveWorld *world) {
    Follower *follower = CONTAINER_OF(job, Follower, job);
    if (!leader_load(&follower->leader, world)) reply_no_memory(&job->reply);
    if (follower->state == FOLLOW_CONNECTING) show(follower, FOLLOW_CONNECTING, NULL);
    return JOB_DONE;
}

static JobProgress take_snapshot(Job *job, LiveWorld *world) {
    Follower *follower = CONTAINER_OF(job, Follower, job);
    MusterWorld *state = follower->snapshot;
    follower->snapshot = NULL;
    MusterError error;
    if (!live_world_restore(world, state, &error)) {
        reply_refusal(&job->reply, &error);
        return JOB_DONE;
    }
    follower->leader.cursor = follower->page.cursor;
    follower->leader.resyncs++;
    follower->lag_ticks = 0;
    if (!leader_store(&follower->leader, world)) live_world_abort(world);
    return JOB_DONE;
}

static JobProgress take_page(Job *job, LiveWorld *world) {
    Follower *follower = CONTAINER_OF(job, Follower, job);
    Playback *playback = &follower->playback;
    JournalCursor *cursor = &follower->leader.cursor, before = *cursor;
    PlaybackProgress progress = playback_run(playback, world);
    cursor->at =
        (Moment){cursor->at.epoch, live_world_now(world).tick, follower->page_sequence + playback->next_command};
    follower->lag_ticks = follower->page.world_tick - live_world_now(world).tick;
    if (playback->has_mismatch) cursor->key = 0;
    bool has_moved = cursor->key != before.key || moment_compare(cursor->at, before.at) != 0;
    if (has_moved && !leader_store(&follower->leader, world)) live_world_abort(world);
    if (progress == PLAYBACK_FAILED) reply_refusal(&job->reply, &playback->error);
    return progress == PLAYBACK_AGAIN ? JOB_AGAIN : JOB_DONE;
}

static const JobType reload_type = {JOB_READS, .run = reload_cursor};
static const JobType snapshot_type = {JOB_REPLACES, .run = take_snapshot};
static const JobType page_type = {JOB_ADVANCES, .run = take_page};

static void on_job_finished(Job *job) {
    Follower *follower = CONTAINER_OF(job, Follower, job);
    Status status = job->reply.status;
    MusterError error;
    if (status != STATUS_OK) reply_to_error(&job->reply.body, &error);
    reply_free(&job->reply);
    clear_answer(follower);
    if (status == STATUS_NOT_FOUND || atomic_load(&follower->followers->worlds->is_stopping) ||
        live_world_lease(follower->world).is_evicted) {
        end(follower);
    } else if (status != STATUS_OK) {
        show(follower, follower->leader.cursor.key ? FOLLOW_DISCONNECTED : FOLLOW_RESYNCING, error.message);
        retry_later(follower);
    } else {
        if (job->type != &reload_type) show(follower, FOLLOW_FOLLOWING, NULL);
        if (job->type == &page_type) follower->retry_nanoseconds = 0;
        ask(follower);
    }
}

static void post(Follower *follower, const JobType *type) {
    follower->job = (Job){.type = type, .finish = on_job_finished};
    live_world_post(follower->world, &follower->job);
}

static void retry(Task *task) {
    post(CONTAINER_OF(task, Follower, retry_task), &reload_type);
}

static const JobType *read_answer(Follower *follower, MusterError *error) {
    JournalPage *page = &follower->page;
    if (!follower->leader.cursor.key) {
        follower->snapshot = leader_read_snapshot(&follower->call, follower->followers->worlds, &page->cursor, error);
        return follower->snapshot ? &snapshot_type : NULL;
    }
    if (!leader_read_page(&follower->call, page, error)) return NULL;
    follower->playback = (Playback){&page->replay, .checks_hashes = true, .leaves_out_local_fx = true};
    follower->page_sequence = follower->leader.cursor.at.sequence;
    return &page_type;
}

static void decode_answer(Task *task) {
    Follower *follower = CONTAINER_OF(task, Follower, decode_task);
    MusterError error;
    const JobType *type = read_answer(follower, &error);
    api_buffer_free(&follower->call.body);
    if (type) {
        post(follower, type);
    } else if (follower->call.status == status_http_code(STATUS_ABORTED) && follower->leader.cursor.key) {
        follower->leader.cursor.key = 0;
        show(follower, FOLLOW_RESYNCING, NULL);
        ask(follower);
    } else {
        if (!atomic_load(&follower->followers->worlds->is_stopping)) show(follower, FOLLOW_DISCONNECTED, error.message);
        retry_later(follower);
    }
}

bool followers_add(Followers *followers, LiveWorld *world) {
    Follower *follower = malloc(sizeof *follower);
    if (!follower) return false;
    *follower = (Follower){followers, .world = live_world_hold(world), .decode_task.run = decode_answer,
                           .retry_task.run = retry};
    pthread_mutex_lock(&followers->lock);
    ring_append(&followers->all, &follower->link);
    pthread_mutex_unlock(&followers->lock);
    post(follower, &reload_type);
    return true;
}

bool followers_start(Followers *followers, Worlds *worlds, OutboundRule rule, size_t max_reply_bytes,
                     MusterError *error) {
    *followers = (Followers){worlds, outbound_start(rule, error), max_reply_bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
    ring_init(&followers->all);
    return followers->outbound;
}

void followers_stop(Followers *followers) {
    if (!followers->outbound) return;
    outbound_stop(followers->outbound);
    pthread_mutex_lock(&followers->lock);
    for (Ring *link = followers->all.next; link != &followers->all; link = link->next) {
        scheduler_run_now(followers->worlds->scheduler, &CONTAINER_OF(link, Follower, link)->retry_task);
    }
    pthread_mutex_unlock(&followers->lock);
}

void followers_free(Followers *followers) {
    if (followers->outbound) outbound_free(followers->outbound);
}
