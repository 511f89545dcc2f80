/* Makes requests idempotent. A request with a `requestId` leaves a receipt, which is committed together with its
 * changes, and a retry is answered from that receipt. */
#include "service/runner/turn.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

bool is_request_under_way(const LiveWorld *world, const Job *job) {
    if (!job->request_id[0]) return false;
    if (world->advancing && strcmp(world->advancing->request_id, job->request_id) == 0) return true;
    const Receipts *gathered = &world->commits.gathering.receipts;
    for (int32_t i = 0; i < gathered->count; i++) {
        if (strcmp(gathered->items[i].id, job->request_id) == 0) return true;
    }
    return false;
}

static bool answer(Job *job, const Receipt *receipt) {
    if (receipt->fingerprint != job->fingerprint) {
        reply_request_id_reused(&job->reply);
    } else if (receipt->kind == RECEIPT_STEP_PROGRESS) {
        job->progress = blob_hold(receipt->reply);
        return false;
    } else if (!receipt->reply) {
        reply_fail(&job->reply, STATUS_ABORTED, "requestId",
                   "names a request that was applied, but only the latest step's reply is kept, and a large reply only "
                   "while there is memory for it; read the world instead");
    } else {
        api_buffer_append(&job->reply.body, receipt->reply->bytes, receipt->reply->size);
        if (job->reply.body.failed)
            reply_fail(
                &job->reply, STATUS_EXHAUSTED, "requestId",
                "names a request that was applied, but there is no memory for its reply now; send it again later");
    }
    return true;
}

static bool answer_from_store(Store *store, int64_t key, Job *job) {
    if (!job->request_id[0]) return false;
    Receipt receipt;
    MusterError error;
    if (!store->methods->read_receipt(store, key, job->request_id, &receipt, &error)) {
        reply_fail(&job->reply, STATUS_UNAVAILABLE, "", "%s", error.message);
        return true;
    }
    bool is_answered =
        receipt.id[0] && time(NULL) - receipt.unix_seconds <= RECEIPT_LIFE_SECONDS && answer(job, &receipt);
    blob_release(receipt.reply);
    return is_answered;
}

bool answer_from_receipt(LiveWorld *world, Job *job) {
    return answer_from_store(world->store, world->key, job);
}

bool reply_id_taken(Reply *reply, const char *id) {
    return reply_fail(reply, STATUS_ALREADY_EXISTS, "id", "a world named %s exists; delete it, or choose another id",
                      id);
}

void answer_for_taken_id(Store *store, int64_t key, const char *id, Job *job) {
    if (!answer_from_store(store, key, job)) reply_id_taken(&job->reply, id);
}

static void gather_receipt(LiveWorld *world, const Job *job, ReceiptKind kind, Blob *content) {
    Receipt receipt = {.fingerprint = job->fingerprint, .kind = kind, .unix_seconds = time(NULL), .reply = content};
    memcpy(receipt.id, job->request_id, sizeof receipt.id);
    mark_dirty(world);
    if (content && ARRAY_PUSH(&world->commits.gathering.receipts, receipt)) return;
    blob_release(content);
    live_world_abort(world);
}

void write_receipt(LiveWorld *world, const Job *job) {
    if (!job->request_id[0]) return;
    const ApiBuffer *body = &job->reply.body;
    gather_receipt(world, job, job->type->receipt_kind, body->failed ? NULL : blob_copy(body->bytes, body->size));
}

void live_world_save_progress(LiveWorld *world, const Job *job, json_t *progress) {
    char *text = job->request_id[0] ? api_json_dump(progress, API_JSON_COMPACT) : NULL;
    if (job->request_id[0])
        gather_receipt(world, job, RECEIPT_STEP_PROGRESS, text ? blob_copy(text, strlen(text)) : NULL);
    free(text);
    json_decref(progress);
}
