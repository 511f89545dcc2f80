/* Allocates blobs, counts their references, and compresses them with zstd. */
#include "service/collections/blob.h"

#include "api/json/json.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Positions and velocities hardly compress, so a higher level would buy little. */
enum { COMPRESSION_LEVEL = 1 };

static Blob *allocate(size_t size) {
    Blob *blob = malloc(sizeof *blob + size);
    if (!blob) return NULL;
    atomic_init(&blob->ref_count, 1);
    blob->size = size;
    return blob;
}

Blob *blob_copy(const void *bytes, size_t size) {
    Blob *blob = allocate(size);
    if (blob && size > 0) memcpy(blob->bytes, bytes, size);
    return blob;
}

static bool compress_into(Blob *blob, const void *bytes, size_t size) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context) return false;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    blob->size = ZSTD_compress2(context, blob->bytes, blob->size, bytes, size);
    ZSTD_freeCCtx(context);
    return !ZSTD_isError(blob->size);
}

Blob *blob_compress(const void *bytes, size_t size) {
    Blob *blob = allocate(ZSTD_compressBound(size));
    if (!blob || !compress_into(blob, bytes, size)) {
        free(blob);
        return NULL;
    }
    Blob *shrunk = realloc(blob, sizeof *blob + blob->size);
    return shrunk ? shrunk : blob;
}

Blob *blob_compress_json(const json_t *json) {
    char *text = api_json_dump(json, API_JSON_COMPACT);
    Blob *blob = text ? blob_compress(text, strlen(text)) : NULL;
    free(text);
    return blob;
}

uint8_t *blob_expand(const Blob *blob, size_t *size, bool *is_damaged) {
    /* No zstd block of 128 KiB takes under 4 bytes, so a frame that claims a greater ratio is damaged. */
    unsigned long long claimed = ZSTD_getFrameContentSize(blob->bytes, blob->size);
    *is_damaged = claimed / (ZSTD_BLOCKSIZE_MAX / 4) > blob->size;
    uint8_t *bytes = *is_damaged ? NULL : malloc(claimed + 1);
    if (!bytes) return NULL;
    *size = ZSTD_decompress(bytes, claimed, blob->bytes, blob->size);
    if (*size == claimed) return bytes;
    *is_damaged = ZSTD_getErrorCode(*size) != ZSTD_error_memory_allocation;
    free(bytes);
    return NULL;
}

Blob *blob_hold(Blob *blob) {
    if (blob) atomic_fetch_add(&blob->ref_count, 1);
    return blob;
}

void blob_release(Blob *blob) {
    if (blob && atomic_fetch_sub(&blob->ref_count, 1) == 1) free(blob);
}
