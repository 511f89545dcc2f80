/* The report's series. Every track is a level or a running total, so dropping every other sample loses only detail. */
#include "report/report.h"

_Static_assert((int)MUSTER_EVENT_TYPE_COUNT <= (int)MOST_EVENT_TYPES, "the report counts each type of event");

typedef struct {
    MusterSample *samples;
    int32_t count, tick;
} Sampler;

static void take(Sampler *sampler, MusterTrackKind kind, int32_t team, int32_t index, int64_t value) {
    if (value != 0)
        sampler->samples[sampler->count++] =
            (MusterSample){value, sampler->tick, (uint8_t)kind, (uint8_t)team, (uint8_t)index};
}

int32_t muster_world_sample(const MusterWorld *world, MusterSample samples[MUSTER_MAX_TRACKS]) {
    Sampler sampler = {samples, .tick = world->scalars.tick};
    int64_t damage[MUSTER_TEAM_COUNT] = {0};
    for (int32_t i = 0; i < world->report.cohorts.count; i++) {
        const MusterCohort *cohort = &world->report.cohorts.items[i];
        int32_t team = muster_cohort_team(cohort->key);
        if (team >= 0) damage[team] = add_saturating(damage[team], cohort->damage_dealt);
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        take(&sampler, MUSTER_TRACK_ALIVE, team, 0, world->teams[team].alive);
        take(&sampler, MUSTER_TRACK_DAMAGE, team, 0, damage[team]);
    }
    for (int32_t type = 0; type < MUSTER_EVENT_TYPE_COUNT; type++)
        take(&sampler, MUSTER_TRACK_EVENTS, 0, type, world->report.event_counts[type]);
    for (int32_t row = 0; row < world->counters.count; row++) {
        int32_t index = row / MUSTER_TEAM_COUNT;
        take(&sampler, MUSTER_TRACK_COUNTER, row % MUSTER_TEAM_COUNT, index,
             world->counters.items[row].value - to_points(world->scenario.counters.items[index].amount));
    }
    return sampler.count;
}

static void thin_out(Report *report) {
    int32_t kept = 0;
    report->clock.interval *= 2;
    for (int32_t i = 0; i < report->samples.count; i++) {
        if ((report->samples.items[i].tick - report->clock.first_tick) % report->clock.interval == 0)
            report->samples.items[kept++] = report->samples.items[i];
    }
    report->samples.count = kept;
}

bool report_sample(MusterWorld *world) {
    Report *report = &world->report;
    int32_t span = world->scalars.tick - report->clock.first_tick;
    if (world->is_silent || span % report->clock.interval != 0) return true;
    if (span == 0) report->samples.count = 0;
    if (span / report->clock.interval == MUSTER_MAX_SAMPLE_TIMES) thin_out(report);
    MusterSample samples[MUSTER_MAX_TRACKS];
    int32_t count = muster_world_sample(world, samples);
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &report->samples, report->samples.count + count)) return false;
    for (int32_t i = 0; i < count; i++) report->samples.items[report->samples.count++] = samples[i];
    return true;
}
