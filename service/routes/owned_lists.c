/* Implements the routes that list matchups and envs. In a cluster each replica has its own in memory, so all are
 * asked. */
#include "service/cluster/directory.h"
#include "service/matchup_queue/status.h"
#include "service/protocol/owned_id.h"
#include "service/routes/envs.h"
#include "service/routes/list_page.h"
#include "service/routes/peer_pages.h"

#include <stdlib.h>

typedef struct {
    const char *key;
    json_t *(*list_own)(Service *service, int64_t after_id);
} Collection;

typedef struct {
    const Collection *collection;
    int64_t after_id;
    ReplicaAddresses replicas;
    PeerPages peer_pages;
} OwnedListing;

static void free_listing(void *work) {
    OwnedListing *listing = work;
    peer_pages_free(&listing->peer_pages);
    free(listing->replicas.items);
}

typedef struct {
    int64_t id;
    json_t *json;
} ListedItem;

static int compare_ids(const void *left, const void *right) {
    int64_t a = ((const ListedItem *)left)->id, b = ((const ListedItem *)right)->id;
    return (a > b) - (a < b);
}

/* Returns the members of an object that is keyed by id as an array to free(), or NULL when memory runs
 * out. It is in order, and ends in a zeroed item. */
static ListedItem *sort_by_id(json_t *by_id) {
    ListedItem *sorted = by_id ? calloc(json_object_size(by_id) + 1, sizeof *sorted) : NULL;
    if (!sorted) return NULL;
    size_t count = 0;
    const char *id;
    json_t *json;
    json_object_foreach (by_id, id, json) {
        sorted[count++] = (ListedItem){strtoll(id, NULL, 10), json};
    }
    qsort(sorted, count, sizeof *sorted, compare_ids);
    return sorted;
}

static json_t *unreachable_replicas(const OwnedListing *listing) {
    json_t *urls = json_array();
    for (int32_t i = 0; i < listing->replicas.count; i++) {
        const char *url = listing->replicas.items[i].url;
        if (!peer_pages_has_answer(&listing->peer_pages, url)) urls = api_json_append(urls, json_string(url));
    }
    return urls;
}

static void add_unreachable(ApiBuffer *page, const OwnedListing *listing) {
    json_t *urls = unreachable_replicas(listing);
    page->failed |= !urls;
    if (!page->failed && json_array_size(urls) > 0) {
        page->size--; /* The member goes inside the page's closing brace. */
        api_buffer_append_text(page, ",\"unreachable\":");
        api_json_write(page, urls, API_JSON_COMPACT);
        api_buffer_append_text(page, "}");
    }
    json_decref(urls);
}

static void write_page(RouteCall *call) {
    const OwnedListing *listing = call->work;
    bool has_more = false;
    json_t *by_id = api_json_merge(listing->collection->list_own(call->service, listing->after_id),
                                   peer_pages_items(&listing->peer_pages, listing->collection->key, &has_more));
    ListedItem *sorted = sort_by_id(by_id);
    if (sorted) {
        ListPage page = list_page_begin(&call->job.reply, listing->collection->key, call->query);
        int64_t last_id = listing->after_id;
        while (page.room > 0 && sorted[page.count].json) {
            last_id = sorted[page.count].id;
            list_page_add(&page, json_incref(sorted[page.count].json));
        }
        list_page_end_at_number(&page, has_more || sorted[page.count].json, last_id);
        add_unreachable(&call->job.reply.body, listing);
    } else {
        reply_no_memory(&call->job.reply);
    }
    free(sorted);
    json_decref(by_id);
    call_finish(call);
}

static void ask_replicas(RouteCall *call) {
    OwnedListing *listing = call->work;
    bool ok = directory_list_replicas(call->service->cluster, &listing->replicas, &call->job.reply);
    for (int32_t i = 0; ok && i < listing->replicas.count; i++) {
        const ReplicaAddress *replica = &listing->replicas.items[i];
        ok = replica->is_overdue || peer_pages_add(&listing->peer_pages, call, replica->url);
    }
    if (ok) {
        peer_pages_fetch(&listing->peer_pages, call, write_page);
    } else {
        call_finish(call);
    }
}

static bool read_page_token(RouteCall *call, json_t *body) {
    (void)body;
    OwnedListing *listing = call->work;
    return list_page_start_number(call->query, LAST_OWNED_ID, &listing->after_id, &call->job.reply);
}

static void list(RouteCall *call, const Collection *collection) {
    ((OwnedListing *)call->work)->collection = collection;
    if (call_lists_cluster(call)) {
        call_later(call, call->service->cluster->lookup_scheduler, ask_replicas);
    } else {
        call_later(call, call->service->worlds.scheduler, write_page);
    }
}

#define UNREACHABLE_MEMBER(items)                                                                                      \
    "unreachable", API_TEXT, API_LIST | API_OPTIONAL,                                                                  \
        .help = "In a cluster: the replicas that did not answer, whose " items " this page lacks."
#define LISTING .work_size = sizeof(OwnedListing), .free_work = free_listing, .prepare = read_page_token

static json_t *own_matchups(Service *service, int64_t after_id) {
    return matchup_queue_list(service->matchup_queue, after_id);
}

static void list_matchups(RouteCall *call) {
    static const Collection matchups = {"matchups", own_matchups};
    list(call, &matchups);
}

static const ApiMember matchup_members[] = {{"matchups", API_SHAPE, API_LIST, .shape = &matchup_status_shape},
                                            {NEXT_PAGE_TOKEN_MEMBER},
                                            {UNREACHABLE_MEMBER("matchups")}};
static const ApiShape matchup_list_shape = {"MatchupList", "Matchups, by id.", API_MEMBERS(matchup_members)};

static const Route list_matchups_route = {
    {"GET", "/v1/matchups", "listMatchups", "Matchups", "Lists the matchups that are running or kept",
     .query = &page_query_schema, .reply = &matchup_list_shape},
    LISTING,
    .handle = list_matchups,
};

static json_t *own_envs(Service *service, int64_t after_id) {
    envs_expire(&service->envs);
    return envs_list(&service->envs, after_id);
}

static void list_envs(RouteCall *call) {
    static const Collection envs = {"envs", own_envs};
    list(call, &envs);
}

static const ApiMember env_members[] = {
    {"envs", API_SHAPE, API_LIST, .shape = &served_env_shape}, {NEXT_PAGE_TOKEN_MEMBER}, {UNREACHABLE_MEMBER("envs")}};
static const ApiShape env_list_shape = {"EnvList", "Envs, by id.", API_MEMBERS(env_members)};

static const Route list_envs_route = {
    {"GET", "/v1/envs", "listEnvs", "Envs", "Lists the envs", .query = &page_query_schema, .reply = &env_list_shape},
    LISTING,
    .handle = list_envs,
};

const RouteList owned_lists_routes = {&list_matchups_route, &list_envs_route, NULL};
