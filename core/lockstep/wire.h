/* The bytes of a snapshot. docs/architecture.md describes the format. */
#pragma once

#include "muster/schema.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "snapshots are little-endian, and numbers are copied as they are");

#define SNAPSHOT_MAGIC "MUSTSNAP"

typedef struct {
    char magic[8];
    uint32_t version, rules_version;
    uint64_t size; /* Of the whole, with the checksum that ends it. */
} SnapshotHeader;

uint64_t wire_checksum(const uint8_t *bytes, size_t size);

/* With no `bytes` it only counts, so that a first pass can find the size. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    bool is_checkpoint;
    int32_t rules_version; /* Fields that these rules lack are left out. */
} Writer;

void write_bytes(Writer *writer, const void *bytes, size_t size);
void write_count(Writer *writer, int32_t count);
void write_text(Writer *writer, const char *text);
void write_value(Writer *writer, const MusterSchema *schema, const void *value);

/* Each reading function sets `error` when it fails. */
typedef struct {
    const uint8_t *next, *end;
    MusterError *error;
} Reader;

enum { LONGEST_WIRE_NAME = 63 };

bool refuse_damaged(MusterError *error, const char *what);
/* The next `size` bytes, or NULL. */
const uint8_t *take_bytes(Reader *reader, size_t size);
/* A count of things that take at least a byte each. */
bool read_count(Reader *reader, int32_t *count);
bool read_name(Reader *reader, char name[LONGEST_WIRE_NAME + 1]);
/* `value` is at its defaults, and stays fit to be freed. It is checked against its schema. */
bool read_value(Reader *reader, const MusterSchema *schema, void *value);
