/* What the files behind api/codec/decode.h share. */
#pragma once

#include "api/codec/decode.h"
#include "api/support/path.h"

typedef struct {
    MusterError *error;
    json_t *warnings;
    const char *const *other_keys;
    bool is_migrating; /* Legacy fields win, and it is not known where a config will be used. */
    bool scales_lengths;
} ApiDecoder;

bool api_decode_struct(ApiDecoder *decoder, const MusterSchema *schema, const json_t *json, void *value,
                       const ApiPath *path);

/* For a BOOL, INT, LONG, NUMBER, ENUM or TEXT. */
bool api_decode_scalar(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                       const ApiPath *path);
bool api_decode_vector(ApiDecoder *decoder, const MusterField *field, const json_t *json, double *parts,
                       const ApiPath *path);

/* A number, or a text that spells a finite one. */
bool api_read_number(const json_t *json, double *number);

/* The parts between a text's commas, as a new array of texts. NULL without memory. */
json_t *api_split_at_commas(const char *text);

/* Unreal's `(Key=value,Other=(X=1))` and `X=1 Y=2` as a new object whose leaves are texts. NULL for any other text. */
json_t *api_parse_unreal_text(const char *text);

/* Without the `EType::` that Unreal may put in front. */
const char *api_bare_enum_name(const char *text);

/* Decodes an FX config that may be a legacy one, by way of `api_decode_members`. */
bool api_decode_fx_config(ApiDecoder *decoder, const json_t *object, void *config, const ApiPath *path);
bool api_decode_members(ApiDecoder *decoder, const MusterSchema *schema, const json_t *object, void *value,
                        const ApiPath *path);

void api_warn(ApiDecoder *decoder, const ApiPath *path, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* "must be EXPECTED, not WHAT IT IS". Returns false. */
bool api_fail_type(ApiDecoder *decoder, const ApiPath *path, const char *expected, const json_t *json);

/* "PROBLEM; did you mean NEAREST?", or else a list of the names. Returns false. */
bool api_fail_name(ApiDecoder *decoder, const ApiPath *path, const char *problem, const char *typed,
                   const MusterEnum *names);
