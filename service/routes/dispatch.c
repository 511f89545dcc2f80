/* Takes every request through the steps that come before its route's own code. When the headers come, `begin` handles
 * CORS, finds the route and checks access. When the body has come, `handle` finds the world, decodes the request, and
 * runs the route's handler or posts its job. */
#include "service/http/hang_up.h"
#include "service/routes/forwarding.h"
#include "service/routes/match.h"
#include "service/routes/request.h"

#include <stdlib.h>
#include <string.h>

enum { QUICK_BODY_BYTES = 32 << 10 }; /* A larger body is decoded on the scheduler, not on an HTTP thread. */

static CallStep dispatch;

static void end(void *context) {
    RouteCall *call = context;
    if (call->eviction_listener.on_eviction) live_world_remove_eviction_listener(call->world, &call->eviction_listener);
    request_free(call);
    json_decref(call->unverified_token);
    free(call->forwarding);
    blob_release(call->job.progress);
    reply_free(&call->job.reply);
    live_world_release(call->world);
    free(call);
}

static bool is_stream(const Route *route) {
    return route->doc.reply_media_type && strcmp(route->doc.reply_media_type, "text/event-stream") == 0;
}

static bool check_access(RouteCall *call, const char *query_token) {
    AccessRequest request = {call->route ? call->route->role : ROLE_VIEWER, call->route ? call->world_id : NULL,
                             query_token};
    return access_check(&call->service->access, call->exchange, request, &call->caller, &call->job.reply);
}

/* Only the replica that has a world knows its tokens, so a token of a world that is not here is checked later. The 401
 * stays in the reply until that world is found. */
static bool defer_token_check(RouteCall *call, const char *query_token) {
    const char *bearer = access_bearer_token(call->exchange), *token = bearer ? bearer : query_token;
    Caller claimed;
    if (!call->service->cluster || call->job.reply.status != STATUS_UNAUTHENTICATED || !token ||
        !world_token_parse(token, &claimed)) {
        return false;
    }
    /* If the world is here, its verdict is final, and the database need not be asked. */
    LiveWorld *world = find_world_here(call->service, claimed.world_id);
    bool is_wrong = world && !world_token_verify(&call->service->worlds, token, &claimed);
    live_world_release(world);
    if (!is_wrong) call->unverified_token = json_string(token);
    return call->unverified_token;
}

/* A caller without access learns nothing else, not even which routes exist. */
static bool admit(RouteCall *call, const char *method, const char *path) {
    Reply *reply = &call->job.reply;
    MusterError error;
    if (cors_handle(&call->service->access.origins, call->exchange, method, reply)) return false;
    bool has_route = match_route(call, method, path);
    call->query_json = exchange_query(call->exchange, &error);
    json_t *token = NULL;
    /* Only streams accept a token in the query, because an EventSource can send no header. Elsewhere it would only end
     * up in logs. */
    bool asks_for_stream = has_route && is_stream(call->route);
    if (asks_for_stream) exchange_expect_stream(call->exchange);
    bool has_query =
        call->query_json && (!asks_for_stream || api_json_take(call->query_json, "access_token", &token, &error));
    bool is_allowed = check_access(call, json_string_value(token)) ||
                      (has_route && has_query && defer_token_check(call, json_string_value(token)));
    json_decref(token);
    return is_allowed && has_route && (has_query || reply_bad_input(reply, &error));
}

static void *begin(void *context, Exchange *exchange, const char *method, const char *path, size_t *max_body_bytes) {
    RouteCall *call = malloc(sizeof *call);
    if (!call) {
        Reply reply = {0};
        reply_no_memory(&reply);
        exchange_reply(exchange, &reply);
        return NULL;
    }
    *call = (RouteCall){.service = context, .exchange = exchange};
    if (!admit(call, method, path)) {
        call_finish(call);
        end(call);
        return NULL;
    }
    *max_body_bytes = request_max_body_bytes(call);
    return call;
}

static void hang_up(EvictionListener *eviction_listener) {
    exchange_hang_up(CONTAINER_OF(eviction_listener, RouteCall, eviction_listener)->exchange);
}

static bool find_world(RouteCall *call) {
    call->world = find_world_here(call->service, call->world_id);
    if (!call->world || !call->service->cluster || !is_stream(call->route)) return call->world;
    call->eviction_listener.on_eviction = hang_up;
    if (live_world_add_eviction_listener(call->world, &call->eviction_listener)) return true;
    call->eviction_listener.on_eviction = NULL;
    live_world_release(call->world);
    call->world = NULL;
    return false;
}

static void refuse_world(RouteCall *call) {
    reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "there is no world %s; GET /v1/worlds lists them",
               call->world_id);
    call_finish(call);
}

static void go_to_world(RouteCall *call) {
    switch (call->forwarding->location.kind) {
    case LOCATION_HERE: call_later(call, call->service->worlds.scheduler, dispatch); break;
    case LOCATION_NOWHERE: refuse_world(call); break;
    default: call_redirect(call);
    }
}

static void dispatch(RouteCall *call) {
    if (call->world_id[0] && !find_world(call)) {
        bool may_be_elsewhere = call->service->cluster && muster_is_valid_id(call->world_id);
        if (may_be_elsewhere) call_locate_world(call, call->world_id, go_to_world);
        if (!may_be_elsewhere) refuse_world(call);
    } else if (!request_read(call)) {
        call_finish(call);
    } else if (call->route->handle && call->world && live_world_is_loading(call->world)) {
        call_run_then(call, &await_load_job, call->route->handle);
    } else if (call->route->handle) {
        call->route->handle(call);
    } else {
        call_run(call, &call->route->job);
    }
}

/* The call is redirected to the replica of the token's world, whichever world it asks for, because only that replica
 * can tell a 401 from a 403. */
static void finish_token_check(RouteCall *call) {
    LocationKind kind = call->forwarding->location.kind;
    if (kind == LOCATION_ELSEWHERE || kind == LOCATION_IN_TRANSIT) {
        call_redirect(call);
    } else if (kind == LOCATION_HERE && check_access(call, json_string_value(call->unverified_token))) {
        reply_free(&call->job.reply);
        call_later(call, call->service->worlds.scheduler, dispatch);
    } else {
        call_finish(call);
    }
}

static void handle(void *context) {
    RouteCall *call = context;
    Cluster *cluster = call->service->cluster;
    if (cluster && !cluster_has_valid_leases(cluster) && strncmp(call->route->doc.path, "/v1/", 4) == 0) {
        reply_database_unreachable(&call->job.reply);
        call_finish(call);
    } else if (call->unverified_token) {
        Caller claimed;
        world_token_parse(json_string_value(call->unverified_token), &claimed);
        call_locate_world(call, claimed.world_id, finish_token_check);
    } else if (exchange_body(call->exchange)->size <= QUICK_BODY_BYTES) {
        dispatch(call);
    } else {
        call_later(call, call->service->worlds.scheduler, dispatch);
    }
}

HttpHandler routes_handler(Service *service) {
    return (HttpHandler){begin, handle, end, service};
}
