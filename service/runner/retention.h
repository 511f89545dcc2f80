/* Retention decides how much of a world's history is kept. */
#pragma once

#include "service/store/store.h"

enum {
    RETAINED_CHECKPOINTS_AT_LEAST = 2, /* With two, a damaged checkpoint has another to fall back to. */
    RETAINED_CHECKPOINTS_AT_MOST = 1000,
};

typedef struct {
    Moment keep_from;   /* The oldest moment to keep, or zero when everything is kept. */
    int64_t kept_bytes; /* The weight of the checkpoints that are kept. */
} Retention;

/* Keeps the newest checkpoints that fit in `limit_bytes`, with the journal between them. */
Retention retention_choose(const Checkpoints *checkpoints, int64_t limit_bytes);
