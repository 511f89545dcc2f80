/* A vote is a seat's `:step`. It waits among its world's jobs, as a read, until a round has run for all who voted. So
 * it holds no thread, and it ends as any job does when the world is deleted or stopped. Once started, a vote is touched
 * only on the world's turn. */
#pragma once

#include "service/routes/call.h"
#include "service/routes/step/stepping.h"

typedef enum { VOTE_NEW, VOTE_CAST, VOTE_IN_ROUND, VOTE_ANSWERED } VoteState;

/* The scratch memory of a `:step` call. Fill in `step`, and leave the rest zero. */
struct Vote {
    Step step;
    RouteCall *call;
    VoteState state;
    Barrier *barrier;
    Vote **slot;             /* The slot in the barrier or the round that points to this vote, or NULL. */
    Job fetch_job;           /* For a retry, this job fetches the reply from the round's receipt. */
    bool is_round_cut_short; /* That job found that the round has yet to be finished. */
};

/* Defined in vote.c. */

/* Posts the call to its world as a vote. The caller must not touch the call afterwards. */
void vote_start(RouteCall *call);
/* Takes the vote out of its slot, so that it finishes with the reply that its call has. */
void vote_release(Vote *vote);
/* Rejects the waiting votes whose tokens have been deleted. */
void votes_check_tokens(Barriers *barriers, LiveWorld *world);

/* Defined in round.c. */

/* Takes the barrier's votes, and runs their step without the seats that have not voted. Returns false when memory runs
 * out. */
bool round_start(Barriers *barriers, Barrier *barrier, LiveWorld *world);
/* Finishes the call of a vote whose earlier attempt was part of a round, with its reply from that round. If the
 * round was cut short, it runs the rest. */
void round_fetch_reply(Vote *vote);
