/* api_openapi makes the OpenAPI 3.1 document from a list of routes, and from the same schemas that decode their
 * requests. */
#pragma once

#include <jansson.h>

#include "api/json/shapes.h"

/* A link stands in for the example of a value that only the server can give, such as a generated id. */
typedef struct {
    const char *parameter;  /* This is NULL when the value is a binary body. */
    const char *source;     /* This is the id of the operation whose reply has the value. */
    const char *expression; /* This is where that reply has it, such as "$response.body#/id". */
} ApiLink;

/* An ApiExample is one request that works. A member that does not apply to the route is left zero. */
typedef struct {
    const char *operation_id;
    const char *parameters; /* This is a JSON object of the values of parameters, by name. */
    const char *body;
    ApiLink link;
} ApiExample;

/* An ApiRoute describes one route. A member that does not apply to the route is left zero. */
typedef struct {
    const char *method; /* The method is in capitals, such as "GET". */
    /* The path is a template such as "/v1/worlds/{id}/agents/{uniqueId}". A parameter whose name ends in "Id" is an
     * integer, and any other is a string. */
    const char *path;
    const char *operation_id; /* Generated clients name their function after this, such as "getAgent". */
    const char *tag;          /* The tag groups related routes, such as "Agents". */
    const char *summary;
    const char *description;
    const MusterSchema *query; /* Each field of this schema is a query parameter. */
    const MusterSchema *body;
    /* This shape describes the keys that the route reads by hand, beside those of `body` or as the whole body. */
    const ApiShape *body_shape;
    const char *body_media_type; /* This is the media type of a binary body, which may be an alternative to JSON. */
    const ApiShape *reply;       /* For "text/event-stream", this shape describes the data of each message. */
    const MusterSchema *reply_config;   /* This schema describes a reply that api_encode makes. */
    const char *reply_media_type;       /* This is set only when the reply is not JSON. */
    const char *other_reply_media_type; /* A request may ask for a reply of this type in place of JSON. */
    const ApiExample *example;
    bool takes_request_id; /* This adds `requestId` to the query and to a JSON body. */
    bool is_public;        /* A public route needs no token. */
} ApiRoute;

/* Returns the document, or NULL when memory runs out. It describes a bearer token only when some route is not
 * public. */
json_t *api_openapi(const ApiRoute *routes, int32_t route_count);
