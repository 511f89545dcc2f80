/* A blob is an immutable, reference-counted run of bytes. Threads share checkpoints, frames and stored values as
 * blobs. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    atomic_int ref_count;
    size_t size;
    uint8_t bytes[];
} Blob;

/* Each returns a new blob with one reference, or NULL when memory runs out. */
Blob *blob_copy(const void *bytes, size_t size);
Blob *blob_compress(const void *bytes, size_t size);
Blob *blob_compress_json(const json_t *json); /* A NULL `json` gives NULL. */

/* Decompresses a blob into bytes that the caller frees. Returns NULL when the blob is damaged or memory runs out,
 * and `*is_damaged` tells which. */
uint8_t *blob_expand(const Blob *blob, size_t *size, bool *is_damaged);

/* These add and drop a reference. Both accept NULL. */
Blob *blob_hold(Blob *blob);
void blob_release(Blob *blob);
