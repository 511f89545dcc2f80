/* Implements the route that lists worlds. In a cluster the database says which worlds exist, and each replica is asked
 * for the status of its own. */
#include "service/cluster/directory.h"
#include "service/platform/clock.h"
#include "service/routes/list_page.h"
#include "service/routes/peer_pages.h"

#include <stdlib.h>

#define SETTLING_POLL_NANOSECONDS (5 * MILLISECOND)

typedef struct {
    ListPage page;
    WorldLocations locations;
    PeerPages peer_pages;
} Listing;

static void free_listing(void *work) {
    Listing *listing = work;
    peer_pages_free(&listing->peer_pages);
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

/* A world that is not stored, and that its replica does not report, is being created or has just been deleted, so it is
 * left out. */
static void add_world(RouteCall *call, Listing *listing, const WorldLocation *location, const json_t *by_id) {
    LiveWorld *world = location->kind == LOCATION_HERE ? worlds_find(&call->service->worlds, location->id) : NULL;
    json_t *told = json_object_get(by_id, location->id);
    bool is_silent =
        location->kind == LOCATION_ELSEWHERE && !peer_pages_has_answer(&listing->peer_pages, location->url);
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
    json_t *by_id = peer_pages_items(&listing->peer_pages, "worlds", NULL);
    for (int32_t i = 0; i < count; i++) add_world(call, listing, &locations->items[i], by_id);
    list_page_end(&listing->page, count < locations->count ? locations->items[count - 1].id : NULL);
    call->job.reply.body.failed |= !by_id;
    json_decref(by_id);
    call_finish(call);
}

/* Only the replicas that have a world on this page are asked. */
static bool choose_peers(RouteCall *call, Listing *listing) {
    for (int32_t i = 0; i < listing->locations.count; i++) {
        const WorldLocation *location = &listing->locations.items[i];
        if (location->kind == LOCATION_ELSEWHERE && !peer_pages_add(&listing->peer_pages, call, location->url))
            return false;
    }
    return true;
}

static void list_all(RouteCall *call, const char *after_id) {
    Listing *listing = call->work;
    listing->page = list_page_begin(&call->job.reply, "worlds", call->query);
    if (directory_list(call->service->cluster, after_id, listing->page.room + 1, &listing->locations,
                       &call->job.reply) &&
        choose_peers(call, listing)) {
        peer_pages_fetch(&listing->peer_pages, call, write_page);
    } else {
        call_finish(call);
    }
}

static Scheduler *scheduler_of(const RouteCall *call) {
    return call_lists_cluster(call) ? call->service->cluster->lookup_scheduler : call->service->worlds.scheduler;
}

static void list_now(RouteCall *call) {
    const char *after_id;
    if (worlds_are_settling(&call->service->worlds)) {
        scheduler_post_at(scheduler_of(call), &call->task, clock_now_nanoseconds() + SETTLING_POLL_NANOSECONDS);
    } else if (list_page_start_name(call->query, &after_id, &call->job.reply)) {
        (call_lists_cluster(call) ? list_all : list_own)(call, after_id);
    } else {
        call_finish(call);
    }
}

static void list(RouteCall *call) {
    call_later(call, scheduler_of(call), list_now);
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
