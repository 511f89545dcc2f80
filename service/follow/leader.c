/* Implements the follower's side of the protocol, and stores the Leader as JSON in the world's record. */
#include "service/follow/leader.h"

#include <stdio.h>
#include <stdlib.h>

enum { WAIT_SECONDS = 10, MAX_PAGE_VALUES = 4 * API_DEFAULT_MAX_VALUES };

bool leader_load(Leader *leader, const LiveWorld *world) {
    json_t *json = live_world_record(world)->leader ? json_loads(live_world_record(world)->leader, 0, NULL) : NULL;
    const char *url, *token, *cursor;
    bool ok = json_unpack(json, "{ss ss ss si}", "url", &url, "token", &token, "cursor", &cursor, "resyncs",
                          &leader->resyncs) == 0 &&
              journal_cursor_parse(cursor, &leader->cursor);
    if (ok) snprintf(leader->url, sizeof leader->url, "%s", url);
    if (ok) snprintf(leader->token, sizeof leader->token, "%s", token);
    json_decref(json);
    return ok;
}

bool leader_store(const Leader *leader, LiveWorld *world) {
    char cursor[JOURNAL_CURSOR_SIZE];
    journal_cursor_write(leader->cursor, cursor);
    json_t *json = json_pack("{ss ss ss si}", "url", leader->url, "token", leader->token, "cursor", cursor, "resyncs",
                             leader->resyncs);
    char *text = api_json_dump(json, API_JSON_COMPACT);
    json_decref(json);
    if (!text) return false;
    live_world_swap_leader(world, &text);
    free(text);
    return true;
}

void leader_ask(const Leader *leader, Outbound *outbound, bool may_wait, OutboundCall *call) {
    char url[LEADER_URL_BYTES + JOURNAL_CURSOR_SIZE + 64], cursor[JOURNAL_CURSOR_SIZE];
    journal_cursor_write(leader->cursor, cursor);
    if (leader->cursor.key) {
        snprintf(url, sizeof url, "%s/journal?cursor=%s&waitSeconds=%d", leader->url, cursor,
                 may_wait ? WAIT_SECONDS : 0);
    } else {
        snprintf(url, sizeof url, "%s/snapshot", leader->url);
    }
    call->url = url;
    call->token = leader->token[0] ? leader->token : NULL;
    call->wanted_header = JOURNAL_CURSOR_HEADER;
    outbound_send(outbound, call);
}

static bool check_reply(const OutboundCall *call, MusterError *error) {
    if (call->status == 200) return true;
    if (call->status == 0)
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "the leader cannot be reached: %s", call->failure);
    MusterError cause;
    reply_to_error(&call->body, &cause);
    return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "the leader answered %ld: %s", call->status,
                       cause.message);
}

static bool refuse_foreign_reply(MusterError *error) {
    return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "what answered is not a world of a Muster server");
}

MusterWorld *leader_read_snapshot(const OutboundCall *call, const Worlds *worlds, JournalCursor *cursor,
                                  MusterError *error) {
    if (!check_reply(call, error)) return NULL;
    bool has_cursor = (journal_cursor_parse(call->header, cursor) && cursor->key) || refuse_foreign_reply(error);
    return has_cursor ? worlds_load_snapshot(worlds, call->body.bytes, call->body.size, error) : NULL;
}

/* A page is a replay that lacks a start, so it is decoded as one with an empty scenario. */
static bool decode_page(json_t *json, JournalPage *page, MusterError *error) {
    const char *cursor;
    json_t *commands, *hashes;
    int rules_version, final_tick;
    if (json_unpack(json, "{si si si ss so so}", "rulesVersion", &rules_version, "finalTick", &final_tick, "worldTick",
                    &page->world_tick, "cursor", &cursor, "commands", &commands, "hashes", &hashes) != 0 ||
        !journal_cursor_parse(cursor, &page->cursor) || page->world_tick < final_tick) {
        return refuse_foreign_reply(error);
    }
    if (!muster_rules_are_known(rules_version)) {
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                           "the leader has rules version %d and this server knows up to %d; upgrade this one",
                           rules_version, MUSTER_RULES_VERSION);
    }
    json_t *replay =
        json_pack("{ss si si si s{} sO sO}", "format", API_REPLAY_FORMAT, "version", API_REPLAY_VERSION, "rulesVersion",
                  rules_version, "finalTick", final_tick, "scenario", "commands", commands, "hashes", hashes);
    bool ok = replay ? api_decode_replay(replay, &page->replay, error) : muster_fail_memory(error);
    json_decref(replay);
    return ok;
}

bool leader_read_page(const OutboundCall *call, JournalPage *page, MusterError *error) {
    if (!check_reply(call, error)) return false;
    json_t *json =
        api_json_parse(call->body.bytes, call->body.size, (ApiJsonLimits){.max_values = MAX_PAGE_VALUES}, error);
    bool ok = json && decode_page(json, page, error);
    json_decref(json);
    return ok;
}

static const char *const state_names[] = {"CONNECTING", "FOLLOWING", "RESYNCING", "DISCONNECTED"};
static const MusterEnum states = {state_names, MUSTER_COUNT_OF(state_names)};
static const ApiMember status[] = {
    {"url", API_TEXT, .help = "Of the leader."},
    {"state", API_ENUM, .names = &states, .help = "A follower that is DISCONNECTED keeps trying."},
    {"lagTicks", API_INTEGER, .help = "How far the leader was ahead when it last answered."},
    {"resyncs", API_INTEGER, .help = "How often it has had to start again from a snapshot."},
    {"lastError", API_TEXT, API_OPTIONAL, .help = "Why it is not FOLLOWING."},
};
const ApiShape follow_status_shape = {"FollowStatus", "Of a world that follows another.", API_MEMBERS(status)};

void leader_show(const Leader *leader, LiveWorld *world, FollowState state, int32_t lag_ticks, const char *last_error) {
    char text[sizeof((MusterError *)0)->message];
    snprintf(text, sizeof text, "%s", last_error ? last_error : "");
    replace_invalid_utf8(text);
    live_world_show_follow(world,
                           json_pack("{ss ss si si ss*}", "url", leader->url, "state", state_names[state], "lagTicks",
                                     lag_ticks, "resyncs", leader->resyncs, "lastError", last_error ? text : NULL));
}
