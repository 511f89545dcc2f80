/* The deadline of the tick or command in progress. No check of the input can foresee how agents will crowd, splash and
 * search, so every loop that may take very long polls the deadline as it goes. */
#pragma once

#include "support/memory.h"

typedef struct {
    MusterTimeLimit limit;
    int64_t end_nanoseconds; /* The work must end by this time, on the clock of `limit`. */
    atomic_bool has_expired;
} Deadline;

/* Starts the full time limit again, for a new tick or command. */
void deadline_restart(Deadline *deadline);

/* Returns whether time or memory has run out. Any worker may call it. Running out of time also sets the memory's
 * `has_run_out`, so that both failures unwind a tick in the same way. */
bool deadline_should_abort(Deadline *deadline, Memory *memory);

/* Fills in `error` to say whether it was time or memory that ran out, and returns false. */
bool deadline_fail(const Deadline *deadline, MusterError *error);
