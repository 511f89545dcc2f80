/* A shape is a table that describes the JSON of a reply or an event. The OpenAPI document is made from shapes, and
 * tests check real output against them. Requests need none, because their MusterSchema describes them. */
#pragma once

#include "muster/schema.h"

typedef enum {
    API_BOOLEAN,
    API_INTEGER,
    API_NUMBER,
    API_TEXT,
    API_HASH,
    API_ENUM,           /* The value is one of `names`. */
    API_VECTOR,         /* The value is a list of `length` numbers. */
    API_SHAPE,          /* The value is an object that `shape` describes. */
    API_CONFIG,         /* The value is an object that `schema` describes. */
    API_FIELD,          /* The value is whatever `field` describes. */
    API_EVENT_STATE,    /* The value is one of the states of `event_type`. */
    API_CONSTANT,       /* The value is always `text`. */
    API_STORED_COMMAND, /* The value is any command, in the form in which a replay holds it. */
} ApiMemberKind;

enum {
    API_LIST = 1 << 0,     /* The member is a list of values of its kind. */
    API_OPTIONAL = 1 << 1, /* The member may be absent. */
    API_NULLABLE = 1 << 2,
    API_OR_BOOLEAN = 1 << 3, /* The member may be `true` or `false` instead. */
    API_MAP = 1 << 4,        /* The member is an object with any keys, each of which has such a value or list. */
};

typedef struct ApiShape ApiShape;

typedef struct {
    const char *name;
    ApiMemberKind kind;
    uint32_t flags;
    const char *help;
    int32_t length;
    const MusterEnum *names;
    const ApiShape *shape;
    const MusterSchema *schema;
    const MusterField *field;
    const char *text;
    int32_t event_type;
} ApiMember;

struct ApiShape {
    const char *name; /* The name is in UpperCamelCase, and is unique among shapes and schemas. */
    const char *help;
    const ApiMember *members;
    int32_t member_count;
    const ApiShape *base;       /* If this is not NULL, the shape has all of its members too. */
    const MusterSchema *config; /* If this is not NULL, the shape has all of its fields too. */
    /* A shape may have variants in place of members. A value is then one of the variants, and the first member of each
     * is an API_CONSTANT called `type` that tells them apart. */
    const ApiShape *variants;
    int32_t variant_count;
};

#define API_MEMBERS(rows) .members = (rows), .member_count = MUSTER_COUNT_OF(rows)

/* Any route may give these two replies. Every other shape is declared beside the code that writes its JSON. */
extern const ApiShape api_empty_shape, api_error_shape;

/* An error's details are protobuf's `Any` values. This type of Google's has just a `field` and a `description`. */
#define API_ERROR_DETAIL_TYPE "type.googleapis.com/google.rpc.BadRequest.FieldViolation"
extern const ApiShape api_error_detail_shape;
#define API_ERROR_DETAILS_MEMBER                                                                                       \
    "details", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &api_error_detail_shape, .help = "For programs."
