/* A projectile, and what a tick keeps about its flight. */
#pragma once

#include "world/agents.h"

typedef struct Projectile {
    int32_t id;
    AgentHandle instigator, target;
    Vec position, direction; /* The position is in metres, and the direction is a unit vector. */
    float z, vz;             /* A ballistic projectile's height in metres, and its upward velocity in m/s. */
    float distance_left;     /* A ballistic projectile, or one that is aimed at the ground, lands after this many more
                                metres. */
    int64_t extra_power;     /* Its damage is multiplied by one plus this many millionths. */
    int32_t end_tick;        /* This is the last tick in which it flies. */
    int32_t pierced_count;   /* It has hit this many agents, whose ids are in the world's `pierced`. */
    uint16_t archetype;      /* The index of the shooter's archetype. */
    uint8_t team, motion;    /* The shooter's team, and a MusterMotion. */
    bool is_at_flier;        /* It was aimed at one who flies, and so passes over terrain and walkers. */
} Projectile;

/* A projectile that has FX reports the moments of its flight. */
typedef enum { FLIGHT_FIRED, FLIGHT_STRUCK, FLIGHT_ENDED } FlightMoment;
typedef struct {
    Projectile projectile; /* This is a copy, as it was at that moment. */
    FlightMoment moment;
} FlightReport;

/* Projectiles fly in parallel, each with the chunk of its shooter. A plan joins one to that chunk's lists. */
typedef struct {
    int32_t chunk;
    /* Its victims start here: in the world's `pierced` before it flies, and then in the chunk's. */
    int32_t first_pierced;
    int32_t first_report, report_count; /* It has made this range of the chunk's `flight_reports`. */
    bool flies_on;
} FlightPlan;

typedef ARRAY(Projectile) Projectiles;
typedef ARRAY(FlightReport) FlightReports;
