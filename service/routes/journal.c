/* Implements the leader's side of following: the route that returns the commands and hashes since a cursor, and can
 * wait for new ones. */
#include "api/codec/command.h"
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/follow/journal_cursor.h"
#include "service/platform/clock.h"
#include "service/routes/call.h"
#include "service/runner/stored_history.h"

#include <stdlib.h>

enum { MAX_COMMANDS = 256, MAX_TICKS = 2000 };

typedef struct {
    char *cursor;
    int32_t wait_seconds;
} JournalQuery;

static const MusterField fields[] = {
    {FIELD_TEXT(JournalQuery, cursor, "cursor", JOURNAL_CURSOR_SIZE),
     .help = "From the last reply, or from a snapshot's " JOURNAL_CURSOR_HEADER " header."},
    {FIELD_INT(JournalQuery, wait_seconds, "waitSeconds", 0, 0, 30), .help = "How long to wait when nothing is new."},
};
static const MusterSchema schema = {SCHEMA_OF("JournalQuery", JournalQuery, fields)};

static const ApiMember members[] = {
    {"rulesVersion", API_INTEGER, .help = "The world's rules, which a copy must have too."},
    {"finalTick", API_INTEGER, .help = "The tick that these commands lead up to."},
    {"worldTick", API_INTEGER, .help = "Where the world is; later than finalTick when there is more."},
    {"commands", API_STORED_COMMAND, API_LIST, .help = "Each is applied after its tick ran."},
    {"hashes", API_SHAPE, API_LIST, .shape = &api_hash_shape},
    {"cursor", API_TEXT, .help = "For the next call."},
};
static const ApiShape shape = {"JournalPage", "What happened to a world since a cursor.", API_MEMBERS(members)};

static bool read_cursor(RouteCall *call, json_t *body) {
    (void)body;
    const JournalQuery *query = call->query;
    call->job.retry_nanoseconds = clock_now_nanoseconds() + query->wait_seconds * SECOND;
    return (query->cursor && journal_cursor_parse(query->cursor, call->work)) ||
           reply_fail(&call->job.reply, STATUS_INVALID_ARGUMENT, "cursor",
                      "must be what a snapshot or the journal gave");
}

/* Returns the moment that the page leads up to. The commands of later ticks are left for the next page. */
static Moment end_of_page(const LiveWorld *world, Moment from, const Journal *journal) {
    Moment until = {from.epoch, (int32_t)min_int64(live_world_now(world).tick, from.tick + MAX_TICKS), from.sequence};
    if (journal_page_is_full(journal, MAX_COMMANDS))
        until.tick = (int32_t)min_int64(until.tick, journal->items[journal->count - 1].at.tick);
    for (int32_t i = 0; i < journal->count && journal->items[i].at.tick <= until.tick; i++)
        until.sequence = journal->items[i].at.sequence;
    return until;
}

static void write_page(ApiBuffer *out, const LiveWorld *world, Moment from, const Journal *journal,
                       const HashRecords *hashes) {
    Moment until = end_of_page(world, from, journal);
    char cursor[JOURNAL_CURSOR_SIZE];
    journal_cursor_write((JournalCursor){live_world_key(world), until}, cursor);
    api_buffer_printf(out, "{\"rulesVersion\":%d,\"finalTick\":%d,\"worldTick\":%d,\"cursor\":\"%s\",\"commands\":[",
                      live_world_scenario(world)->rules, until.tick, live_world_now(world).tick, cursor);
    for (int32_t i = 0; i < journal->count && journal->items[i].at.tick <= until.tick; i++) {
        if (i > 0) api_buffer_append_text(out, ",");
        api_write_shared_command(out, journal->items[i].at.tick, &journal->items[i].command);
    }
    json_t *recorded = json_array();
    for (int32_t i = 0; i < hashes->count && hashes->items[i].tick <= until.tick; i++) {
        recorded = api_json_append(recorded, api_view_hash(hashes->items[i].tick, hashes->items[i].hash));
    }
    api_buffer_append_text(out, "],\"hashes\":");
    api_json_write(out, recorded, API_JSON_COMPACT);
    api_buffer_append_text(out, "}");
    json_decref(recorded);
}

static JobProgress refuse_cursor(Job *job) {
    reply_fail(&job->reply, STATUS_ABORTED, "cursor", "is of a past that is gone; start again from a snapshot");
    return JOB_DONE;
}

static JobProgress read_page(Job *job, LiveWorld *world) {
    const JournalCursor *cursor = call_of(job)->work;
    Moment from = cursor->at, now = live_world_now(world);
    if (cursor->key != live_world_key(world) || from.epoch != now.epoch || from.tick > now.tick ||
        from.sequence > now.sequence)
        return refuse_cursor(job);
    if (moment_compare(from, now) == 0 && clock_now_nanoseconds() < job->retry_nanoseconds) return JOB_AGAIN;

    Journal journal = {0};
    HashRecords hashes = {0};
    MusterError error;
    if (!journal_read_page(world, from, MAX_COMMANDS, &journal, &error) ||
        !live_world_read_hashes(world, (Moment){from.epoch, from.tick + 1, 0}, MAX_TICKS, &hashes, &error)) {
        reply_fail(&job->reply, STATUS_UNAVAILABLE, "", "%s", error.message);
    } else if (from.sequence < now.sequence &&
               (journal.count == 0 || journal.items[0].at.sequence != from.sequence + 1)) {
        refuse_cursor(job);
    } else {
        write_page(&job->reply.body, world, from, &journal, &hashes);
    }
    journal_free(&journal);
    free(hashes.items);
    return JOB_DONE;
}

static const Route journal_route = {
    {"GET", WORLD_PATH "/journal", "readJournal", "Lockstep", "The commands and hashes since a cursor, for a follower",
     "After a reset or a resync, or when that part of the journal has been dropped, it is a 409.", .query = &schema,
     .reply = &shape},
    ROLE_VIEWER,
    .work_size = sizeof(JournalCursor),
    .prepare = read_cursor,
    .job = {JOB_READS, .run = read_page},
};

const RouteList journal_routes = {&journal_route, NULL};
