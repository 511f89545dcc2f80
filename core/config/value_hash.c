/* A struct's hash is the sum of its fields' hashes, each keyed by the field's name. The items of a list are chained in
 * order. */
#include "config/value_hash.h"

#include "support/random.h"

#include <string.h>

uint64_t text_hash(const char *text) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return mix_bits(hash);
}

static uint64_t chain(uint64_t hash, uint64_t more) {
    return mix_bits(hash + more) + 1;
}

uint64_t number_hash(double number) {
    uint64_t bits;
    number += 0.0; /* Adding zero turns -0 into 0. */
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Hashes what a field holds, without its name. An absent field gives UINT64_MAX. */
static uint64_t content_hash(const MusterField *field, const void *place);

static uint64_t list_hash(const MusterField *field, MusterList list) {
    const MusterSchema *schema = field->item->schema;
    uint64_t hash = 0;
    for (int32_t i = 0; i < list.count; i++) {
        const char *item = (const char *)list.items + (size_t)i * muster_field_size(field->item);
        if (!schema || !schema->is_unhashed || !schema->is_unhashed(item))
            hash = chain(hash, content_hash(field->item, item));
    }
    return hash;
}

static uint64_t content_hash(const MusterField *field, const void *place) {
    if (!muster_field_is_set(field, place)) return UINT64_MAX;
    uint64_t hash = 0;
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: return *(const bool *)place;
    case MUSTER_FIELD_INT:
    case MUSTER_FIELD_ENUM:
    case MUSTER_FIELD_FLAGS: return *(const uint32_t *)place;
    case MUSTER_FIELD_LONG: return number_hash((double)*(const int64_t *)place);
    case MUSTER_FIELD_NUMBER: return number_hash(*(const double *)place);
    case MUSTER_FIELD_TEXT: return text_hash(muster_field_text(field, place));
    case MUSTER_FIELD_VECTOR:
        for (int32_t i = 0; i < field->length; i++) hash = chain(hash, number_hash(((const double *)place)[i]));
        break;
    case MUSTER_FIELD_STRUCT: return value_hash(field->schema, place);
    case MUSTER_FIELD_LIST:
    case MUSTER_FIELD_MAP: return list_hash(field, muster_list_at(place));
    }
    return hash;
}

static uint64_t default_hash(const MusterField *field) {
    if (field->kind == MUSTER_FIELD_STRUCT) return field->flags & MUSTER_FIELD_OPTIONAL ? UINT64_MAX : 0;
    union {
        bool flag;
        int32_t integer;
        int64_t long_integer;
        double vector[MUSTER_LONGEST_VECTOR];
        char *text;
        MusterList list;
    } place;
    muster_field_init(field, &place);
    return content_hash(field, &place);
}

bool field_is_default(const MusterField *field, const void *place) {
    return content_hash(field, place) == default_hash(field);
}

uint64_t field_hash(const MusterField *field, const void *place) {
    if (field->flags & MUSTER_FIELD_UNHASHED) return 0;
    uint64_t content = content_hash(field, place);
    return content == default_hash(field) ? 0 : chain(text_hash(field->name), content);
}

uint64_t value_hash(const MusterSchema *schema, const void *value) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < schema->field_count; i++) {
        hash += field_hash(&schema->fields[i], (const char *)value + schema->fields[i].offset);
    }
    return hash;
}
