/* Copies everything in one database into another, for backups and transfers. Either may be SQLite or PostgreSQL. */
#pragma once

#include "service/store/sql.h"

typedef struct {
    int64_t world_count;
    bool kept_own_token; /* The two databases had different generated tokens, and the target kept its own. */
} CopyReport;

/* Copies one moment of the source, whole or not at all. It fails when the target has a world of the same id. */
bool sql_copy(Sql *source, Sql *target, CopyReport *report, MusterError *error);
