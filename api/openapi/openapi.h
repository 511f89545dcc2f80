/* The OpenAPI 3.1 document, made from the tables that also decode requests. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

/* Whatever does not apply is left zero. */
typedef struct {
    const char *method; /* "GET" */
    /* "/v1/worlds/{id}/agents/{uniqueId}". A parameter whose name ends in "Id" is an integer; any other is a text. */
    const char *path;
    const char *operation_id; /* "getAgent" */
    const char *tag;          /* "Agents" */
    const char *summary;
    const char *description;
    const MusterSchema *query; /* Each field is a parameter. */
    const MusterSchema *body;
    const ApiShape *body_shape;       /* The keys that are read by hand: beside those of `body`, or the whole body. */
    const char *body_media_type;      /* Of a binary body, which may be an alternative to a JSON one. */
    const ApiShape *reply;            /* With "text/event-stream": of each message's data. */
    const MusterSchema *reply_config; /* For a reply made by api_encode. */
    const char *reply_media_type;     /* Where it is not JSON. */
    bool takes_request_id;            /* Adds `requestId` to the query and to a JSON body. */
    bool is_public;                   /* Needs no token. */
} ApiRoute;

/* A bearer token is described only when some route is not public. NULL without memory. */
json_t *api_openapi(const ApiRoute *routes, int32_t route_count);
