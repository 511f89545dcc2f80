/* These functions append events to a buffer as JSON. Each event is one object on one line, with no line break after
 * it. */
#pragma once

#include "api/support/buffer.h"
#include "muster/events.h"

/* `event` must be the start of a record of that type. Only the tick and the archetypes' names are read from
 * `events`. */
void api_write_event(ApiBuffer *buffer, const MusterEvents *events, MusterEventType type, const MusterEvent *event);

/* Appends `{type: "outcome", tick, winner, reason}`. */
void api_write_outcome(ApiBuffer *buffer, const MusterOutcome *outcome);

/* Returns whether the battle ended in this tick, so that an `outcome` event follows its other events. */
static inline bool api_has_outcome_event(const MusterEvents *events) {
    return events->outcome.tick != 0 && events->outcome.tick == events->tick;
}
