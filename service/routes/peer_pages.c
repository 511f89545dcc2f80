/* Sends a list's request on to other replicas, all at once, and reads their pages. */
#include "service/routes/peer_pages.h"

#include "service/routes/forwarding.h"

#include <stdlib.h>
#include <string.h>

enum { PEER_SECONDS = 5 };

bool call_lists_cluster(const RouteCall *call) {
    return call->service->cluster && !call_is_forwarded(call);
}

static const PeerCall *question_for(const PeerPages *pages, const char *url) {
    for (int32_t i = 0; i < pages->questions.count; i++) {
        if (strcmp(pages->questions.items[i].replica_url, url) == 0) return &pages->questions.items[i];
    }
    return NULL;
}

static void count_answer(PeerPages *pages) {
    if (atomic_fetch_sub(&pages->unanswered_count, 1) == 1)
        call_later(pages->call, pages->call->service->worlds.scheduler, pages->then);
}

static void on_answer(PeerCall *question) {
    count_answer(question->context);
}

bool peer_pages_add(PeerPages *pages, RouteCall *call, const char *url) {
    PeerCall question = {
        url, call->exchange, NULL, "own", PEER_SECONDS, on_answer, .context = pages, .checks_health = true};
    return question_for(pages, url) || ARRAY_PUSH(&pages->questions, question) || reply_no_memory(&call->job.reply);
}

void peer_pages_fetch(PeerPages *pages, RouteCall *call, CallStep *then) {
    pages->call = call;
    pages->then = then;
    atomic_store(&pages->unanswered_count, pages->questions.count + 1);
    for (int32_t i = 0; i < pages->questions.count; i++)
        peers_send(call->service->cluster->peers, &pages->questions.items[i]);
    count_answer(pages);
}

bool peer_pages_has_answer(const PeerPages *pages, const char *url) {
    const PeerCall *question = question_for(pages, url);
    return question && question->status == 200;
}

json_t *peer_pages_items(const PeerPages *pages, const char *key, bool *has_more) {
    json_t *by_id = json_object(), *item;
    for (int32_t i = 0; by_id && i < pages->questions.count; i++) {
        const PeerCall *question = &pages->questions.items[i];
        if (question->status != 200) continue;
        json_t *page = json_loadb(question->body.bytes, question->body.size, 0, NULL);
        size_t index;
        json_array_foreach (json_object_get(page, key), index, item) {
            by_id = api_json_set(by_id, json_string_value(json_object_get(item, "id")), json_incref(item));
        }
        if (has_more && json_object_get(page, "nextPageToken")) *has_more = true;
        json_decref(page);
    }
    return by_id;
}

void peer_pages_free(PeerPages *pages) {
    for (int32_t i = 0; i < pages->questions.count; i++) api_buffer_free(&pages->questions.items[i].body);
    free(pages->questions.items);
}
