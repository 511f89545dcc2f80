/* What firing a projectile shares with moving it. */
#pragma once

#include "terrain/sight_line.h"
#include "world/state.h"

/* A straight or tracking projectile climbs by `vz` for each metre, towards the height of eyes at that place. */
static inline void climb_towards(const MusterWorld *world, Projectile *projectile, Vec place) {
    AirPoint eye = eye_at(&world->terrain, place);
    projectile->vz = (eye.z - projectile->z) / max_float(distance(eye.place, projectile->position), 0.1f);
}

/* Tells the FX phase of a moment in the flight, if the projectile has FX for it. */
static inline void report_flight(MusterWorld *world, FlightReports *reports, const Projectile *projectile,
                                 FlightMoment moment) {
    FxCue cue = moment == FLIGHT_STRUCK ? FX_CUE_IMPACT : FX_CUE_PROJECTILE;
    /* It may carry hosts that its archetype no longer lists. */
    bool may_carry =
        moment == FLIGHT_ENDED &&
        world->host_pools[FX_POOL_NETWORKED].riding_count + world->host_pools[FX_POOL_LOCAL].riding_count > 0;
    if (!may_carry && !(world->archetypes[projectile->archetype].fx_cues >> cue & 1)) return;
    FlightReport *report = ARRAY_ADD(&world->memory, reports);
    if (report) *report = (FlightReport){*projectile, moment};
}

/* Moves a projectile by one tick, and returns whether it flies on. Its hits and reports go to the chunk. Its victims so
 * far are the last `pierced_count` ids of the chunk's `pierced`. */
bool fly_projectile(MusterWorld *world, Projectile *projectile, Chunk *chunk);
