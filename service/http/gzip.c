/* Frames zlib's raw deflate blocks as one gzip member, as RFC 1952 describes. */
#include "service/http/gzip.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>

/* A higher level takes twice the time for a tenth less. */
enum { LEVEL = 1, MEMORY_LEVEL = 8, FLUSH_BYTES = 16 };

bool gzip_is_accepted(const char *header) {
    bool accepts_any = false;
    for (const char *item = header; item && *(item += strspn(item, ", \t")); item += strcspn(item, ",")) {
        size_t length = strcspn(item, ",; \t");
        const char *equals = item + strcspn(item, ",=");
        bool is_wanted = *equals != '=' || strtod(equals + 1, NULL) > 0;
        if (length == strlen("gzip") && strncasecmp(item, "gzip", length) == 0) return is_wanted;
        if (length == 1 && *item == '*') accepts_any = is_wanted;
    }
    return accepts_any;
}

static pthread_key_t compressor_key;

static void free_compressor(void *compressor) {
    deflateEnd(compressor);
    free(compressor);
}

static void create_key(void) {
    pthread_key_create(&compressor_key, free_compressor);
}

/* A compressor takes 256 KiB, so each thread keeps one. */
static z_stream *fresh_compressor(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    z_stream *compressor = pthread_getspecific(compressor_key);
    if (compressor) return deflateReset(compressor) == Z_OK ? compressor : NULL;
    compressor = calloc(1, sizeof *compressor);
    if (compressor &&
        deflateInit2(compressor, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK &&
        pthread_setspecific(compressor_key, compressor) == 0)
        return compressor;
    if (compressor) free_compressor(compressor);
    return NULL;
}

static void deflate_segment(const char *text, size_t size, ApiBuffer *out) {
    z_stream *compressor = fresh_compressor();
    if (!compressor) out->failed = true;
    size_t room = compressor ? deflateBound(compressor, size) + FLUSH_BYTES : 0;
    char *start = api_buffer_reserve(out, room);
    if (!start || !compressor) return;
    compressor->next_in = (const Bytef *)text;
    compressor->avail_in = (uInt)size;
    compressor->next_out = (Bytef *)start;
    compressor->avail_out = (uInt)room;
    deflate(compressor, Z_SYNC_FLUSH);
    assert(compressor->avail_in == 0 && compressor->avail_out > 0);
    out->size += room - compressor->avail_out;
}

static void begin(Gzip *gzip, ApiBuffer *out) {
    static const uint8_t header[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xFF};
    if (!gzip->has_begun) api_buffer_append(out, header, sizeof header);
    gzip->has_begun = true;
}

void gzip_append(Gzip *gzip, const char *text, size_t size, SegmentCache *cache, ApiBuffer *out) {
    assert(size <= GZIP_SEGMENT_BYTES && !gzip->has_ended);
    begin(gzip, out);
    SegmentKey key = cache ? segment_cache_key(cache, text, size) : (SegmentKey){0};
    uint32_t crc;
    if (!cache || !segment_cache_read(cache, key, &crc, out)) {
        size_t start = out->size;
        crc = (uint32_t)crc32_z(0, (const Bytef *)text, size);
        deflate_segment(text, size, out);
        if (cache && !out->failed) segment_cache_write(cache, key, crc, out->bytes + start, out->size - start);
    }
    gzip->crc = (uint32_t)crc32_combine(gzip->crc, crc, (z_off_t)size);
    gzip->size += (uint32_t)size;
}

void gzip_end(Gzip *gzip, ApiBuffer *out) {
    static const uint8_t empty_last_block[] = {3, 0};
    const uint32_t trailer[] = {htole32(gzip->crc), htole32(gzip->size)};
    if (gzip->has_ended) return;
    begin(gzip, out);
    api_buffer_append(out, empty_last_block, sizeof empty_last_block);
    api_buffer_append(out, trailer, sizeof trailer);
    gzip->has_ended = true;
}
