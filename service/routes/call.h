/* One request on its way through a route. It is on one thread at a time, and must not be touched once finished. */
#pragma once

#include "service/protocol/fields.h"
#include "service/routes/routes.h"

#define WORLD_PATH "/v1/worlds/{id}"

typedef void CallStep(Call *call);
typedef struct Detour Detour;

struct Call {
    Job job; /* Its reply is the call's. */
    Service *service;
    const Route *route;
    Exchange *exchange;
    char world_id[WORLD_ID_SIZE];
    int64_t item_id;                 /* The path's other parameter; MUSTER_NOBODY when that is no id. */
    char item_name[ENTRY_NAME_SIZE]; /* The same as a text. */
    Caller caller;
    LiveWorld *world;

    json_t *query_json;
    void *query, *body; /* Values of the route's schemas. */
    json_t *warnings;
    void *work;
    char request_id[REQUEST_ID_SIZE];

    char new_id[WORLD_ID_SIZE]; /* Of the world that it founds. */
    bool is_new_durable;

    Task task;
    CallStep *next_step;

    /* In a cluster. */
    Detour *detour;
    Attendant attendant;   /* Of a stream; `dismiss` is NULL until it attends. */
    json_t *doubted_token; /* Of a world that was not here when the headers came, so that it could not be checked. */
};

static inline Call *call_of(Job *job) {
    return CONTAINER_OF(job, Call, job);
}

/* Each hands the call on. */

void call_finish(Call *call);
/* Runs a job on the call's world, once for its requestId, and finishes. */
void call_run(Call *call, const JobType *type);
/* Runs a job on the call's world. If that succeeds with no body, `then` follows, and must not block. */
void call_run_then(Call *call, const JobType *type, CallStep *then);
/* As call_run, but after a success `then` follows, with the job's reply still in place. */
void call_run_once_then(Call *call, const JobType *type, CallStep *then);
/* Answers with a page of the world's entries. The call's query is a PageQuery. */
void call_list_entries(Call *call, const char *key, EntryKind kind, json_t *(*view)(Call *call, const Entry *entry));
void call_later(Call *call, Scheduler *scheduler, CallStep *step);
/* Has a job of kind JOB_FOUNDS make a new world, and finishes. `id` may be NULL. */
void call_found(Call *call, const char *id, bool durable, const JobType *type);
/* The same, but after a success `then` follows. */
void call_found_then(Call *call, const char *id, bool durable, const JobType *type, CallStep *then);

/* For the end of a job. */

/* Takes over `json`. */
JobProgress call_answer(Call *call, json_t *json);
/* With the call's warnings. */
JobProgress call_answer_world(Call *call, LiveWorld *world);
JobProgress call_refuse(Call *call, const MusterError *error);

/* False, with the reason in the reply, for a world that follows another. */
bool call_check_writable(Call *call, const LiveWorld *world);

/* For a schema whose first field is an optional world id. */
bool check_optional_id(const void *value, MusterError *error);

#define FIELD_ID(Type) FIELD_TEXT(Type, id, "id", WORLD_ID_SIZE - 1), .help = "Of the new world; by default generated."
#define FIELD_EPOCH(Type) FIELD_OPTIONAL_INT(Type, epoch, "epoch", 1, INT32_MAX), .help = "By default the current one."
#define FIELD_TICK(Type, member, key) FIELD_OPTIONAL_INT(Type, member, key, 0, MUSTER_LAST_TICK)
#define FIELD_RULES(Type) FIELD_OPTIONAL_INT(Type, rules, "rules", MUSTER_FIRST_RULES_VERSION, MUSTER_RULES_VERSION)
#define FIELD_SEED(Type)                                                                                               \
    FIELD(Type, seed, "seed", MUSTER_FIELD_LONG), .flags = MUSTER_FIELD_OPTIONAL, .min = -9007199254740991.0,          \
                                                  .max = 9007199254740991.0, .help = "By default unchanged."

extern const ApiShape served_world_shape;
