/* Looks up a call's world in the directory. A call for an existing world is then redirected, and a call that creates
 * one may be forwarded to the replica with the least load. */
#include "service/routes/detour.h"

#include <stdio.h>
#include <stdlib.h>

LiveWorld *find_world_here(Service *service, const char *id) {
    bool is_handing_over = service->cluster && atomic_load(&service->worlds.is_stopping);
    return is_handing_over ? NULL : worlds_find(&service->worlds, id);
}

bool call_is_forwarded(const Call *call) {
    return call->service->cluster && exchange_header(call->exchange, FORWARDED_HEADER);
}

static void on_found(Search *search) {
    Detour *detour = CONTAINER_OF(search, Detour, search);
    if (search->failure.status == STATUS_OK) {
        detour->then(detour->call);
        return;
    }
    reply_free(&detour->call->job.reply);
    detour->call->job.reply = search->failure;
    call_finish(detour->call);
}

void call_seek(Call *call, const char *id, CallStep *then) {
    if (!call->detour) call->detour = calloc(1, sizeof *call->detour);
    Detour *detour = call->detour;
    if (!detour) {
        reply_no_memory(&call->job.reply);
        call_finish(call);
        return;
    }
    detour->call = call;
    detour->then = then;
    snprintf(detour->place.id, sizeof detour->place.id, "%s", id);
    detour->search = (Search){call->service->cluster, &detour->place, 1, .done = on_found};
    search_start(&detour->search);
}

void call_send_on(Call *call) {
    const Place *place = &call->detour->place;
    if (place->kind == PLACE_ELSEWHERE) {
        reply_redirect(&call->job.reply, place->url, exchange_target(call->exchange));
    } else {
        reply_in_transit(&call->job.reply, place->id);
    }
    call_finish(call);
}

static void send_on_if_elsewhere(Call *call) {
    (call->detour->place.kind == PLACE_ELSEWHERE ? call_send_on : call_finish)(call);
}

/* A fork is created where its parent is, so it cannot be redirected to the replica that has its new id. */
static bool is_fork(const Call *call) {
    return call->world_id[0] && call->new_id[0];
}

void call_chase(Call *call) {
    const char *id = call->new_id[0] ? call->new_id : call->world_id;
    call->job.is_misplaced = false;
    if (id[0] && !is_fork(call)) {
        call_seek(call, id, send_on_if_elsewhere);
    } else {
        call_finish(call);
    }
}

static void on_offer_answered(PeerCall *offer) {
    Call *call = offer->context;
    bool is_declined = offer->is_unheard || offer->status == status_http_code(STATUS_EXHAUSTED) ||
                       offer->status == status_http_code(STATUS_REDIRECT);
    if (!is_declined) peer_call_relay(offer, &call->job.reply);
    api_buffer_free(&offer->body);
    (is_declined ? call_place : call_finish)(call);
}

/* The request is forwarded and not redirected, because after a redirect the other replica could not tell that the
 * choice is made, and might send it back. */
static bool offer_to_another(Call *call) {
    Detour *detour = call->detour;
    Cluster *cluster = call->service->cluster;
    if (detour->was_offered || detour->place.key || is_fork(call) || call_is_forwarded(call) ||
        !directory_choose_replica(cluster, detour->place.url)) {
        return false;
    }
    detour->was_offered = true;
    detour->forward = (PeerCall){detour->place.url,         call->exchange, exchange_body(call->exchange), "placed",
                                 .done = on_offer_answered, .context = call};
    peers_send(cluster->peers, &detour->forward);
    return true;
}

static void found_here(Call *call) {
    if (call_is_forwarded(call) && atomic_load(&call->service->cluster->is_leaving)) {
        reply_fail(&call->job.reply, STATUS_EXHAUSTED, "", "this replica is stopping, and takes no more worlds");
        call_finish(call);
    } else {
        worlds_found(&call->service->worlds, call->new_id, call->is_new_durable, &call->job);
    }
}

static void place(Call *call) {
    const Place *found = &call->detour->place;
    if (found->kind == PLACE_HERE || found->kind == PLACE_NOWHERE) {
        if (!offer_to_another(call)) found_here(call);
    } else if (is_fork(call)) {
        answer_for_taken_id(call->service->worlds.store, found->key, found->id, &call->job);
        call_finish(call);
    } else {
        call_send_on(call);
    }
}

void call_place(Call *call) {
    call_seek(call, call->new_id, place);
}
