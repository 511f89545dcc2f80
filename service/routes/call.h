/* A RouteCall is one request on its way through a route. It is on one thread at a time, and must not be touched once it
 * is finished. */
#pragma once

#include "service/collections/container_of.h"
#include "service/protocol/fields.h"
#include "service/routes/routes.h"

#define WORLD_PATH "/v1/worlds/{id}"
#define BINARY_MEDIA_TYPE "application/octet-stream"

typedef void CallStep(RouteCall *call);
typedef struct Forwarding Forwarding;

struct RouteCall {
    Job job; /* The job that the call posts to its world. Its reply is the call's reply. */
    Service *service;
    const Route *route;
    Exchange *exchange;
    char world_id[WORLD_ID_SIZE];
    int64_t item_id; /* The path's second parameter as a number, or MUSTER_NOBODY when it is not one. */
    char item_name[METADATA_NAME_SIZE]; /* The path's second parameter as text. */
    Caller caller;
    LiveWorld *world; /* A reference to the world in the path, once it is found. */

    json_t *query_json;
    void *query, *body;       /* The decoded query and body, as values of the route's schemas. */
    JsonSpan long_list;       /* See the route's `long_list_key`. */
    json_t *warnings;         /* An array of texts about the values that decoding adjusted. */
    ApiCharge decoded_charge; /* For the decoded values, and for what storing and answering them will take. */
    void *work;               /* The route's own scratch memory, of its `work_size`. */
    char request_id[REQUEST_ID_SIZE];

    char new_id[WORLD_ID_SIZE]; /* The id of the world that the call creates. */
    bool is_new_durable;
    bool must_create_here; /* The new world needs something that only this replica has, as a fork needs its parent. */

    Task task;
    CallStep *next_step;

    /* The remaining members are used only in a cluster. */
    Forwarding *forwarding;
    const char *item_kind; /* What `item_id` names, while its owner is looked up. */
    /* Closes a stream when its world is evicted. `on_eviction` is NULL until the listener is added. */
    EvictionListener eviction_listener;
    /* A world token that could not be checked yet, because its world was not here when the headers came. */
    json_t *unverified_token;
};

static inline RouteCall *call_of(Job *job) {
    return CONTAINER_OF(job, RouteCall, job);
}

/* Each function from here to call_create_world_then hands the call on, so the caller must not touch it afterwards.
 * call_finish sends the reply. */

void call_finish(RouteCall *call);
/* Runs a job on the call's world, at most once for its requestId, and then finishes the call. */
void call_run(RouteCall *call, const JobType *type);
/* Runs a job on the call's world. If the job succeeds and leaves no body, `then` follows, and must not block. */
void call_run_then(RouteCall *call, const JobType *type, CallStep *then);
/* Does as call_run, but after a success `then` follows, with the job's reply still in place. */
void call_run_once_then(RouteCall *call, const JobType *type, CallStep *then);
/* Answers with a page of the world's metadata of one kind. The call's query must be a PageQuery. */
void call_list_metadata(RouteCall *call, const char *key, MetadataKind kind,
                        json_t *(*view)(RouteCall *call, const MetadataEntry *entry));
/* Runs the call's next step on a thread of this scheduler. */
void call_later(RouteCall *call, Scheduler *scheduler, CallStep *step);
/* Has a job of kind JOB_CREATES fill a new world, and then finishes the call. When `id` is NULL, one is generated. */
void call_create_world(RouteCall *call, const char *id, bool durable, const JobType *type);
/* Does the same, but after a success `then` follows. */
void call_create_world_then(RouteCall *call, const char *id, bool durable, const JobType *type, CallStep *then);

/* Returns the reply's body, for a call that has changed something. It is not refused memory, since an error would tell
 * the client that nothing was done. */
ApiBuffer *call_body_after_change(RouteCall *call);

/* The next three functions fill in the reply and return JOB_DONE, so that a job can end with one of them. */

/* Answers with `json`, and releases it. */
JobProgress call_answer(RouteCall *call, json_t *json);
/* Answers with the API's World and the call's warnings. */
JobProgress call_answer_world(RouteCall *call, LiveWorld *world);
JobProgress call_refuse(RouteCall *call, const MusterError *error);

/* Returns false, with the reason in the reply, when the world is a read-only follower. */
bool call_check_writable(RouteCall *call, const LiveWorld *world);

/* Checks the value of a schema whose first field is an optional world id. */
bool check_optional_id(const void *value, MusterError *error);

#define FIELD_ID(Type) FIELD_TEXT(Type, id, "id", WORLD_ID_SIZE - 1), .help = "Of the new world; by default generated."
#define FIELD_EPOCH(Type) FIELD_OPTIONAL_INT(Type, epoch, "epoch", 1, INT32_MAX), .help = "By default the current one."
#define FIELD_TICK(Type, member, key) FIELD_OPTIONAL_INT(Type, member, key, 0, MUSTER_LAST_TICK)
#define FIELD_RULES(Type) FIELD_OPTIONAL_INT(Type, rules, "rules", MUSTER_FIRST_RULES_VERSION, MUSTER_RULES_VERSION)
#define FIELD_SEED(Type) FIELD_OPTIONAL_SEED(Type, seed, "seed"), .help = "By default unchanged."

extern const ApiShape served_world_shape;
