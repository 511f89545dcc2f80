/* Implements `worlds:follow`. It fetches a snapshot from a world on another server, creates a world from it, and starts
 * a follower. */
#include "service/routes/call.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *id, *url, *token;
} FollowBody;

static const MusterField fields[] = {
    {FIELD_ID(FollowBody)},
    {FIELD(FollowBody, url, "url", MUSTER_FIELD_TEXT), .max = LEADER_URL_BYTES,
     .help = "Of the leader, such as http://127.0.0.1:8080/v1/worlds/demo."},
    {FIELD_TEXT(FollowBody, token, "token", LEADER_TOKEN_BYTES),
     .help = "What the leader's server asks for. It is stored."},
};

static bool check_body(const void *value, MusterError *error) {
    const FollowBody *body = value;
    const char *path;
    if (!body->url || !outbound_parse_url(body->url, &(Authority){0}, &path) || strchr(path, '?') || strlen(path) < 2) {
        return muster_fail(
            error, MUSTER_INVALID_ARGUMENT, "url",
            "must be a world's http or https URL with no user or query, such as http://127.0.0.1:8080/v1/worlds/demo");
    }
    for (const char *letter = body->token; letter && *letter; letter++) {
        if (iscntrl((unsigned char)*letter))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "token", "must be one line");
    }
    return check_optional_id(value, error);
}

static const MusterSchema schema = {SCHEMA_OF("Follow", FollowBody, fields), .check = check_body};

typedef struct {
    RouteCall *call;
    Leader leader;
    OutboundCall first;
    MusterWorld *state;
} Following;

static void free_following(void *work) {
    Following *following = work;
    muster_world_destroy(following->state);
    api_buffer_free(&following->first.body);
}

static JobProgress run_creation(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    Following *following = call->work;
    MusterWorld *state = following->state;
    following->state = NULL;
    if (!state) {
        reply_fail(&job->reply, STATUS_ABORTED, "id", "was in use just now; try again");
        return JOB_DONE;
    }
    MusterError error;
    if (!live_world_restore(world, state, &error)) return call_refuse(call, &error);
    if (!live_world_take_settings(world) || !leader_store(&following->leader, world) ||
        !followers_add(&call->service->followers, world)) {
        return call_answer(call, NULL);
    }
    leader_show(&following->leader, world, FOLLOW_CONNECTING, 0, NULL);
    return call_answer_world(call, world);
}

static const JobType creation_type = {JOB_CREATES, .run = run_creation};

static Status status_of_failure(const OutboundCall *first) {
    if (first->is_denied) return STATUS_PERMISSION_DENIED;
    return first->status == 0 || first->status >= 500 ? STATUS_UNAVAILABLE : STATUS_FAILED_PRECONDITION;
}

static void take_first_snapshot(RouteCall *call) {
    Following *following = call->work;
    MusterError error;
    following->state =
        leader_read_snapshot(&following->first, &call->service->worlds, &following->leader.cursor, &error);
    api_buffer_free(&following->first.body);
    if (following->state) {
        call_create_world(call, ((const FollowBody *)call->body)->id, muster_world_scenario(following->state)->durable,
                          &creation_type);
        return;
    }
    reply_fail(&call->job.reply, status_of_failure(&following->first), "url", "%s%s%s", error.field,
               error.field[0] ? " " : "", error.message);
    call_finish(call);
}

static void on_first_answer(OutboundCall *first) {
    RouteCall *call = CONTAINER_OF(first, Following, first)->call;
    call_later(call, call->service->worlds.scheduler, take_first_snapshot);
}

static void follow(RouteCall *call) {
    const FollowBody *body = call->body;
    /* A retry, or a request for an id that is taken, is answered without asking the leader. */
    LiveWorld *taken = body->id ? worlds_find(&call->service->worlds, body->id) : NULL;
    live_world_release(taken);
    if (taken) {
        call_create_world(call, body->id, false, &creation_type);
        return;
    }
    Following *following = call->work;
    Followers *followers = &call->service->followers;
    size_t length = strlen(body->url);
    snprintf(following->leader.url, sizeof following->leader.url, "%.*s", (int)length - (body->url[length - 1] == '/'),
             body->url);
    snprintf(following->leader.token, sizeof following->leader.token, "%s", body->token ? body->token : "");
    following->call = call;
    following->first = (OutboundCall){.done = on_first_answer, .max_body_bytes = followers->max_reply_bytes};
    leader_ask(&following->leader, followers->outbound, false, &following->first);
}

static const Route follow_route = {
    {"POST", "/v1/worlds:follow", "followWorld", "Lockstep",
     "Makes a read-only lockstep copy of a world on another server",
     "It receives commands, not state; compares hashes; and resyncs and reconnects by itself. It may add local FX "
     "hosts.",
     .body = &schema, .reply = &served_world_shape, .takes_request_id = true},
    .work_size = sizeof(Following),
    .free_work = free_following,
    .handle = follow,
};

const RouteList follow_routes = {&follow_route, NULL};
