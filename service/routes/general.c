/* Implements the routes that belong to no world: health, readiness, metrics, the OpenAPI document and FX migration. */
#include "api/codec/migrate.h"
#include "service/metrics/metrics.h"
#include "service/routes/call.h"

static void answer_health(RouteCall *call) {
    api_buffer_append_text(&call->job.reply.body, "{\"status\":\"ok\"}");
    call_finish(call);
}

static const ApiMember health[] = {{"status", API_CONSTANT, .text = "ok"}};
static const ApiShape health_shape = {"ServerHealth", "The server is answering.", API_MEMBERS(health)};

static const Route health_route = {
    {"GET", "/healthz", "getHealth", "Server", "Whether the server is alive", .reply = &health_shape},
    ROLE_ANYONE,
    .handle = answer_health,
};

static void answer_readiness(RouteCall *call) {
    MusterError why_not;
    if (service_is_ready(call->service, &why_not)) {
        answer_health(call);
        return;
    }
    reply_fail(&call->job.reply, STATUS_UNAVAILABLE, "", "%s", why_not.message);
    call_finish(call);
}

static const Route readiness_route = {
    {"GET", "/readyz", "getReadiness", "Server", "Whether the server can take requests",
     "When it cannot, the answer is a 503 that says why.", .reply = &health_shape},
    ROLE_ANYONE,
    .handle = answer_readiness,
};

static void answer_metrics(RouteCall *call) {
    call->job.reply.media_type = METRICS_MEDIA_TYPE;
    metrics_write(&call->job.reply.body, call->service);
    call_finish(call);
}

static const Route metrics_route = {
    {"GET", "/metrics", "getMetrics", "Server", "This server's metrics, for Prometheus",
     .reply_media_type = "text/plain"},
    ROLE_MONITOR,
    .handle = answer_metrics,
};

static void write_openapi(RouteCall *call) {
    json_t *document = routes_openapi();
    if (document) api_json_write(&call->job.reply.body, document, API_JSON_INDENTED);
    if (!document) reply_no_memory(&call->job.reply);
    json_decref(document);
    call_finish(call);
}

static void answer_openapi(RouteCall *call) {
    call_later(call, call->service->worlds.history_scheduler, write_openapi);
}

static const Route openapi_route = {
    {"GET", "/openapi.json", "getOpenApi", "Server", .summary = "This document"},
    ROLE_ANYONE,
    .handle = answer_openapi,
};

static bool migrate(RouteCall *call, json_t *body) {
    MusterError error;
    json_t *migrated = api_migrate_fx_configs(body, &error);
    if (!migrated) return reply_bad_input(&call->job.reply, &error);
    reply_json(&call->job.reply, migrated);
    return true;
}

static const Route migrate_route = {
    {"POST", "/v1/fxConfigs:migrate", "migrateFxConfigs", "FX", "Rewrites legacy FX configs in today's form",
     .body = &api_migration_schema, .reply = &api_migration_reply_shape, .takes_request_id = true},
    .reads_body_itself = true,
    .prepare = migrate,
    .handle = call_finish,
};

const RouteList general_routes = {&health_route,  &readiness_route, &metrics_route,
                                  &openapi_route, &migrate_route,   NULL};
