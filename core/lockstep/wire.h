/* The encoding of a snapshot's bytes. docs/architecture.md describes the format. */
#pragma once

#include "muster/schema.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "snapshots are little-endian, and numbers are copied as they are");

#define SNAPSHOT_MAGIC "MUSTSNAP"

typedef struct {
    char magic[8];
    uint32_t version, rules_version;
    uint64_t size; /* The size of the whole snapshot in bytes, including the checksum that ends it. */
} SnapshotHeader;

uint64_t wire_checksum(const uint8_t *bytes, size_t size);

/* A writer whose `bytes` is NULL only counts, so that a first pass can find the size. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    bool is_checkpoint;
    int32_t rules_version; /* Fields that these rules lack are left out. */
} SnapshotWriter;

void write_bytes(SnapshotWriter *writer, const void *bytes, size_t size);
void write_count(SnapshotWriter *writer, int32_t count);
void write_text(SnapshotWriter *writer, const char *text);
void write_value(SnapshotWriter *writer, const MusterSchema *schema, const void *value);

/* Each reading function sets `error` when it fails. */
typedef struct {
    const uint8_t *next, *end;
    MusterError *error;
    int32_t depth;
} SnapshotReader;

enum { LONGEST_WIRE_NAME = 63 };

/* Fills in `error` to say that the snapshot is damaged and how, and returns false. */
bool refuse_damaged(MusterError *error, const char *what);
/* Consumes the next `size` bytes and returns their address, or NULL if there are too few. */
const uint8_t *take_bytes(SnapshotReader *reader, size_t size);
/* Reads a count of items that take at least a byte each, and refuses one that exceeds the bytes that are left. */
bool read_count(SnapshotReader *reader, int32_t *count);
bool read_name(SnapshotReader *reader, char name[LONGEST_WIRE_NAME + 1]);
/* Reads a value and checks it against its schema. `value` must start at its defaults, and can be freed even after a
 * failure. */
bool read_value(SnapshotReader *reader, const MusterSchema *schema, void *value);
