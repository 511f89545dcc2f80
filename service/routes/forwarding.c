/* Looks up a call's world in the directory. A call for an existing world is then redirected, and a call that creates
 * one may be forwarded to the replica with the least load. */
#include "service/routes/forwarding.h"

#include <stdio.h>
#include <stdlib.h>

LiveWorld *find_world_here(Service *service, const char *id) {
    bool is_handing_over = service->cluster && atomic_load(&service->worlds.is_stopping);
    return is_handing_over ? NULL : worlds_find(&service->worlds, id);
}

bool call_is_forwarded(const RouteCall *call) {
    return call->service->cluster && exchange_header(call->exchange, FORWARDED_HEADER);
}

static void on_found(WorldLookup *lookup) {
    Forwarding *forwarding = CONTAINER_OF(lookup, Forwarding, lookup);
    if (lookup->failure.status == STATUS_OK) {
        forwarding->then(forwarding->call);
        return;
    }
    reply_free(&forwarding->call->job.reply);
    forwarding->call->job.reply = lookup->failure;
    call_finish(forwarding->call);
}

void call_locate_world(RouteCall *call, const char *id, CallStep *then) {
    if (!call->forwarding) call->forwarding = calloc(1, sizeof *call->forwarding);
    Forwarding *forwarding = call->forwarding;
    if (!forwarding) {
        reply_no_memory(&call->job.reply);
        call_finish(call);
        return;
    }
    forwarding->call = call;
    forwarding->then = then;
    snprintf(forwarding->location.id, sizeof forwarding->location.id, "%s", id);
    forwarding->lookup = (WorldLookup){call->service->cluster, &forwarding->location, 1, .done = on_found};
    world_lookup_start(&forwarding->lookup);
}

void call_redirect(RouteCall *call) {
    const WorldLocation *location = &call->forwarding->location;
    if (location->kind == LOCATION_ELSEWHERE) {
        reply_redirect(&call->job.reply, location->url, exchange_target(call->exchange));
    } else {
        reply_in_transit(&call->job.reply, location->id);
    }
    call_finish(call);
}

static void redirect_if_elsewhere(RouteCall *call) {
    (call->forwarding->location.kind == LOCATION_ELSEWHERE ? call_redirect : call_finish)(call);
}

void call_redirect_if_moved(RouteCall *call) {
    const char *id = call->new_id[0] ? call->new_id : call->world_id;
    call->job.is_misplaced = false;
    if (id[0] && !call->must_create_here) {
        call_locate_world(call, id, redirect_if_elsewhere);
    } else {
        call_finish(call);
    }
}

static void on_offer_answered(PeerCall *offer) {
    RouteCall *call = offer->context;
    bool is_declined = offer->was_not_sent || offer->status == status_http_code(STATUS_EXHAUSTED) ||
                       offer->status == status_http_code(STATUS_REDIRECT);
    if (!is_declined) peer_call_relay(offer, &call->job.reply);
    api_buffer_free(&offer->body);
    (is_declined ? call_create_in_cluster : call_finish)(call);
}

/* The request is forwarded and not redirected, because after a redirect the other replica could not tell that the
 * choice is made, and might send it back. */
static bool offer_to_another(RouteCall *call) {
    Forwarding *forwarding = call->forwarding;
    Cluster *cluster = call->service->cluster;
    if (forwarding->was_offered || forwarding->location.key || call->must_create_here || call_is_forwarded(call) ||
        !directory_choose_replica(cluster, forwarding->location.url)) {
        return false;
    }
    forwarding->was_offered = true;
    forwarding->forward =
        (PeerCall){forwarding->location.url,  call->exchange,  exchange_body(call->exchange), "placed",
                   .done = on_offer_answered, .context = call, .checks_health = true};
    peers_send(cluster->peers, &forwarding->forward);
    return true;
}

static void create_here(RouteCall *call) {
    if (call_is_forwarded(call) && atomic_load(&call->service->cluster->is_leaving)) {
        reply_fail(&call->job.reply, STATUS_EXHAUSTED, "", "this replica is stopping, and takes no more worlds");
        call_finish(call);
    } else {
        worlds_create(&call->service->worlds, call->new_id, call->is_new_durable, &call->job);
    }
}

static void choose_replica(RouteCall *call) {
    const WorldLocation *found = &call->forwarding->location;
    if (found->kind == LOCATION_HERE || found->kind == LOCATION_NOWHERE) {
        if (!offer_to_another(call)) create_here(call);
    } else if (call->must_create_here) {
        answer_for_taken_id(call->service->worlds.store, found->key, found->id, &call->job);
        call_finish(call);
    } else {
        call_redirect(call);
    }
}

void call_create_in_cluster(RouteCall *call) {
    call_locate_world(call, call->new_id, choose_replica);
}
