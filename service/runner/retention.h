/* How much of a world's past is kept. */
#pragma once

#include "service/store/store.h"

enum {
    RETAINED_CHECKPOINTS_AT_LEAST = 2, /* So that a damaged one has another to fall back to. */
    RETAINED_CHECKPOINTS_AT_MOST = 1000,
};

typedef struct {
    Moment keep_from; /* Zero when all is kept. */
    int64_t kept_bytes;
} Retention;

/* Keeps the newest checkpoints that fit in `limit_bytes`, with the journal between them. */
Retention retention_choose(const Checkpoints *checkpoints, int64_t limit_bytes);
