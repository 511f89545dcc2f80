/* The turn clock says how long a round waits for each seat: `stepDeadline` from the first vote, and then whatever is in
 * the seat's time bank. Only the world's turn may call these. */
#pragma once

#include "service/routes/step/barrier.h"

/* Notes the time of a seat's vote, before that is put in the barrier. */
void turn_clock_note_vote(Barrier *barrier, const LiveWorld *world, int32_t seat);
/* Returns the time at which the round starts if no more votes come. */
int64_t turn_clock_deadline(const Barrier *barrier, const LiveWorld *world);
/* Makes the RECORD_LATENESS command for a round that starts now, which may list nobody. Returns false when memory runs
 * out, and the command must be freed either way. */
bool turn_clock_judge(const Barrier *barrier, const LiveWorld *world, MusterCommand *command);
/* Adds `secondsLeft` to those seats of a World's match that a round waits for, and returns the World. */
json_t *turn_clock_show(json_t *description, Barriers *barriers, const LiveWorld *world);
