/* Versions of the simulation's rules. A world has one, and runs bit for bit the same under it in every release. */
#pragma once

#include "muster/schema.h"

enum {
    MUSTER_FIRST_RULES_VERSION = 1,
    /* The newest version, which a scenario gets unless it names another. */
    MUSTER_RULES_VERSION = 2,
};

static inline bool muster_rules_are_known(int32_t version) {
    return version >= MUSTER_FIRST_RULES_VERSION && version <= MUSTER_RULES_VERSION;
}

/* Returns whether a journal under these rules may have RECORD_LATENESS, and orders as columns. Older ones stay readable
 * by the releases that have only those rules. */
bool muster_rules_record_turns(int32_t version);

/* Returns whether a stored scenario of these rules says so. If not, the releases that predate the key can read it. */
bool muster_rules_are_named_when_stored(int32_t version);

/* Refuses a value that uses a field, or a name of an enum, that needs newer rules than `version`. A field at its
 * default is not in use. The value must have passed muster_value_check. */
bool muster_value_check_rules(const MusterSchema *schema, const void *value, int32_t version, MusterError *error);
