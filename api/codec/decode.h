/* The decoder reads JSON into any struct that a MusterSchema describes, and is lenient about how people write it.
 *
 * A string is accepted for whatever it spells: "3" for a number, "true" for a boolean, and "1,2,3" for a list, flags or
 * a vector. So a query string or a command line can be decoded as an object of strings. The fields of a STRUCT whose
 * name is "" are read from its parent's object. */
#pragma once

#include <jansson.h>

#include "api/support/charge.h"
#include "muster/schema.h"

/* Passing NULL for the options is the same as passing zeros. */
typedef struct {
    json_t *warnings; /* If this array is not NULL, it gains a message for each value that was adjusted. */
    /* These are keys of the outermost object that the caller reads itself. The decoder skips them, but suggests them
     * for a mistyped key. The list ends in NULL, and may itself be NULL. */
    const char *const *other_keys;
} ApiDecodeOptions;

/* Sets the defaults, decodes, and runs muster_value_check. On success the caller frees `value` with muster_value_free;
 * on failure it needs no freeing. */
bool api_decode(const MusterSchema *schema, const json_t *json, void *value, const ApiDecodeOptions *options,
                MusterError *error);

/* Decodes on top of what `value` holds, and checks no range. Structs and the items of a MAP are merged, lists are
 * replaced, and null restores a default. On failure `value` is partly changed, and must still be freed. */
bool api_decode_over(const MusterSchema *schema, const json_t *json, void *value, const ApiDecodeOptions *options,
                     MusterError *error);

/* Has the lists and texts that this thread decodes from now on added to `charge`, or to none for NULL. Decoding fails
 * with MUSTER_OUT_OF_MEMORY when that is refused. The caller releases the charge once it has freed the values. */
void api_decode_charge_to(ApiCharge *charge);
