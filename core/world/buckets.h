/* Sorting the indices of one of the world's lists into buckets, in parallel. Mostly each chunk has a bucket, and then
 * works through the items that concern its agents. */
#pragma once

#include "muster/world.h"
#include "support/memory.h"

enum { NO_BUCKET = -1 };

typedef struct {
    ARRAY(int32_t) indices; /* The buckets follow one another here, and the indices rise within each. */
    ARRAY(int32_t) ends;    /* Each bucket ends at this place in `indices`. There are none if the list was empty. */
    ARRAY(int32_t) scratch;
} Buckets;

typedef struct {
    const int32_t *indices;
    int32_t count;
} Bucket;

/* Returns the bucket of the list's item at `index`, or NO_BUCKET. Any worker may call it, once for each item. */
typedef int32_t BucketOf(MusterWorld *world, int32_t index);

/* Returns false if memory runs out, and then all buckets are empty. */
bool buckets_fill(MusterWorld *world, Buckets *buckets, int32_t bucket_count, int32_t item_count, BucketOf *bucket_of);
void buckets_free(Memory *memory, Buckets *buckets);

static inline Bucket bucket_at(const Buckets *buckets, int32_t bucket) {
    if (bucket >= buckets->ends.count) return (Bucket){0};
    int32_t begin = bucket > 0 ? buckets->ends.items[bucket - 1] : 0;
    return (Bucket){buckets->indices.items + begin, buckets->ends.items[bucket] - begin};
}
