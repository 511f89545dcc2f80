/* Implements the route that lists the hashes which were recorded of a world. */
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/routes/call.h"
#include "service/routes/list_page.h"
#include "service/routes/requested_moment.h"

#include <stdlib.h>

typedef struct {
    PageQuery page;
    int32_t from_tick, to_tick, epoch;
} HashQuery;

static const MusterField hash_fields[] = {
    {FIELD_INT(HashQuery, from_tick, "fromTick", 0, 0, MUSTER_LAST_TICK), .help = "The first tick."},
    {FIELD_INT(HashQuery, to_tick, "toTick", MUSTER_LAST_TICK, 0, MUSTER_LAST_TICK), .help = "The last tick."},
    {FIELD_EPOCH(HashQuery)},
    {FIELDS_OF(HashQuery, page, page_query_schema)},
};

static bool check_hash_query(const void *value, MusterError *error) {
    const HashQuery *query = value;
    return query->from_tick <= query->to_tick || muster_fail(error, MUSTER_INVALID_ARGUMENT, "toTick",
                                                             "is before fromTick; give %d or more", query->from_tick);
}

static const MusterSchema hash_schema = {SCHEMA_OF("HashQuery", HashQuery, hash_fields), .check = check_hash_query};

static JobProgress list_hashes(Job *job, LiveWorld *world) {
    const HashQuery *query = call_of(job)->query;
    RequestedMoment requested;
    int64_t after;
    if (!requested_moment_resolve(world, query->epoch, MUSTER_UNSET, &requested, &job->reply) ||
        !list_page_start_number(&query->page, MUSTER_LAST_TICK, &after, &job->reply)) {
        return JOB_DONE;
    }
    ListPage page = list_page_begin(&job->reply, "hashes", &query->page);
    Moment from = {.epoch = requested.at.epoch,
                   .tick = after >= query->from_tick ? (int32_t)after + 1 : query->from_tick};
    HashRecords hashes = {0};
    MusterError error;
    bool ok = live_world_read_hashes(world, from, page.room + 1, &hashes, &error);
    while (hashes.count > 0 && hashes.items[hashes.count - 1].tick > query->to_tick) hashes.count--;
    while (page.room > 0 && page.count < hashes.count) {
        after = hashes.items[page.count].tick;
        list_page_add(&page, api_view_hash(hashes.items[page.count].tick, hashes.items[page.count].hash));
    }
    list_page_end_at_number(&page, page.count < hashes.count, after);
    if (!ok) reply_fail(&job->reply, STATUS_UNAVAILABLE, "", "%s", error.message);
    free(hashes.items);
    return JOB_DONE;
}

static const ApiMember hash_list[] = {{"hashes", API_SHAPE, API_LIST, .shape = &api_hash_shape},
                                      {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape hash_list_shape = {"HashList", "Each of the state just after its tick ran.",
                                         API_MEMBERS(hash_list)};

static const Route hashes_route = {
    {"GET", WORLD_PATH "/hashes", "listHashes", "Lockstep", "The hashes that were recorded, one every hashEveryTicks",
     .query = &hash_schema, .reply = &hash_list_shape},
    ROLE_VIEWER,
    .job = {JOB_READS, .run = list_hashes},
};

const RouteList hashes_routes = {&hashes_route, NULL};
