/* The one table of routes, and the OpenAPI document that is made of it. */
#include "service/routes/table.h"

#include <string.h>

const Route *const routes[] = {
    &health_route,
    &readiness_route,
    &metrics_route,
    &openapi_route,
    &create_world_route,
    &list_worlds_route,
    &get_world_route,
    &update_world_route,
    &delete_world_route,
    &step_route,
    &run_route,
    &pause_route,
    &reset_route,
    &scenario_route,
    &hash_route,
    &events_route,
    &list_receivers_route,
    &put_receiver_route,
    &get_receiver_route,
    &delete_receiver_route,
    &create_token_route,
    &list_tokens_route,
    &delete_token_route,
    &spawn_route,
    &bind_route,
    &order_route,
    &despawn_route,
    &list_agents_route,
    &get_agent_route,
    &list_projectiles_route,
    &spawn_fx_route,
    &despawn_fx_route,
    &list_fx_hosts_route,
    &get_fx_host_route,
    &pools_route,
    &migrate_route,
    &snapshot_route,
    &fork_route,
    &import_route,
    &resync_route,
    &hashes_route,
    &replay_route,
    &journal_route,
    &follow_route,
    &observation_route,
    &batch_step_route,
    &create_matchup_route,
    &get_matchup_route,
    &cancel_matchup_route,
    &dashboard_route,
    &dashboard_file_route,
};
const int32_t route_count = MUSTER_COUNT_OF(routes);

enum { MOST_MEMBERS = 8 };

/* A body's member that names no field stands for the command's field of its name, which no constant can point to. */
static const MusterField *command_field(const char *name) {
    for (int32_t type = 0; type < MUSTER_COMMAND_TYPE_COUNT; type++) {
        const MusterSchema *schema = muster_command_schema((MusterCommandType)type);
        if (schema->field_count > 0 && strcmp(schema->fields[0].name, name) == 0) return schema->fields;
    }
    return NULL;
}

typedef struct {
    ApiShape shape;
    ApiMember members[MOST_MEMBERS];
} CompletedShape;

static const ApiShape *complete(const ApiShape *shape, CompletedShape *completed) {
    completed->shape = *shape;
    completed->shape.members = completed->members;
    for (int32_t i = 0; i < shape->member_count; i++) {
        ApiMember *member = &completed->members[i];
        *member = shape->members[i];
        if (member->kind == API_FIELD && !member->field) member->field = command_field(member->name);
    }
    return &completed->shape;
}

json_t *routes_openapi(void) {
    ApiRoute docs[MUSTER_COUNT_OF(routes)];
    CompletedShape shapes[MUSTER_COUNT_OF(routes)];
    for (int32_t i = 0; i < route_count; i++) {
        const Route *route = routes[i];
        docs[i] = route->doc;
        docs[i].is_public = route->role == ROLE_ANYONE;
        if (route->has_command_body) docs[i].body = muster_command_schema(route->command_type);
        if (route->doc.body_shape && !route->reads_body_itself)
            docs[i].body_shape = complete(route->doc.body_shape, &shapes[i]);
    }
    return api_openapi(docs, route_count);
}
