#include "muster/report.h"
#include "tests/core/simulator/checks.h"

enum { TEAMS = 3, MOST_ARCHETYPES = 16, COUNTERS = 2 };

struct ReportSums {
    MusterCohort cohorts[TEAMS][MOST_ARCHETYPES];
    int64_t events[MUSTER_EVENT_TYPE_COUNT];
    int64_t counters[COUNTERS][MUSTER_TEAM_COUNT];
};

ReportSums *report_sums_create(void) {
    return calloc(1, sizeof(ReportSums));
}

static void enter(void *context, MusterEventType type, const MusterEvent *event) {
    ReportSums *sums = context;
    sums->events[type]++;
    if (type == MUSTER_EVENT_COUNTER) {
        const MusterCounterEvent *counter = (const MusterCounterEvent *)event;
        sums->counters[counter->name[1] - '0'][event->team] = counter->value;
    }
    if (event->unique_id == MUSTER_NOBODY || type == MUSTER_EVENT_FX) return;
    MusterCohort *cohort = &sums->cohorts[event->team][event->archetype];
    cohort->lost += type == MUSTER_EVENT_DEATH;
    if (type == MUSTER_EVENT_HEAL) cohort->healed += ((const MusterHealEvent *)event)->amount;
    if (type != MUSTER_EVENT_HIT) return;
    const MusterHit *hit = &((const MusterHitEvent *)event)->hit;
    cohort->damage_taken += hit->damage_dealt;
    cohort->shield_taken += hit->shield_dealt;
    cohort->kills += hit->is_kill; /* Here these are the kills that it has suffered. */
}

static void check_victims(const ReportSums *sums, const Tick *tick, const MusterReport *report,
                          const MusterCohort *cohort) {
    int32_t team = muster_cohort_team(cohort->key), archetype = muster_cohort_archetype(cohort->key);
    const MusterCohort *sum = archetype < 0 ? &(MusterCohort){0} : &sums->cohorts[team][archetype];
    int64_t alive = 0, killed = 0, dealt = 0, taken = 0;
    for (const MusterAgent *agent = tick->after.items; agent < tick->after.items + tick->after.count; agent++)
        alive += agent->alive && agent->team == team && agent->archetype == archetype;
    for (const MusterEngagement *each = report->engagements;
         each && each < report->engagements + report->engagement_count; each++) {
        killed += each->victim == cohort->key ? each->kills : 0;
        taken += each->victim == cohort->key ? each->damage : 0;
        dealt += each->source == cohort->key ? each->damage : 0;
    }
    REQUIRE(cohort->alive == alive && cohort->lost == sum->lost && killed == sum->kills, cohort->key);
    REQUIRE(cohort->damage_taken == sum->damage_taken && taken == sum->damage_taken && dealt == cohort->damage_dealt,
            cohort->key);
    REQUIRE(cohort->shield_taken == sum->shield_taken && cohort->healed == sum->healed, cohort->key);
}

static void check_totals(const Tick *tick, const MusterReport *report) {
    MusterSummary summary = muster_world_summary(tick->world);
    int64_t balance = 0, lost = 0, damage[TEAMS + 1] = {0}, kills[TEAMS + 1] = {0};
    for (const MusterCohort *cohort = report->cohorts; cohort < report->cohorts + report->cohort_count; cohort++) {
        balance += cohort->spawned - cohort->alive - cohort->lost - cohort->despawned;
        lost += cohort->lost;
        damage[muster_cohort_team(cohort->key) + 1] += cohort->damage_dealt;
        kills[muster_cohort_team(cohort->key) + 1] += cohort->kills;
    }
    for (int32_t i = 0; i < report->death_cell_count; i++) lost -= report->death_cells[i].count;
    REQUIRE(balance == 0 && lost == 0, 0);
    for (int32_t team = 0; team < TEAMS; team++)
        REQUIRE(damage[team + 1] == llround(summary.teams[team].damage * MUSTER_POINT) &&
                    kills[team + 1] == summary.teams[team].kills,
                team);
}

/* The generator's counters are c0 and c1, and start at 0. */
static void check_samples(const ReportSums *sums, const Tick *tick) {
    MusterSample samples[MUSTER_MAX_TRACKS];
    int32_t count = muster_world_sample(tick->world, samples);
    int64_t events[MUSTER_EVENT_TYPE_COUNT] = {0}, counters[COUNTERS][MUSTER_TEAM_COUNT] = {0};
    for (const MusterSample *sample = samples; sample < samples + count; sample++) {
        if (sample->kind == MUSTER_TRACK_EVENTS) events[sample->index] = sample->value;
        if (sample->kind == MUSTER_TRACK_COUNTER) counters[sample->index][sample->team] = sample->value;
    }
    REQUIRE(memcmp(events, sums->events, sizeof events) == 0 && memcmp(counters, sums->counters, sizeof counters) == 0,
            0);
}

void report_check(ReportSums *sums, const Tick *tick) {
    MusterReport report = muster_world_report(tick->world);
    check_each_event(tick->events, enter, sums);
    for (int32_t i = 0; i < report.cohort_count; i++) check_victims(sums, tick, &report, &report.cohorts[i]);
    check_totals(tick, &report);
    check_samples(sums, tick);
}
