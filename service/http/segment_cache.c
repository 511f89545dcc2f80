/* Each key has one slot. When the cache is full, slots are emptied in turn. */
#include "service/http/segment_cache.h"

#include <sodium.h>
#include <xxhash.h>

enum { LIMIT_BYTES = 16 << 20 };

void segment_cache_init(SegmentCache *cache) {
    randombytes_buf(&cache->seed, sizeof cache->seed);
    pthread_mutex_init(&cache->lock, NULL);
    cache->charge.priority = API_PRIORITY_CACHE;
}

static void evict(SegmentCache *cache, CachedSegment *slot) {
    if (!slot->bytes) return;
    api_charge_remove(&cache->charge, slot->bytes->size);
    blob_release(slot->bytes);
    slot->bytes = NULL;
}

void segment_cache_join(SegmentCache *cache) {
    atomic_fetch_add(&cache->user_count, 1);
}

void segment_cache_leave(SegmentCache *cache) {
    if (atomic_fetch_sub(&cache->user_count, 1) > 1) return;
    pthread_mutex_lock(&cache->lock);
    for (int32_t i = 0; i < SEGMENT_SLOTS && cache->charge.bytes > 0; i++) evict(cache, &cache->slots[i]);
    pthread_mutex_unlock(&cache->lock);
}

SegmentKey segment_cache_key(const SegmentCache *cache, const char *text, size_t size) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(text, size, cache->seed);
    return (SegmentKey){hash.low64, hash.high64};
}

bool segment_cache_read(SegmentCache *cache, SegmentKey key, uint32_t *crc, ApiBuffer *out) {
    pthread_mutex_lock(&cache->lock);
    const CachedSegment *slot = &cache->slots[key.low % SEGMENT_SLOTS];
    Blob *bytes = slot->key.low == key.low && slot->key.high == key.high ? blob_hold(slot->bytes) : NULL;
    *crc = slot->crc;
    pthread_mutex_unlock(&cache->lock);
    if (!bytes) return false;
    api_buffer_append(out, bytes->bytes, bytes->size);
    blob_release(bytes);
    return true;
}

void segment_cache_write(SegmentCache *cache, SegmentKey key, uint32_t crc, const char *bytes, size_t size) {
    Blob *copy = blob_copy(bytes, size);
    if (!copy) return;
    pthread_mutex_lock(&cache->lock);
    CachedSegment *slot = &cache->slots[key.low % SEGMENT_SLOTS];
    evict(cache, slot);
    while (cache->charge.bytes + size > LIMIT_BYTES) {
        evict(cache, &cache->slots[cache->next_evicted]);
        cache->next_evicted = (cache->next_evicted + 1) % SEGMENT_SLOTS;
    }
    bool is_kept = api_charge_add(&cache->charge, size);
    if (is_kept) *slot = (CachedSegment){key, crc, copy};
    pthread_mutex_unlock(&cache->lock);
    if (!is_kept) blob_release(copy);
}
