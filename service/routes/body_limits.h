/* The limits on a request's body depend on the flags, on what the body holds, and on the memory budget. */
#pragma once

#include "service/service.h"

typedef enum {
    BODY_ORDINARY,
    BODY_SCENARIO, /* The body may hold a whole scenario. */
    BODY_IMPORT,   /* The body is a snapshot or a replay. */
} BodyKind;

typedef struct {
    size_t max_bytes;
    ApiJsonLimits json;
} BodyLimits;

BodyLimits body_limits(const ServiceOptions *options, BodyKind kind);
