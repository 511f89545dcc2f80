/* A counting sort. Each part of the list counts its items of each bucket, and then writes them to places of its own. */
#include "world/state.h"

enum { ITEMS_PER_PART = 2048, MOST_PARTS = 32 };

typedef struct {
    MusterWorld *world;
    BucketOf *bucket_of;
    int32_t item_count, part_count, bucket_count;
    int32_t *homes;  /* Each item's bucket. One more bucket, past the last, takes those that have none. */
    int32_t *counts; /* Each part has a count for each bucket. */
    int32_t *indices;
} BucketSort;

static IndexRange part_items(const BucketSort *sort, int64_t part) {
    return (IndexRange){(int32_t)(part * sort->item_count / sort->part_count),
                        (int32_t)((part + 1) * sort->item_count / sort->part_count)};
}

static int32_t *part_counts(const BucketSort *sort, int32_t part) {
    return sort->counts + (size_t)part * (size_t)(sort->bucket_count + 1);
}

static void count_part(void *argument, int32_t part) {
    const BucketSort sort = *(const BucketSort *)argument;
    int32_t *counts = memset(part_counts(&sort, part), 0, (size_t)(sort.bucket_count + 1) * sizeof *counts);
    IndexRange items = part_items(&sort, part);
    for (int32_t i = items.begin; i < items.end; i++) {
        int32_t bucket = sort.bucket_of(sort.world, i);
        sort.homes[i] = bucket == NO_BUCKET ? sort.bucket_count : bucket;
    }
    for (int32_t i = items.begin; i < items.end; i++) counts[sort.homes[i]]++;
}

/* Turns each part's count of a bucket into the place at which that part writes. */
static void place_buckets(const BucketSort *sort, int32_t *ends) {
    for (int32_t bucket = 0, total = 0; bucket <= sort->bucket_count; bucket++) {
        for (int32_t part = 0; part < sort->part_count; part++) {
            int32_t *count = &part_counts(sort, part)[bucket], start = total;
            total += *count;
            *count = start;
        }
        ends[bucket] = total;
    }
}

static void scatter_part(void *argument, int32_t part) {
    const BucketSort sort = *(const BucketSort *)argument;
    int32_t *next = part_counts(&sort, part);
    IndexRange items = part_items(&sort, part);
    for (int32_t i = items.begin; i < items.end; i++) sort.indices[next[sort.homes[i]]++] = i;
}

bool buckets_fill(MusterWorld *world, Buckets *buckets, int32_t bucket_count, int32_t item_count, BucketOf *bucket_of) {
    Memory *memory = &world->memory;
    int32_t part_count = min_int(item_count / ITEMS_PER_PART + 1, MOST_PARTS);
    buckets->ends.count = 0;
    if (item_count == 0) return true;
    if (!ARRAY_RESERVE_TOTAL(memory, &buckets->indices, item_count) ||
        !ARRAY_RESERVE_TOTAL(memory, &buckets->ends, bucket_count + 1) ||
        !ARRAY_RESERVE_TOTAL(memory, &buckets->scratch, item_count + (int64_t)part_count * (bucket_count + 1)))
        return false;
    BucketSort sort = {world,
                       bucket_of,
                       item_count,
                       part_count,
                       bucket_count,
                       buckets->scratch.items,
                       buckets->scratch.items + item_count,
                       buckets->indices.items};
    run_in_parallel(world, part_count, count_part, &sort);
    place_buckets(&sort, buckets->ends.items);
    run_in_parallel(world, part_count, scatter_part, &sort);
    buckets->ends.count = bucket_count;
    return true;
}

void buckets_free(Memory *memory, Buckets *buckets) {
    ARRAY_FREE(memory, &buckets->indices);
    ARRAY_FREE(memory, &buckets->ends);
    ARRAY_FREE(memory, &buckets->scratch);
}
