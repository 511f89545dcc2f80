/* Writing and reading the parts of a snapshot: counts, texts, and config values, which are stored field by field under
 * their names. */
#include "lockstep/wire.h"

#include "rules/rules.h"

#define XXH_INLINE_ALL
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Conditions nest, and a scenario's check allows far fewer levels than this. */
enum { DEEPEST_VALUE = 64 };

uint64_t wire_checksum(const uint8_t *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

void write_bytes(SnapshotWriter *writer, const void *bytes, size_t size) {
    if (writer->bytes && size > 0) memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

void write_count(SnapshotWriter *writer, int32_t count) {
    write_bytes(writer, &count, sizeof count);
}

void write_text(SnapshotWriter *writer, const char *text) {
    write_count(writer, (int32_t)strlen(text));
    write_bytes(writer, text, strlen(text));
}

static void write_field(SnapshotWriter *writer, const MusterField *field, const void *place) {
    if (field->kind == MUSTER_FIELD_STRUCT) {
        write_value(writer, field->schema, place);
    } else if (field->kind == MUSTER_FIELD_TEXT) {
        write_text(writer, muster_field_text(field, place));
    } else if (field->item) {
        MusterList list = muster_list_at(place);
        write_count(writer, list.count);
        for (size_t i = 0; i < (size_t)list.count; i++) {
            write_field(writer, field->item, (const char *)list.items + i * muster_field_size(field->item));
        }
    } else {
        write_bytes(writer, place, muster_field_size(field));
    }
}

static bool is_written(const SnapshotWriter *writer, const MusterField *field) {
    uint32_t left_out = MUSTER_FIELD_IN_HEADER | (writer->is_checkpoint ? 0 : MUSTER_FIELD_SERVER_ONLY);
    return !(field->flags & left_out) && rules_have_field(writer->rules_version, field);
}

/* A field with no name is a struct whose own fields stand in its place. */
static void write_fields(SnapshotWriter *writer, const MusterSchema *schema, const void *value) {
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        const char *place = (const char *)value + field->offset;
        if (!field->name[0]) {
            write_fields(writer, field->schema, place);
        } else if (muster_field_is_set(field, place) && is_written(writer, field)) {
            write_text(writer, field->name);
            write_field(writer, field, place);
        }
    }
}

/* A value is written as the fields that are set, each after its name, and then an empty name. */
void write_value(SnapshotWriter *writer, const MusterSchema *schema, const void *value) {
    write_fields(writer, schema, value);
    write_text(writer, "");
}

bool refuse_damaged(MusterError *error, const char *what) {
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "snapshot", "is damaged (%s); take a new one", what);
}

const uint8_t *take_bytes(SnapshotReader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->next)) {
        refuse_damaged(reader->error, "a part runs past the end");
        return NULL;
    }
    reader->next += size;
    return reader->next - size;
}

static bool read_bytes(SnapshotReader *reader, void *to, size_t size) {
    const uint8_t *bytes = take_bytes(reader, size);
    if (bytes) memcpy(to, bytes, size);
    return bytes != NULL;
}

bool read_count(SnapshotReader *reader, int32_t *count) {
    if (!read_bytes(reader, count, sizeof *count)) return false;
    return (*count >= 0 && *count <= reader->end - reader->next) ||
           refuse_damaged(reader->error, "a count is impossible");
}

bool read_name(SnapshotReader *reader, char name[LONGEST_WIRE_NAME + 1]) {
    int32_t length;
    if (!read_count(reader, &length)) return false;
    if (length > LONGEST_WIRE_NAME) return refuse_damaged(reader->error, "a name is too long");
    name[length] = '\0';
    return read_bytes(reader, name, (size_t)length);
}

static bool read_text(SnapshotReader *reader, char **text) {
    int32_t length;
    if (!read_count(reader, &length)) return false;
    *text = strndup((const char *)take_bytes(reader, (size_t)length), (size_t)length);
    return *text || muster_fail_memory(reader->error);
}

static bool read_fields(SnapshotReader *reader, const MusterSchema *schema, void *value);

static bool read_field(SnapshotReader *reader, const MusterField *field, void *place) {
    if (field->kind == MUSTER_FIELD_STRUCT) {
        if (reader->depth++ == DEEPEST_VALUE) return refuse_damaged(reader->error, "a setting is nested too deeply");
        bool is_read = read_fields(reader, field->schema, place);
        reader->depth--;
        return is_read;
    }
    if (field->kind == MUSTER_FIELD_TEXT) return read_text(reader, place);
    if (field->kind == MUSTER_FIELD_BOOL) {
        const uint8_t *byte = take_bytes(reader, 1);
        *(bool *)place = byte && *byte;
        return byte != NULL;
    }
    if (!field->item) return read_bytes(reader, place, muster_field_size(field));
    int32_t count;
    if (!read_count(reader, &count)) return false;
    if (count > field->max) return refuse_damaged(reader->error, "a list is too long");
    if (count == 0 && field->flags & MUSTER_FIELD_BOXED) return refuse_damaged(reader->error, "a setting is empty");
    if (!muster_list_extend(field, place, count)) return muster_fail_memory(reader->error);
    char *items = muster_list_at(place).items;
    for (size_t i = 0; i < (size_t)count; i++) {
        if (!read_field(reader, field->item, items + i * muster_field_size(field->item))) return false;
    }
    return true;
}

/* Returns the field of that name and moves `*place` from the value to it, or returns NULL. */
static const MusterField *find_field(const MusterSchema *schema, const char *name, char **place) {
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        char *inner = *place + field->offset;
        const MusterField *found = !field->name[0]                  ? find_field(field->schema, name, &inner)
                                   : strcmp(field->name, name) == 0 ? field
                                                                    : NULL;
        if (!found) continue;
        *place = inner;
        return found;
    }
    return NULL;
}

static bool read_fields(SnapshotReader *reader, const MusterSchema *schema, void *value) {
    for (char name[LONGEST_WIRE_NAME + 1]; read_name(reader, name);) {
        if (!name[0]) return true;
        char *place = value;
        const MusterField *field = find_field(schema, name, &place);
        if (!field || field->flags & MUSTER_FIELD_IN_HEADER)
            return refuse_damaged(reader->error, "it has a setting that this release does not know");
        muster_field_free(field, place);
        if (!read_field(reader, field, place)) break;
    }
    return false;
}

bool read_value(SnapshotReader *reader, const MusterSchema *schema, void *value) {
    if (!read_fields(reader, schema, value)) return false;
    return muster_value_check(schema, value, reader->error) || muster_fail_within(reader->error, "snapshot");
}
