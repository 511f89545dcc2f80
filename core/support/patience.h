/* How long the tick or command at hand may still take. Agents can crowd, splash and search in ways that no check can
 * foresee, so each loop whose steps can cost as much as the whole world asks here as it goes. */
#pragma once

#include "support/memory.h"

typedef struct {
    MusterTimeLimit limit;
    int64_t end_nanoseconds;
    atomic_bool has_run_out;
} Patience;

void patience_renew(Patience *patience);

/* From any worker. Running out of time unwinds a tick just as running out of memory does, so either ends the loop. */
bool patience_is_over(Patience *patience, Memory *memory);

/* Says which of the two ran out. Returns false. */
bool patience_fail(const Patience *patience, MusterError *error);
