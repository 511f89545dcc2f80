/* Writes a matchup's status as JSON, and describes that JSON for the OpenAPI document. */
#include "service/matchup_queue/status.h"

#include "service/protocol/reply.h"

#include <inttypes.h>
#include <stdio.h>

enum { HTTP_CANCELLED = 499 };

static const ApiMember failure_members[] = {
    {"code", API_INTEGER, .help = "As an HTTP status; 499 when it was cancelled."},
    {"status", API_TEXT, .help = "CANCELLED, or the status of any other error."},
    {"message", API_TEXT, .help = "What went wrong, and the cure."},
};
static const ApiShape failure_shape = {"MatchupFailure", "Why a matchup has no result.", API_MEMBERS(failure_members)};

static const ApiMember members[] = {
    {"id", API_TEXT, .help = "Good until the server stops, or 256 later matchups have begun."},
    {"done", API_BOOLEAN, .help = "It then has either a result or an error."},
    {"progress", API_NUMBER, .help = "The share of the runs that have ended, from 0 to 1."},
    {"result", API_SHAPE, API_OPTIONAL, .shape = &matchup_result_shape},
    {"error", API_SHAPE, API_OPTIONAL, .shape = &failure_shape},
    {"warnings", API_TEXT, API_LIST | API_OPTIONAL, .help = "When it is begun: the values that were adjusted."},
};
const ApiShape matchup_status_shape = {"MatchupOperation", "A matchup that is running, or has run.",
                                       API_MEMBERS(members)};

static json_t *failure_json(const MatchupStatus *status) {
    if (status->state == MATCHUP_CANCELLED)
        return json_pack("{si ss ss}", "code", HTTP_CANCELLED, "status", "CANCELLED", "message", "it was cancelled");
    Reply refusal = {0};
    reply_refusal(&refusal, &status->error);
    json_t *body = json_loadb(refusal.body.bytes, refusal.body.size, 0, NULL);
    json_t *failure = json_incref(json_object_get(body, "error"));
    json_object_del(failure, "details");
    json_decref(body);
    reply_free(&refusal);
    return failure;
}

json_t *matchup_status_json(const MatchupStatus *status) {
    char id[24];
    snprintf(id, sizeof id, "%" PRId64, status->id);
    bool is_done = status->state != MATCHUP_RUNNING;
    json_t *json = json_pack("{ss sb sf}", "id", id, "done", is_done, "progress", status->progress);
    if (!is_done) return json;
    if (status->state == MATCHUP_DONE) return api_json_set(json, "result", matchup_result_json(&status->result));
    return api_json_set(json, "error", failure_json(status));
}
