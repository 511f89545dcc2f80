/* A seat's `:step`. A vote waits among its world's jobs, as a read, until a round has run for all who voted. So it
 * holds no thread, and ends as any job does when the world is deleted or stopped. All here happens on the world's turn.
 */
#pragma once

#include "service/routes/call.h"
#include "service/routes/step/stepping.h"

typedef enum { VOTE_NEW, VOTE_CAST, VOTE_IN_ROUND, VOTE_ANSWERED } VoteState;

/* The work of a step's call. Fill in `step`, and leave the rest zero. */
struct Vote {
    Step step;
    Call *call;
    VoteState state;
    Barrier *barrier;
    Vote **place; /* Where the barrier or the round has it, or NULL. */
    Job recall;   /* Fetches the reply of a retry. */
};

/* vote.c */

/* Hands the call on. */
void vote_start(Call *call);
/* Takes it from its place, and has it finish with the reply that its call has. */
void vote_dismiss(Vote *vote);
/* Turns down the waiting votes of tokens that have been deleted. */
void votes_check_tokens(Barriers *barriers, LiveWorld *world);

/* round.c */

/* Takes the barrier's votes, and runs their step without the seats that have none. False without memory. */
bool round_start(Barriers *barriers, Barrier *barrier, LiveWorld *world);
/* For a vote whose job found that an earlier try was part of a round. It finishes the call. */
void round_recall(Vote *vote);
