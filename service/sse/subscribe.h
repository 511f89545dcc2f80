/* Opens an event stream from a request's query, which says what the stream carries and where it begins. */
#pragma once

#include "service/access/world_token.h"
#include "service/http/exchange.h"
#include "service/sse/history.h"

typedef struct {
    ApiEventFilter filter;
    bool batch, initial_state;
    int32_t epoch, from_tick, to_tick; /* Each of these may be MUSTER_UNSET. */
    int32_t frames, frame_version, max_frame_agents;
    char *receiver, *last_event_id;
} StreamQuery;

extern const MusterSchema stream_query_schema;

/* Answers the exchange with a stream, or returns false with another answer in `reply`. It moves the filter out of
 * `query`. The stream ends when the caller's token is deleted. */
bool subscribe(History *history, LiveWorld *world, StreamQuery *query, const Caller *caller, Exchange *exchange,
               Reply *reply);
