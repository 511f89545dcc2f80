/* Builds the OpenAPI document from the table of routes. */
#include "service/routes/examples.h"
#include "service/routes/routes.h"

#include <assert.h>
#include <string.h>

enum { MAX_ROUTES = 128, MAX_MEMBERS = 16 };

/* A body's member that names no field stands for the command's field of the same name. That field is looked up here,
 * because no constant initialiser can point to it. */
static const MusterField *command_field(const char *name) {
    for (int32_t type = 0; type < MUSTER_COMMAND_TYPE_COUNT; type++) {
        const MusterSchema *schema = muster_command_schema((MusterCommandType)type);
        if (schema->field_count > 0 && strcmp(schema->fields[0].name, name) == 0) return schema->fields;
    }
    return NULL;
}

typedef struct {
    ApiShape shape;
    ApiMember members[MAX_MEMBERS];
} CompletedShape;

static const ApiShape *complete(const ApiShape *shape, CompletedShape *completed) {
    assert(shape->member_count <= MAX_MEMBERS);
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
    ApiRoute docs[MAX_ROUTES];
    CompletedShape shapes[MAX_ROUTES];
    RouteWalk walk = {0};
    int32_t count = 0;
    for (const Route *route; (route = route_next(&walk)); count++) {
        assert(count < MAX_ROUTES);
        docs[count] = route->doc;
        docs[count].is_public = route->role == ROLE_ANYONE;
        if (route->has_command_body) docs[count].body = muster_command_schema(route->command_type);
        docs[count].example = route_example(route->doc.operation_id);
        if (route->doc.body_shape) docs[count].body_shape = complete(route->doc.body_shape, &shapes[count]);
    }
    return api_openapi(docs, count);
}
