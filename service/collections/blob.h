/* Bytes that never change, shared by counting their holders. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    atomic_int holders;
    size_t size;
    uint8_t bytes[];
} Blob;

/* Both return NULL without memory. */
Blob *blob_copy(const void *bytes, size_t size);
Blob *blob_compress(const void *bytes, size_t size);

/* The bytes that were compressed, to be freed with free(). NULL when the blob is damaged or memory runs out. */
uint8_t *blob_expand(const Blob *blob, size_t *size);

/* Both accept NULL. */
Blob *blob_hold(Blob *blob);
void blob_release(Blob *blob);
