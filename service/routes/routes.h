/* Defines a route of the HTTP API. One table of routes drives dispatch, access and the OpenAPI document. */
#pragma once

#include "api/openapi/openapi.h"
#include "api/viewpoint/viewpoint.h"
#include "service/service.h"

typedef struct RouteCall RouteCall;

/* A request passes the access check, has its query and body decoded by the schemas in `doc`, goes to `prepare`, and
 * ends in `handle` or, when that is NULL, in `job`. */
typedef struct {
    /* The method, path and schemas. A path with `{id}` names a world, and gives a 404 when there is none. */
    ApiRoute doc;
    Role role;
    bool has_command_body; /* The body is a command of `command_type`, and `doc.body` is not used. */
    MusterCommandType command_type;
    bool reads_body_itself; /* `prepare` decodes the body, and `doc` only describes it. */
    bool takes_scenario;    /* The body may hold a whole scenario, and has higher limits for that. */

    /* A long body is parsed without the items of the list under this key, which stay as text in `call->long_list`. */
    const char *long_list_key;

    size_t work_size; /* The size of `call->work`, which starts zeroed. */
    void (*free_work)(void *work);
    /* Reads what the schemas do not, or is NULL. It returns false with the reason in the call's reply. */
    bool (*prepare)(RouteCall *call, json_t *body);
    JobType job; /* The job that is posted to the world when the route has no `handle`. */
    /* Answers with what the caller may know. It is called by a job that runs viewpoint_read. */
    void (*read)(RouteCall *call, const ApiViewpoint *viewpoint);
    void (*handle)(RouteCall *call); /* Takes the call over, and must see to it that it is finished. */
} Route;

/* The routes of one file, as a list that ends in NULL. */
typedef const Route *RouteList[];

/* An iterator over all routes. Start with it zeroed. */
typedef struct {
    int32_t list, index;
} RouteWalk;

/* Returns the next route, or NULL after the last. */
const Route *route_next(RouteWalk *walk);

/* Returns the handler that connects the HTTP server to the routes. */
HttpHandler routes_handler(Service *service);

/* Returns the OpenAPI document, or NULL when memory runs out. */
json_t *routes_openapi(void);
