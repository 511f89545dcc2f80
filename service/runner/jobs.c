/* Decides which of a world's waiting jobs may run now, and runs them. A job that leaves uncommitted changes is set
 * aside until the commit, and any other finishes at once. */
#include "service/runner/turn.h"

static JobProgress do_nothing(Job *job, LiveWorld *world) {
    (void)job;
    (void)world;
    return JOB_DONE;
}

const JobType await_load_job = {.kind = JOB_READS, .run = do_nothing};

bool needs_state(const Job *job) {
    return !job->type->needs_no_state && job->type->kind != JOB_CREATES;
}

bool ends_world(const Job *job) {
    return job->type->needs_no_state && job->type->kind == JOB_REPLACES;
}

/* Returns false, with the job's reply filled in, when the world cannot run the job or a receipt has answered it. */
static bool admit(LiveWorld *world, Job *job) {
    if (world->lifecycle == WORLD_DELETED) {
        if (job->type->kind == JOB_CREATES) {
            return reply_fail(&job->reply, STATUS_ABORTED, "id", "was in use by another request just now; try again");
        }
        return reply_fail(&job->reply, STATUS_NOT_FOUND, "", "world %s has been deleted", world->id);
    }
    if (world->lifecycle == WORLD_STOPPED) return refuse_as_stopped(world, job);
    if (answer_from_receipt(world, job)) return false;
    if (job->type->kind == JOB_CREATES) return reply_id_taken(&job->reply, world->id);
    if (world->lifecycle == WORLD_READY || job->type->needs_no_state) return true;
    return live_world_check_health(world, &job->reply) && refuse_as_stopped(world, job);
}

/* Even a refusal waits for the commit, because it may rest on changes that are then undone. */
static void conclude(LiveWorld *world, Job *job) {
    if (job->reply.status == STATUS_OK) write_receipt(world, job);
    if (is_dirty(world)) {
        job_list_push(&world->commits.gathered_jobs, job);
    } else {
        job->finish(job);
    }
}

/* A client that is refused sends its request again, so a change whose reply lacks memory must not stay. */
static void undo_if_unanswerable(LiveWorld *world, const Job *job) {
    bool lacks_memory = job->reply.status == STATUS_EXHAUSTED || job->reply.body.failed;
    if (lacks_memory && !world->commits.gathering.failed) live_world_abort(world);
}

static void stop_advancing(LiveWorld *world) {
    Job *job = world->advancing;
    if (!job) return;
    world->advancing = NULL;
    if (atomic_load(&world->worlds->is_stopping)) {
        reply_shutting_down(&job->reply);
    } else {
        reply_fail(&job->reply, STATUS_ABORTED, "", "stopped at tick %d by a pause, reset, resync or deletion",
                   world->now.tick);
    }
    conclude(world, job);
}

static bool must_wait(const LiveWorld *world, const Job *job) {
    JobKind kind = job->type->kind;
    if (world->advancing && (kind == JOB_ADVANCES || kind == JOB_RESUMES)) return true;
    if (kind == JOB_REPLACES && world->commits.state != COMMIT_CLEAN) return true;
    if (world->lifecycle == WORLD_UNLOADED && needs_state(job) && !is_leaving(world)) return true;
    return is_request_under_way(world, job);
}

/* Later changes wait behind a job that replaces the state, or a steady flow of them would starve it. While there is no
 * state, a job that ends the world goes past it. */
static bool holds_up_changes(const LiveWorld *world, const Job *job) {
    return job->type->kind == JOB_REPLACES && (world->lifecycle != WORLD_UNLOADED || ends_world(job));
}

/* Runs or admits a job, and returns whether more jobs may follow it in this pass. */
static bool run_job(LiveWorld *world, Job *job) {
    JobKind kind = job->type->kind;
    if (!admit(world, job)) {
        job->finish(job);
        return true;
    }
    assert(kind != JOB_READS || is_committed(world));
    if (kind == JOB_ADVANCES) {
        assert(!world->advancing);
        world->advancing = job;
        return false;
    }
    if (kind == JOB_PAUSES || (kind == JOB_REPLACES && !job->type->spares_advancing)) stop_advancing(world);
    uint32_t change_count = world->commits.change_count;
    if (job->type->run(job, world) == JOB_AGAIN) {
        job->waits_at = world->now;
        job_list_push(&world->waiting, job);
    } else {
        if (kind != JOB_READS && world->commits.change_count != change_count) undo_if_unanswerable(world, job);
        conclude(world, job);
    }
    return kind != JOB_REPLACES;
}

/* Runs either the reads or the changes. Reads go first, while the state still equals what is stored. Each pass has a
 * time limit, so that the world keeps ticking under any load. */
static void run_pass(LiveWorld *world, bool wants_reads) {
    int64_t end = clock_now_nanoseconds() + 20 * MILLISECOND;
    JobList jobs = job_list_take(&world->waiting);
    bool goes_on = true;
    for (Job *job = job_list_pop(&jobs); job; job = job_list_pop(&jobs)) {
        bool is_read = job->type->kind == JOB_READS;
        if (goes_on && is_read == wants_reads && !must_wait(world, job)) {
            goes_on = run_job(world, job) && clock_now_nanoseconds() < end;
            continue;
        }
        if (!wants_reads && holds_up_changes(world, job)) goes_on = false;
        job_list_push(&world->waiting, job);
    }
}

void run_waiting_jobs(LiveWorld *world) {
    run_pass(world, true);
    run_pass(world, false);
}

void run_advancing_job(LiveWorld *world) {
    Job *job = world->advancing;
    if (world->lifecycle == WORLD_CREATING && atomic_load(&world->worlds->is_stopping)) {
        reply_shutting_down(&job->reply);
    } else if (claim_lease(world, job) && job->type->run(job, world) == JOB_AGAIN) {
        return;
    }
    world->advancing = NULL;
    if (world->lifecycle == WORLD_CREATING && job->reply.status != STATUS_OK) drop_state(world, WORLD_DELETED);
    conclude(world, job);
}

int64_t next_job_nanoseconds(const LiveWorld *world) {
    int64_t next = NEVER;
    for (const Job *job = world->waiting.first; job; job = job->next) {
        if (must_wait(world, job)) {
            /* All changes behind this job wait too, until the write under way returns. */
            if (holds_up_changes(world, job)) break;
            continue;
        }
        bool has_seen_this = world->lifecycle == WORLD_READY && moment_compare(job->waits_at, world->now) == 0;
        next = min_int64(next, has_seen_this ? job->retry_nanoseconds : 0);
    }
    return next;
}
