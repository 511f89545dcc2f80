/* Keeps the latest compressed segments by the hash of their text. Streams that send the same text thus share its
 * compression, whatever their filters. Any thread may use it. */
#pragma once

#include "api/support/buffer.h"
#include "service/collections/blob.h"

#include <pthread.h>

enum { SEGMENT_SLOTS = 4096 };

typedef struct {
    uint64_t low, high;
} SegmentKey;

typedef struct {
    SegmentKey key;
    uint32_t crc;
    Blob *bytes; /* This is NULL in an empty slot. */
} CachedSegment;

typedef struct {
    uint64_t seed; /* It is secret, so that no caller can make two texts collide. */
    atomic_int user_count;
    pthread_mutex_t lock; /* Guards the members below. */
    ApiCharge charge;
    int32_t next_evicted;
    CachedSegment slots[SEGMENT_SLOTS];
} SegmentCache;

/* The cache must be zeroed before. */
void segment_cache_init(SegmentCache *cache);
/* Each compressed stream is a user. The cache is emptied when the last one leaves. */
void segment_cache_join(SegmentCache *cache);
void segment_cache_leave(SegmentCache *cache);

SegmentKey segment_cache_key(const SegmentCache *cache, const char *text, size_t size);
/* Appends the segment and gives its text's CRC, or returns false if it is not there. */
bool segment_cache_read(SegmentCache *cache, SegmentKey key, uint32_t *crc, ApiBuffer *out);
void segment_cache_write(SegmentCache *cache, SegmentKey key, uint32_t crc, const char *bytes, size_t size);
