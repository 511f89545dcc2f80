/* Copying all that one database holds into another, of either kind. */
#pragma once

#include "service/store/sql.h"

typedef struct {
    int64_t world_count;
    bool kept_own_token; /* Both had a generated token, and they differ. The target's stays. */
} CopyReport;

/* It copies one moment of the source, whole or not at all. It refuses a world whose id the target has. */
bool sql_copy(Sql *source, Sql *target, CopyReport *report, MusterError *error);
