/* What replies and events look like, for the OpenAPI document. Inputs are described by their MusterSchema. */
#pragma once

#include "muster/schema.h"

typedef enum {
    API_BOOLEAN,
    API_INTEGER,
    API_NUMBER,
    API_TEXT,
    API_HASH,
    API_ENUM,           /* One of `names`. */
    API_VECTOR,         /* `length` numbers. */
    API_SHAPE,          /* An object of `shape`. */
    API_CONFIG,         /* An object of `schema`. */
    API_FIELD,          /* Whatever `field` describes. */
    API_EVENT_STATE,    /* One of the states of `event_type`. */
    API_CONSTANT,       /* Always `text`. */
    API_STORED_COMMAND, /* Any command as a replay holds it. */
} ApiMemberKind;

enum {
    API_LIST = 1 << 0,     /* A list of the kind. */
    API_OPTIONAL = 1 << 1, /* May be absent. */
    API_NULLABLE = 1 << 2,
    API_OR_BOOLEAN = 1 << 3, /* `true` or `false` may stand in its place. */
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
    const char *name; /* UpperCamel, and unique among shapes and schemas. */
    const char *help;
    const ApiMember *members;
    int32_t member_count;
    const ApiShape *base;       /* It has all the members of this too. May be NULL. */
    const MusterSchema *config; /* And all the fields of this. May be NULL. */
    /* In place of members: it is one of these, whose first members are API_CONSTANTs called `type`. */
    const ApiShape *variants;
    int32_t variant_count;
};

#define API_MEMBERS(rows) .members = (rows), .member_count = MUSTER_COUNT_OF(rows)

/* Of api/views/views.h. A World may have `warnings`. */
extern const ApiShape api_world_shape, api_team_shape, api_outcome_shape, api_pools_shape, api_hash_shape;
extern const ApiShape api_agent_shape, api_projectile_shape, api_fx_host_shape;
extern const ApiShape api_spawn_reply_shape, api_order_reply_shape, api_order_result_shape, api_despawn_reply_shape;
extern const ApiShape api_fx_spawn_reply_shape, api_fx_despawn_reply_shape;

/* Parts that both replies and events have. */
extern const ApiShape api_statistics_shape, api_fx_placement_shape, api_fx_component_shape;

extern const ApiShape api_empty_shape, api_error_shape, api_migration_reply_shape, api_replay_shape;

/* Any one event of api/events/writer.h, told apart by its `type`. */
extern const ApiShape api_event_shape;
