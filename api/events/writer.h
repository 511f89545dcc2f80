/* Events as JSON, written straight from their records. Each is one object on one line, with no line break after it. */
#pragma once

#include "api/support/buffer.h"
#include "muster/events.h"

/* `event` starts a record of that type. Of `events`, only the tick and the archetypes' names are read. */
void api_write_event(ApiBuffer *buffer, const MusterEvents *events, MusterEventType type, const MusterEvent *event);

/* `{type: "outcome", tick, winner, reason}` */
void api_write_outcome(ApiBuffer *buffer, const MusterOutcome *outcome);

/* Whether an `outcome` event follows the records of this tick. */
static inline bool api_has_outcome_event(const MusterEvents *events) {
    return events->outcome.tick != 0 && events->outcome.tick == events->tick;
}
