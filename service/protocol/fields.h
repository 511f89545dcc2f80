/* These macros shorten the rows of the service's own field tables, which describe flags, queries and bodies. */
#pragma once

#include "muster/schema.h"

#define FIELD(Type, member, key, field_kind) .name = (key), .kind = (field_kind), .offset = offsetof(Type, member)
#define FIELD_BOOL(Type, member, key) FIELD(Type, member, key, MUSTER_FIELD_BOOL)
#define FIELD_INT(Type, member, key, value, low, high)                                                                 \
    FIELD(Type, member, key, MUSTER_FIELD_INT), .default_value = (value), .min = (low), .max = (high)
#define FIELD_OPTIONAL_INT(Type, member, key, low, high)                                                               \
    FIELD(Type, member, key, MUSTER_FIELD_INT), .flags = MUSTER_FIELD_OPTIONAL, .min = (low), .max = (high)
#define FIELD_TEXT(Type, member, key, bytes)                                                                           \
    FIELD(Type, member, key, MUSTER_FIELD_TEXT), .flags = MUSTER_FIELD_OPTIONAL, .max = (bytes)
#define FIELD_LIST(Type, member, key, of, most)                                                                        \
    FIELD(Type, member, key, MUSTER_FIELD_LIST), .item = &(of), .max = (most)
/* Includes the fields of another schema, as if they were this schema's own. */
#define FIELDS_OF(Type, member, of) FIELD(Type, member, "", MUSTER_FIELD_STRUCT), .schema = &(of)

#define SCHEMA_OF(title, Type, rows)                                                                                   \
    .name = (title), .size = sizeof(Type), .fields = (rows), .field_count = MUSTER_COUNT_OF(rows)

/* A seed must fit a double exactly. */
#define HIGHEST_SEED ((INT64_C(1) << 53) - 1)
#define FIELD_OPTIONAL_SEED(Type, member, key)                                                                         \
    FIELD(Type, member, key, MUSTER_FIELD_LONG), .flags = MUSTER_FIELD_OPTIONAL, .min = (double)-HIGHEST_SEED,         \
                                                 .max = (double)HIGHEST_SEED
