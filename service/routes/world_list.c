/* Implements the route that lists worlds. In a cluster the database says which worlds exist, and each replica is asked
 * for the status of its own. */
#include "service/routes/call.h"
#include "service/routes/forwarding.h"
#include "service/routes/list_page.h"

#include <stdlib.h>
#include <string.h>

enum { PEER_SECONDS = 5 };

typedef struct {
    ListPage page;
    WorldLocations locations;
    ARRAY(PeerCall) questions; /* One call to each other replica that has a world on this page. */
    atomic_int unanswered_count;
} Listing;

static void free_listing(void *work) {
    Listing *listing = work;
    for (int32_t i = 0; i < listing->questions.count; i++) api_buffer_free(&listing->questions.items[i].body);
    free(listing->questions.items);
    free(listing->locations.items);
}

static void list_own(RouteCall *call, const char *after_id) {
    ListPage page = list_page_begin(&call->job.reply, "worlds", call->query);
    LiveWorlds worlds = {0};
    if (!worlds_list(&call->service->worlds, after_id, page.room + 1, &worlds)) call->job.reply.body.failed = true;
    while (page.room > 0 && page.count < worlds.count) list_page_add(&page, live_world_view(worlds.items[page.count]));
    list_page_end(&page, page.count < worlds.count ? live_world_id(worlds.items[page.count - 1]) : NULL);
    live_worlds_release(&worlds);
    call_finish(call);
}

static const PeerCall *question_for(const Listing *listing, const char *url) {
    for (int32_t i = 0; i < listing->questions.count; i++) {
        if (strcmp(listing->questions.items[i].replica_url, url) == 0) return &listing->questions.items[i];
    }
    return NULL;
}

/* Returns the worlds that the other replicas reported, as an object keyed by id. */
static json_t *gather_answers(const Listing *listing) {
    json_t *by_id = json_object(), *world;
    for (int32_t i = 0; i < listing->questions.count; i++) {
        const PeerCall *question = &listing->questions.items[i];
        json_t *page = question->status == 200 ? json_loadb(question->body.bytes, question->body.size, 0, NULL) : NULL;
        size_t index;
        json_array_foreach (json_object_get(page, "worlds"), index, world) {
            json_object_set(by_id, json_string_value(json_object_get(world, "id")), world);
        }
        json_decref(page);
    }
    return by_id;
}

/* A world that is not stored, and that its replica does not report, is being created or has just been deleted, so it is
 * left out. */
static void add_world(RouteCall *call, Listing *listing, const WorldLocation *location, const json_t *by_id) {
    LiveWorld *world = location->kind == LOCATION_HERE ? worlds_find(&call->service->worlds, location->id) : NULL;
    json_t *told = json_object_get(by_id, location->id);
    bool is_silent = location->kind == LOCATION_ELSEWHERE && question_for(listing, location->url)->status != 200;
    if (world || told) {
        list_page_add(&listing->page, world ? live_world_view(world) : json_incref(told));
    } else if (is_silent || location->is_stored || location->kind == LOCATION_IN_TRANSIT) {
        const char *reason = is_silent ? "its replica does not answer" : "it is moving between replicas";
        list_page_add(&listing->page, json_pack("{ss ss}", "id", location->id, "error", reason));
    }
    live_world_release(world);
}

static void write_page(RouteCall *call) {
    Listing *listing = call->work;
    const WorldLocations *locations = &listing->locations;
    int32_t count = locations->count < listing->page.room ? locations->count : listing->page.room;
    json_t *by_id = gather_answers(listing);
    for (int32_t i = 0; i < count; i++) add_world(call, listing, &locations->items[i], by_id);
    list_page_end(&listing->page, count < locations->count ? locations->items[count - 1].id : NULL);
    call->job.reply.body.failed |= !by_id;
    json_decref(by_id);
    call_finish(call);
}

static void count_answer(RouteCall *call) {
    if (atomic_fetch_sub(&((Listing *)call->work)->unanswered_count, 1) == 1)
        call_later(call, call->service->worlds.scheduler, write_page);
}

static void on_answer(PeerCall *question) {
    count_answer(question->context);
}

/* Each replica is asked for the same page of its own worlds, which covers its part of the whole page. */
static bool plan_questions(RouteCall *call, Listing *listing) {
    for (int32_t i = 0; i < listing->locations.count; i++) {
        const WorldLocation *location = &listing->locations.items[i];
        if (location->kind != LOCATION_ELSEWHERE || question_for(listing, location->url)) continue;
        PeerCall question = {location->url, call->exchange, NULL, "own", PEER_SECONDS, on_answer, .context = call};
        if (!ARRAY_PUSH(&listing->questions, question)) return reply_no_memory(&call->job.reply);
    }
    return true;
}

static void list_all(RouteCall *call, const char *after_id) {
    Listing *listing = call->work;
    Cluster *cluster = call->service->cluster;
    listing->page = list_page_begin(&call->job.reply, "worlds", call->query);
    if (!directory_list(cluster, after_id, listing->page.room + 1, &listing->locations, &call->job.reply) ||
        !plan_questions(call, listing)) {
        call_finish(call);
        return;
    }
    atomic_store(&listing->unanswered_count, listing->questions.count + 1);
    for (int32_t i = 0; i < listing->questions.count; i++) peers_send(cluster->peers, &listing->questions.items[i]);
    count_answer(call);
}

static bool is_of_cluster(const RouteCall *call) {
    return call->service->cluster && !call_is_forwarded(call);
}

static void list_now(RouteCall *call) {
    const char *after_id;
    if (list_page_start_name(call->query, &after_id, &call->job.reply)) {
        (is_of_cluster(call) ? list_all : list_own)(call, after_id);
    } else {
        call_finish(call);
    }
}

static void list(RouteCall *call) {
    call_later(call, is_of_cluster(call) ? call->service->cluster->lookup_scheduler : call->service->worlds.scheduler,
               list_now);
}

static const ApiMember world_list[] = {{"worlds", API_SHAPE, API_LIST, .shape = &served_world_shape},
                                       {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape world_list_shape = {"WorldList", "Worlds, by id.", API_MEMBERS(world_list)};

static const Route list_worlds_route = {
    {"GET", "/v1/worlds", "listWorlds", "Worlds", "Lists the worlds", .query = &page_query_schema,
     .reply = &world_list_shape},
    .work_size = sizeof(Listing),
    .free_work = free_listing,
    .handle = list,
};

const RouteList world_list_routes = {&list_worlds_route, NULL};
