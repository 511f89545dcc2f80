/* Gives a route a world's state at any retained tick. The present is read on the world's turn, and the past is
 * simulated again on the history scheduler. Such a route's work is a StateCopy, which state_copy_free frees. */
#pragma once

#include "service/routes/call.h"
#include "service/routes/requested_moment.h"

/* A reader fills in the call's reply from the state. */
typedef void StateReader(RouteCall *call, const MusterWorld *state, Moment at);

/* Either number may be MUSTER_UNSET. */
typedef struct {
    int32_t tick, epoch;
} MomentQuery;

typedef struct {
    RequestedMoment requested;
    MusterWorld *state;
    StateReader *read;
    ForkPoint point;    /* Where a fork of the state would branch off. */
    WorldRecord parent; /* Only a fork fills this in. */
} StateCopy;

/* The query of a route that calls either of the next two starts with a MomentQuery, of this schema. */
extern const MusterSchema moment_query_schema;

/* Has `read` answer from the state that the query names, and then finishes the call. */
void state_copy_read(RouteCall *call, StateReader *read);
/* Does that with the route's own `read`, through the caller's viewpoint. The present costs no more than for any job. */
void state_copy_read_viewpoint(RouteCall *call);

/* Simulates the requested moment again, which blocks. Returns false with the reason in the call's reply. */
bool state_copy_rewind(RouteCall *call);

void state_copy_free(void *work);
