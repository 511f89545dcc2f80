/* Decodes one item of a batch and posts its step to the world. With autoReset, a second job resets a world whose battle
 * is decided. */
#include "service/routes/step/batch_item.h"

#include "api/codec/decode.h"
#include "api/events/shapes.h"
#include "api/support/names.h"
#include "api/views/shapes.h"
#include "service/routes/step/step_reply.h"

#include <string.h>

typedef struct {
    StepSpan span;
    int64_t reset_seed;
} ItemBody;

static const MusterField fields[] = {
    {FIELDS_OF(ItemBody, span, step_span_schema)},
    {FIELD_OPTIONAL_SEED(ItemBody, reset_seed, "resetSeed"),
     .help = "The seed, if autoReset starts the world again. By default its last seed plus 1."},
};
static const MusterSchema schema = {SCHEMA_OF("BatchItemFields", ItemBody, fields)};

static const ApiMember id_member[] = {{"id", API_TEXT, .help = "Of a world, which a batch may name once."}};
const ApiShape batch_item_shape = {"BatchItem", "A step of one world.", API_MEMBERS(id_member),
                                   .base = &step_extras_shape, .config = &schema};

static const ApiMember failure[] = {
    {"code", API_INTEGER, .help = "The HTTP status that it would have had alone."},
    {"status", API_TEXT, .help = "Such as NOT_FOUND."},
    {"message", API_TEXT, .help = "What went wrong, and the cure."},
    {API_ERROR_DETAILS_MEMBER},
};
static const ApiShape failure_shape = {"BatchFailure", "Why it was refused.", API_MEMBERS(failure)};

static const ApiMember reset_reply[] = {
    {"world", API_SHAPE, API_OPTIONAL, .shape = &served_world_shape},
    {"observation", API_SHAPE, API_OPTIONAL, .shape = &api_observation_shape},
    {"error", API_SHAPE, API_OPTIONAL, .shape = &failure_shape, .help = "In place of the others."},
};
static const ApiShape reset_reply_shape = {"AutoReset", "The world after its reset.", API_MEMBERS(reset_reply)};

static const ApiMember reply[] = {
    {"results", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_order_result_shape, .help = "As in a step's reply."},
    {"powers", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &power_result_shape, .help = "The same."},
    {"events", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_event_shape, .help = "The same."},
    {"nextEventId", API_TEXT, API_OPTIONAL, .help = "The same."},
    {"reset", API_SHAPE, API_OPTIONAL, .shape = &reset_reply_shape,
     .help = "With autoReset, when the step ended with an outcome."},
};
const ApiShape batch_item_reply_shape = {"BatchItemReply", "A step's reply, or an error.", API_MEMBERS(reply),
                                         .base = &reset_reply_shape};

/* The reset needs no receipt: once the epoch is over, whether through an earlier attempt or another request, nothing is
 * left to do. */
static JobProgress reset(Job *job, LiveWorld *world) {
    BatchItem *item = CONTAINER_OF(job, BatchItem, reset_job);
    MusterScenario scenario = *live_world_scenario(world);
    int64_t next_seed = scenario.seed < HIGHEST_SEED ? scenario.seed + 1 : 0;
    scenario.seed = item->reset_seed != MUSTER_UNSET ? item->reset_seed : next_seed;
    MusterError error;
    if (live_world_now(world).epoch == item->decided_epoch && !live_world_begin(world, &scenario, &error)) {
        reply_refusal(&job->reply, &error);
        return JOB_DONE;
    }
    step_write_state(&job->reply.body, &item->step.request, world);
    api_buffer_append_text(&job->reply.body, "}");
    if (job->reply.body.failed) reply_no_memory(&job->reply);
    return JOB_DONE;
}

static void finish_reset(Job *job) {
    BatchItem *item = CONTAINER_OF(job, BatchItem, reset_job);
    ApiBuffer *out = &item->job.reply.body;
    out->size--; /* The reset's reply goes inside the closing brace of the step's. */
    out->charge.priority = API_PRIORITY_ESSENTIAL;
    api_buffer_append_text(out, ",\"reset\":");
    api_buffer_join(out, &job->reply.body);
    api_buffer_append_text(out, "}");
    item->finish(item);
}

