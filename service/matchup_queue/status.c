/* Writes a matchup's status as JSON, and describes that JSON for the OpenAPI document. */
#include "service/matchup_queue/status.h"

#include "service/protocol/reply.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HTTP_CANCELLED = 499 };

/* Muster has no .proto files, so the `Any` values of an operation have the one type that every protobuf parser knows
 * and that holds any JSON object. */
#define STRUCT_TYPE "type.googleapis.com/google.protobuf.Struct"
#define STRUCT_TYPE_MEMBER "@type", API_CONSTANT, .text = STRUCT_TYPE, .help = "For protobuf's JSON parser."
#define PROGRESS_MEMBER "progress", API_NUMBER, .help = "The share of the runs that have ended, from 0 to 1."

static const ApiMember progress_members[] = {{PROGRESS_MEMBER}};
static const ApiShape progress_shape = {"MatchupProgress", "How far a matchup has come.",
                                        API_MEMBERS(progress_members)};

static const ApiMember metadata_members[] = {{STRUCT_TYPE_MEMBER}, {"value", API_SHAPE, .shape = &progress_shape}};
static const ApiShape metadata_shape = {"MatchupMetadata", "The progress, as protobuf's Any.",
                                        API_MEMBERS(metadata_members)};

static const ApiMember response_members[] = {{STRUCT_TYPE_MEMBER},
                                             {"value", API_SHAPE, .shape = &matchup_result_shape}};
static const ApiShape response_shape = {"MatchupResponse", "The result, as protobuf's Any.",
                                        API_MEMBERS(response_members)};

static const ApiMember failure_members[] = {
    {"code", API_INTEGER, .help = "As an HTTP status; 499 when it was cancelled."},
    {"status", API_TEXT, .help = "CANCELLED, or the status of any other error."},
    {"message", API_TEXT, .help = "What went wrong, and the cure."},
    {API_ERROR_DETAILS_MEMBER},
};
static const ApiShape failure_shape = {"MatchupFailure", "Why a matchup has no result.", API_MEMBERS(failure_members)};

static const ApiMember members[] = {
    {"id", API_TEXT, .help = "Good until the server stops, or 256 later matchups have begun."},
    {"name", API_TEXT, .help = "matchups/ and the id, which is its path under /v1/."},
    {"done", API_BOOLEAN, .help = "It then has either a result and a response, or an error."},
    {PROGRESS_MEMBER},
    {"metadata", API_SHAPE, .shape = &metadata_shape},
    {"result", API_SHAPE, API_OPTIONAL, .shape = &matchup_result_shape},
    {"response", API_SHAPE, API_OPTIONAL, .shape = &response_shape},
    {"error", API_SHAPE, API_OPTIONAL, .shape = &failure_shape},
    {"warnings", API_TEXT, API_LIST | API_OPTIONAL, .help = "When it is begun: the values that were adjusted."},
};
const ApiShape matchup_status_shape = {"MatchupOperation", "A matchup that is running, or has run.",
                                       API_MEMBERS(members)};

static json_t *failure_json(const MatchupStatus *status) {
    if (status->state == MATCHUP_CANCELLED)
        return json_pack("{si ss ss s[]}", "code", HTTP_CANCELLED, "status", "CANCELLED", "message", "it was cancelled",
                         "details");
    Reply refusal = {0};
    reply_refusal(&refusal, &status->error);
    json_t *body = json_loadb(refusal.body.bytes, refusal.body.size, 0, NULL);
    json_t *failure = json_incref(json_object_get(body, "error"));
    json_decref(body);
    reply_free(&refusal);
    return failure;
}

/* Takes ownership of `value`. */
static json_t *as_any(json_t *value) {
    return api_json_set(json_pack("{ss}", "@type", STRUCT_TYPE), "value", value);
}

static json_t *expand_json(const Blob *blob) {
    size_t size;
    uint8_t *text = blob_expand(blob, &size, &(bool){false});
    json_t *json = text ? json_loadb((const char *)text, size, 0, NULL) : NULL;
    free(text);
    return json;
}

bool matchup_status_keep(MatchupStatus *status, const MatchupResult *result) {
    json_t *json = matchup_result_json(result);
    status->result = blob_compress_json(json);
    if (result->scenario.runs > MATCHUP_DEFAULT_RUNS) {
        json_object_del(json, "rows");
        json_object_del(json_object_get(json, "against"), "rows");
    }
    status->brief_result = blob_compress_json(json);
    json_decref(json);
    return status->result && status->brief_result;
}

void matchup_status_free(MatchupStatus *status) {
    blob_release(status->result);
    blob_release(status->brief_result);
}

json_t *matchup_status_json(const MatchupStatus *status, bool is_whole) {
    char id[24];
    snprintf(id, sizeof id, "%" PRId64, status->id);
    bool is_done = status->state != MATCHUP_RUNNING;
    json_t *json =
        json_pack("{ss ss+ sb sf}", "id", id, "name", "matchups/", id, "done", is_done, "progress", status->progress);
    json = api_json_set(json, "metadata", as_any(json_pack("{sf}", "progress", status->progress)));
    if (!is_done) return json;
    if (status->state != MATCHUP_DONE) return api_json_set(json, "error", failure_json(status));
    json_t *result = expand_json(is_whole ? status->result : status->brief_result);
    json = api_json_set(json, "result", json_incref(result));
    return api_json_set(json, "response", as_any(result));
}
