/* JSON into any value that a MusterSchema describes, read as people write it.
 *
 * A text stands for whatever it spells: "3", "true", and "1,2,3" for a list, flags or a vector. So a query string or a
 * command line is decoded as an object of texts. The fields of a STRUCT whose name is "" belong to its parent. */
#pragma once

#include <jansson.h>

#include "muster/schema.h"

/* NULL options are all zero. */
typedef struct {
    json_t *warnings; /* An array that gains a text for each value that was adjusted. May be NULL. */
    /* Keys of the outermost object that the caller reads itself: skipped, but suggested. Ends in NULL. May be NULL. */
    const char *const *other_keys;
} ApiDecodeOptions;

/* Sets the defaults, decodes and runs muster_value_check. On success free `value` with muster_value_free; on failure
 * it needs no freeing. */
bool api_decode(const MusterSchema *schema, const json_t *json, void *value, const ApiDecodeOptions *options,
                MusterError *error);

/* Decodes over what `value` holds, and checks no range. Structs and the items of a MAP are merged, lists are replaced,
 * and null restores a default. On failure `value` is partly changed, and still to be freed. */
bool api_decode_over(const MusterSchema *schema, const json_t *json, void *value, const ApiDecodeOptions *options,
                     MusterError *error);
