/* Moves a call between the HTTP thread, the schedulers and its world's turn, and sends its reply at the end. */
#include "service/routes/call.h"

#include "service/routes/forwarding.h"
#include "service/routes/list_page.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

void call_finish(RouteCall *call) {
    if (call->job.is_misplaced && call->service->cluster) {
        call_redirect_if_moved(call);
    } else {
        exchange_reply(call->exchange, &call->job.reply);
    }
}

static void finish_job(Job *job) {
    call_finish(call_of(job));
}

static Job *last_job(RouteCall *call, const JobType *type) {
    call->job.type = type;
    call->job.finish = finish_job;
    memcpy(call->job.request_id, call->request_id, sizeof call->request_id);
    return &call->job;
}

void call_run(RouteCall *call, const JobType *type) {
    live_world_post(call->world, last_job(call, type));
}

static void run_next_step(Task *task) {
    RouteCall *call = CONTAINER_OF(task, RouteCall, task);
    call->next_step(call);
}

void call_later(RouteCall *call, Scheduler *scheduler, CallStep *step) {
    call->next_step = step;
    call->task.run = run_next_step;
    scheduler_post(scheduler, &call->task);
}

static void go_on(Job *job) {
    RouteCall *call = call_of(job);
    if (job->reply.status == STATUS_OK && job->reply.body.size == 0 && !job->reply.body.failed) {
        call->next_step(call);
    } else {
        call_finish(call);
    }
}

void call_run_then(RouteCall *call, const JobType *type, CallStep *then) {
    call->job.type = type;
    call->job.finish = go_on;
    call->next_step = then;
    live_world_post(call->world, &call->job);
}

static void go_on_after_success(Job *job) {
    RouteCall *call = call_of(job);
    (job->reply.status == STATUS_OK ? call->next_step : call_finish)(call);
}

void call_run_once_then(RouteCall *call, const JobType *type, CallStep *then) {
    last_job(call, type)->finish = go_on_after_success;
    call->next_step = then;
    live_world_post(call->world, &call->job);
}

void call_list_metadata(RouteCall *call, const char *key, MetadataKind kind,
                        json_t *(*view)(RouteCall *call, const MetadataEntry *entry)) {
    const char *after;
    if (list_page_start_name(call->query, &after, &call->job.reply)) {
        ListPage page = list_page_begin(&call->job.reply, key, call->query);
        MetadataEntry entry = {.kind = kind};
        char last[METADATA_NAME_SIZE];
        snprintf(entry.name, sizeof entry.name, "%s", after);
        while (metadata_next(live_world_committed_metadata(call->world), &entry) && page.room > 0) {
            list_page_add(&page, view(call, &entry));
            memcpy(last, entry.name, sizeof last);
        }
        list_page_end(&page, entry.value ? last : NULL);
        blob_release(entry.value);
    }
    call_finish(call);
}

/* With a requestId the id is derived from it, because a retry must come to the same world to find its receipt. */
static void generate_id(const RouteCall *call, char id[WORLD_ID_SIZE]) {
    uint64_t number = XXH3_64bits_withSeed(call->request_id, strlen(call->request_id),
                                           XXH3_64bits(call->world_id, strlen(call->world_id)));
    if (!call->request_id[0]) randombytes_buf(&number, sizeof number);
    snprintf(id, WORLD_ID_SIZE, "w-%016" PRIx64, number);
}

void call_create_world(RouteCall *call, const char *id, bool durable, const JobType *type) {
    call_create_world_then(call, id, durable, type, call_finish);
}

void call_create_world_then(RouteCall *call, const char *id, bool durable, const JobType *type, CallStep *then) {
    last_job(call, type)->finish = go_on_after_success;
    call->next_step = then;
    call->is_new_durable = durable;
    if (id) snprintf(call->new_id, sizeof call->new_id, "%s", id);
    if (!id) generate_id(call, call->new_id);
    if (call->service->cluster) {
        call_create_in_cluster(call);
    } else {
        worlds_create(&call->service->worlds, call->new_id, durable, &call->job);
    }
}

ApiBuffer *call_body_after_change(RouteCall *call) {
    call->job.reply.body.charge.priority = API_PRIORITY_ESSENTIAL;
    return &call->job.reply.body;
}

JobProgress call_answer(RouteCall *call, json_t *json) {
    if (strcmp(call->route->doc.method, "GET") != 0) call_body_after_change(call);
    reply_json(&call->job.reply, json);
    return JOB_DONE;
}

JobProgress call_answer_world(RouteCall *call, LiveWorld *world) {
    json_t *json = live_world_describe(world);
    if (json_array_size(call->warnings) > 0) json = api_json_set(json, "warnings", json_incref(call->warnings));
    return call_answer(call, json);
}

JobProgress call_refuse(RouteCall *call, const MusterError *error) {
    reply_refusal(&call->job.reply, error);
    return JOB_DONE;
}

bool call_check_writable(RouteCall *call, const LiveWorld *world) {
    return !live_world_record(world)->leader ||
           reply_fail(&call->job.reply, STATUS_FAILED_PRECONDITION, "",
                      "world %s is a read-only follower, but for local FX hosts; change its leader, or fork it",
                      live_world_id(world));
}

bool check_optional_id(const void *value, MusterError *error) {
    const char *id = *(char *const *)value;
    return !id || muster_is_valid_id(id) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "id",
                       "is not a valid id; use 1 to 63 of a-z, 0-9 and '-', and do not start with '-'");
}
