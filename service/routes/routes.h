/* The HTTP API. One table of routes drives dispatch, access and the OpenAPI document. */
#pragma once

#include "api/openapi/openapi.h"
#include "api/viewpoint/viewpoint.h"
#include "service/service.h"

typedef struct Call Call;

/* A request goes: access, query and body decoded by `doc`'s schemas, `prepare`, and then `job` or `handle`. */
typedef struct {
    ApiRoute doc; /* A path with `{id}` is a world's, and is a 404 when there is none. */
    Role role;
    bool has_command_body; /* In place of `doc.body`: the body is a command of this type. */
    MusterCommandType command_type;
    bool reads_body_itself; /* In `prepare`; `doc` only describes it. */

    size_t work_size; /* Of `call->work`, which starts zeroed. */
    void (*free_work)(void *work);
    /* Reads what the schemas do not. False with the reason in the reply. May be NULL. */
    bool (*prepare)(Call *call, json_t *body);
    JobType job;
    /* For a job that runs viewpoint_read: answers with what the caller may know. */
    void (*read)(Call *call, const ApiViewpoint *viewpoint);
    void (*handle)(Call *call);
} Route;

/* Those of one file. It ends in NULL. */
typedef const Route *RouteList[];

/* All zero is before the first. */
typedef struct {
    int32_t list, index;
} RouteWalk;

/* NULL after the last. */
const Route *route_next(RouteWalk *walk);

HttpHandler routes_handler(Service *service);

/* NULL without memory. */
json_t *routes_openapi(void);
