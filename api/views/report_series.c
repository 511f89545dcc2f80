/* The series of a report. The core lists only the samples that are not zero, and here each track gets a value for every
 * time. */
#include "api/views/report.h"

#include <stdlib.h>

enum { MOST_TIMES = MUSTER_MAX_SAMPLE_TIMES + 2, TEAM_TRACKS = 2 + MUSTER_MAX_COUNTERS };

typedef struct {
    MusterReportClock clock;
    int32_t time_count;
    int64_t values[MUSTER_MAX_TRACKS][MOST_TIMES];
} Series;

static int32_t track_of(int32_t kind, int32_t team, int32_t index) {
    if (kind == MUSTER_TRACK_EVENTS) return MUSTER_TEAM_COUNT * TEAM_TRACKS + index;
    return team * TEAM_TRACKS + (kind == MUSTER_TRACK_COUNTER ? 2 + index : kind == MUSTER_TRACK_DAMAGE);
}

/* The present comes last, whenever it falls. */
static int32_t time_of(const Series *series, int32_t tick) {
    return (tick - series->clock.first_tick + series->clock.interval - 1) / series->clock.interval;
}

static void enter(Series *series, const MusterSample *samples, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        series->values[track_of(samples[i].kind, samples[i].team, samples[i].index)][time_of(series, samples[i].tick)] =
            samples[i].value;
}

static json_t *view_track(const Series *series, int32_t track, double unit, double base) {
    json_t *values = json_array();
    for (int32_t time = 0; time < series->time_count; time++)
        values = api_json_append(values, json_real(((double)series->values[track][time] + base * unit) / unit));
    return values;
}

static json_t *view_team(const Series *series, const MusterCounterAmounts *counters, int32_t team) {
    json_t *view = json_pack("{si}", "team", team), *tracks = json_object();
    for (int32_t i = 0; i < counters->count; i++)
        tracks = api_json_set(
            tracks, counters->items[i].name,
            view_track(series, track_of(MUSTER_TRACK_COUNTER, team, i), MUSTER_POINT, counters->items[i].amount));
    view = api_json_set(view, "alive", view_track(series, track_of(MUSTER_TRACK_ALIVE, team, 0), 1, 0));
    view = api_json_set(view, "damage", view_track(series, track_of(MUSTER_TRACK_DAMAGE, team, 0), MUSTER_POINT, 0));
    return api_json_set(view, "counters", tracks);
}

static json_t *view_events(const Series *series) {
    json_t *view = json_object();
    for (int32_t type = 0; type < MUSTER_EVENT_TYPE_COUNT; type++) {
        int32_t track = track_of(MUSTER_TRACK_EVENTS, 0, type);
        if (series->values[track][series->time_count - 1] > 0)
            view = api_json_set(view, muster_event_type_names.names[type], view_track(series, track, 1, 0));
    }
    return view;
}

static json_t *view_all(const Series *series, const MusterWorld *world, uint32_t teams) {
    MusterSummary summary = muster_world_summary(world);
    json_t *ticks = json_array(), *rows = json_array();
    for (int32_t time = 0; time < series->time_count; time++)
        ticks = api_json_append(ticks, json_integer(time + 1 < series->time_count
                                                        ? series->clock.first_tick + time * series->clock.interval
                                                        : summary.tick));
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (summary.teams[team].has_played && teams >> team & 1)
            rows = api_json_append(rows, view_team(series, &muster_world_scenario(world)->counters, team));
    }
    json_t *view = api_json_set(api_json_set(json_object(), "ticks", ticks), "teams", rows);
    return teams == UINT32_MAX ? api_json_set(view, "events", view_events(series)) : view;
}

json_t *api_view_series(const MusterWorld *world, uint32_t teams) {
    Series *series = calloc(1, sizeof *series);
    if (!series) return NULL;
    MusterReport report = muster_world_report(world);
    MusterSample present[MUSTER_MAX_TRACKS];
    series->clock = report.clock;
    series->time_count = time_of(series, muster_world_tick(world)) + 1;
    /* Commands may have come since this tick's own sample, so the present takes its place. */
    int32_t past = report.sample_count;
    while (past > 0 && report.samples[past - 1].tick == muster_world_tick(world)) past--;
    enter(series, report.samples, past);
    enter(series, present, muster_world_sample(world, present));
    json_t *view = view_all(series, world, teams);
    free(series);
    return view;
}
