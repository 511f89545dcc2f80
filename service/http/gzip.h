/* Compresses response bodies as gzip, in segments that each stand alone and end with a flush. So a connection keeps no
 * compressor, a client gets each tick at once, and streams that send the same text share the work on it. */
#pragma once

#include "service/http/segment_cache.h"

enum { GZIP_SEGMENT_BYTES = 64 << 10 };

/* One body's progress. A zeroed one is at its start. */
typedef struct {
    uint32_t crc, size; /* Of the text so far. */
    bool has_begun, has_ended;
} Gzip;

/* Tells whether the value of an Accept-Encoding header, which may be NULL, allows gzip. */
bool gzip_is_accepted(const char *header);

/* Appends at most GZIP_SEGMENT_BYTES of text as one segment. `cache` may be NULL. */
void gzip_append(Gzip *gzip, const char *text, size_t size, SegmentCache *cache, ApiBuffer *out);
void gzip_end(Gzip *gzip, ApiBuffer *out);