static JobProgress run_step(Job *job, LiveWorld *world) {
    BatchItem *item = CONTAINER_OF(job, BatchItem, job);
    JobProgress progress = step_run(&item->step, job, world);
    if (progress == JOB_DONE && job->reply.status == STATUS_OK && item->resets_at_outcome &&
        muster_world_summary(live_world_state(world)).outcome.tick > 0) {
        item->decided_epoch = live_world_now(world).epoch;
    }
    return progress;
}

/* Reads the decided epoch from the step's reply. A retry needs this, because its step was answered from a receipt and
 * did not run. */
static int32_t decided_epoch_in(const ApiBuffer *step_reply) {
    size_t start = strlen("{\"world\":"); /* The world comes first, and what follows it may be very long. */
    json_t *world = json_loadb(step_reply->bytes + start, step_reply->size - start, JSON_DISABLE_EOF_CHECK, NULL);
    bool is_decided = json_is_object(json_object_get(world, "outcome"));
    int32_t epoch = is_decided ? (int32_t)json_integer_value(json_object_get(world, "epoch")) : 0;
    json_decref(world);
    return epoch;
}

static void finish_step(Job *job) {
    static const JobType type = {JOB_REPLACES, .run = reset};
    BatchItem *item = CONTAINER_OF(job, BatchItem, job);
    /* The receipt is stored by now, which leaves only the copy in the batch's reply. */
    api_charge_set(&item->step.reply_charge, item->step.reply_charge.bytes / item->step.reply_copies);
    bool may_reset = item->resets_at_outcome && job->reply.status == STATUS_OK && !job->reply.body.failed;
    if (may_reset && !item->step.has_begun) item->decided_epoch = decided_epoch_in(&job->reply.body);
    if (!may_reset || item->decided_epoch == 0) {
        item->finish(item);
        return;
    }
    item->reset_job = (Job){.type = &type, .finish = finish_reset};
    live_world_post(item->world, &item->reset_job);
}

static bool decode(BatchItem *item) {
    static const char *const other_keys[] = {"id", "orders", "orderColumns", "powers", "observe", "events", NULL};
    ItemBody body;
    MusterError error;
    api_decode_charge_to(&item->decoded_charge);
    bool ok = api_decode(&schema, item->json, &body, &(ApiDecodeOptions){.other_keys = other_keys}, &error) &&
              step_request_read_extras(&item->step.request, item->json, &error);
    api_decode_charge_to(NULL);
    if (!ok) return reply_bad_input(&item->job.reply, &error);
    item->step.request.span = body.span;
    item->reset_seed = body.reset_seed;
    return true;
}

static bool find_world(BatchItem *item) {
    item->world = worlds_find(&item->call->service->worlds, item->id);
    return item->world || reply_fail(&item->job.reply, STATUS_NOT_FOUND, "",
                                     "there is no world %s; GET /v1/worlds lists them", api_excerpt(item->id).text);
}

void batch_item_start(BatchItem *item) {
    static const JobType type = {STEP_JOB(run_step)};
    const RouteCall *call = item->call;
    item->job = (Job){.type = &type, .finish = finish_step, .fingerprint = call->job.fingerprint};
    memcpy(item->job.request_id, call->request_id, sizeof call->request_id);
    item->step.exchange = call->exchange;
    item->step.reply_copies = 1 + (call->request_id[0] ? RECEIPT_COPIES : 0);
    if (find_world(item) && decode(item)) {
        live_world_post(item->world, &item->job);
    } else {
        item->finish(item);
    }
}

void batch_item_free(BatchItem *item) {
    step_free(&item->step);
    api_charge_release(&item->decoded_charge);
    blob_release(item->job.progress);
    reply_free(&item->job.reply);
    reply_free(&item->reset_job.reply);
    live_world_release(item->world);
}
