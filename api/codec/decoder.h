/* This header is private to api/codec. It holds the state of one decoding, and the functions that its files share. */
#pragma once

#include "api/codec/decode.h"
#include "api/support/path.h"

typedef struct {
    MusterError *error;
    json_t *warnings;
    const char *const *other_keys;
    /* While FX configs are migrated, legacy fields override current ones, and no config is corrected for where it is
     * used. */
    bool is_migrating;
    /* A migration that converts lengths or axes sets these, which silence the warnings about them. */
    bool scales_lengths, flips_y;
} ApiDecoder;

bool api_decode_struct(ApiDecoder *decoder, const MusterSchema *schema, const json_t *json, void *value,
                       const ApiPath *path);

/* Charges for `count` items of a list, or for a text, before they are allocated. Returns false when that is refused. */
bool api_decode_charge_items(const MusterField *item, size_t count, MusterError *error);
bool api_decode_charge_text(size_t length, MusterError *error);

/* Decodes a field of kind BOOL, INT, LONG, NUMBER, ENUM or TEXT. */
bool api_decode_scalar(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                       const ApiPath *path);
bool api_decode_vector(ApiDecoder *decoder, const MusterField *field, const json_t *json, double *parts,
                       const ApiPath *path);

/* Reads a JSON number, or a string that spells a finite one. Returns false for anything else. */
bool api_read_number(const json_t *json, double *number);

/* Returns the parts between a text's commas as a new array of strings, or NULL when memory runs out. */
json_t *api_split_at_commas(const char *text);

/* Parses Unreal's `(Key=value,Other=(X=1))` or `X=1 Y=2` into a new object whose leaves are strings, and
 * `((X=1),(X=2))` into an array of such. Returns NULL for any other text. */
json_t *api_parse_unreal_text(const char *text);

/* Returns the name without the `EType::` that Unreal may put in front of it. */
const char *api_bare_enum_name(const char *text);

/* Returns a new reference to a transform with any of Unreal's own forms rewritten, or NULL on failure. */
json_t *api_modernise_transform(ApiDecoder *decoder, const json_t *transform, const ApiPath *path);
/* Decodes an FX config, after rewriting any legacy fields in it. */
bool api_decode_fx_config(ApiDecoder *decoder, const json_t *object, void *config, const ApiPath *path);
/* Decodes each member of an object into the schema's field of that name, with no rewriting. */
bool api_decode_members(ApiDecoder *decoder, const MusterSchema *schema, const json_t *object, void *value,
                        const ApiPath *path);

void api_warn(ApiDecoder *decoder, const ApiPath *path, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Reports an error of the form "must be EXPECTED, not ACTUAL", and returns false. */
bool api_fail_type(ApiDecoder *decoder, const ApiPath *path, const char *expected, const json_t *json);

/* Reports "PROBLEM; did you mean NEAREST?", or lists the names when none is near what was typed. Returns false. */
bool api_fail_name(ApiDecoder *decoder, const ApiPath *path, const char *problem, const char *typed,
                   const MusterEnum *names);
