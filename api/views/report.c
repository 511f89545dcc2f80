/* The totals of a report: by archetype, by team, between two cohorts, and by the place of death. */
#include "api/views/report.h"

#include "api/views/views.h"

#include <math.h>
#include <stdlib.h>

#define COUNT(member) offsetof(MusterCohort, member), 1
#define POINTS(member) offsetof(MusterCohort, member), MUSTER_POINT

static const struct {
    const char *key;
    size_t offset;
    double unit;
} figures[] = {
    {"spawned", COUNT(spawned)},
    {"alive", COUNT(alive)},
    {"lost", COUNT(lost)},
    {"despawned", COUNT(despawned)},
    {"kills", COUNT(kills)},
    {"damageDealt", POINTS(damage_dealt)},
    {"friendlyDamage", POINTS(friendly_damage)},
    {"damageTaken", POINTS(damage_taken)},
    {"shieldDealt", POINTS(shield_dealt)},
    {"shieldTaken", POINTS(shield_taken)},
    {"healing", POINTS(healing)},
    {"healed", POINTS(healed)},
};

static int64_t figure_of(const MusterCohort *cohort, size_t index) {
    return *(const int64_t *)((const char *)cohort + figures[index].offset);
}

static int64_t sum_of(int64_t a, int64_t b) {
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

void api_cohort_add(MusterCohort *sum, const MusterCohort *part) {
    for (size_t i = 0; i < MUSTER_COUNT_OF(figures); i++)
        *(int64_t *)((char *)sum + figures[i].offset) = sum_of(figure_of(sum, i), figure_of(part, i));
}

static bool is_shown(ApiReportScope scope, int32_t key) {
    return muster_cohort_team(key) < 0 ? scope.teams == UINT32_MAX : scope.teams >> muster_cohort_team(key) & 1;
}

static json_t *add_cohort_names(json_t *row, const MusterScenario *scenario, int32_t key, const char *team_key,
                                const char *archetype_key) {
    int32_t team = muster_cohort_team(key), archetype = muster_cohort_archetype(key);
    row = api_json_set(row, team_key, team < 0 ? json_null() : json_integer(team));
    return api_json_set(row, archetype_key,
                        archetype < 0 ? json_null() : json_string(scenario->archetypes.items[archetype].name));
}

static double cost_of(const MusterScenario *scenario, const MusterCohort *cohort) {
    int32_t archetype = muster_cohort_archetype(cohort->key);
    return archetype < 0 ? 0 : scenario->archetypes.items[archetype].cost;
}

static json_t *add_figures(json_t *row, const MusterCohort *cohort, double cost, double cost_lost, int32_t runs) {
    for (size_t i = 0; i < MUSTER_COUNT_OF(figures); i++)
        row = api_json_set(row, figures[i].key, json_real((double)figure_of(cohort, i) / figures[i].unit / runs));
    return api_json_set(api_json_set(row, "cost", json_real(cost / runs)), "costLost", json_real(cost_lost / runs));
}

json_t *api_view_cohort(const MusterScenario *scenario, const MusterCohort *cohort, int32_t runs) {
    double cost = cost_of(scenario, cohort);
    return add_figures(add_cohort_names(json_object(), scenario, cohort->key, "team", "archetype"), cohort,
                       cost * (double)cohort->spawned, cost * (double)cohort->lost, runs);
}

static json_t *view_archetypes(const MusterScenario *scenario, const MusterReport *report, ApiReportScope scope) {
    json_t *rows = json_array();
    for (int32_t i = 0; i < report->cohort_count; i++) {
        if (is_shown(scope, report->cohorts[i].key))
            rows = api_json_append(rows, api_view_cohort(scenario, &report->cohorts[i], 1));
    }
    return rows;
}

static json_t *view_teams(const MusterScenario *scenario, const MusterReport *report, ApiReportScope scope) {
    json_t *rows = json_array();
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        MusterCohort sum = {0};
        double cost = 0, cost_lost = 0;
        for (int32_t i = 0; i < report->cohort_count; i++) {
            const MusterCohort *cohort = &report->cohorts[i];
            if (muster_cohort_team(cohort->key) != team) continue;
            api_cohort_add(&sum, cohort);
            sum.key = cohort->key;
            cost += cost_of(scenario, cohort) * (double)cohort->spawned;
            cost_lost += cost_of(scenario, cohort) * (double)cohort->lost;
        }
        if (sum.key && is_shown(scope, sum.key))
            rows = api_json_append(rows, add_figures(json_pack("{si}", "team", team), &sum, cost, cost_lost, 1));
    }
    return rows;
}

static int compare_engagements(const void *left, const void *right) {
    const MusterEngagement *a = left, *b = right;
    return a->source != b->source ? a->source - b->source : a->victim - b->victim;
}

/* Returns how many are left. Those that differ only in a hidden party become one, or their number would tell of it. */
static int32_t keep_shown(const MusterReport *report, ApiReportScope scope, MusterEngagement *kept) {
    int32_t count = 0, merged = 0;
    for (int32_t i = 0; i < report->engagement_count; i++) {
        MusterEngagement each = report->engagements[i];
        if (!is_shown(scope, each.source) && !is_shown(scope, each.victim)) continue;
        if (scope.hides_others && !is_shown(scope, each.source)) each.source = 0;
        if (scope.hides_others && !is_shown(scope, each.victim)) each.victim = 0;
        kept[count++] = each;
    }
    qsort(kept, (size_t)count, sizeof *kept, compare_engagements);
    for (int32_t i = 0; i < count; i++) {
        MusterEngagement *last =
            merged > 0 && compare_engagements(&kept[merged - 1], &kept[i]) == 0 ? &kept[merged - 1] : NULL;
        if (!last) kept[merged++] = kept[i];
        if (last)
            *last = (MusterEngagement){last->source,
                                       last->victim,
                                       last->kills + kept[i].kills,
                                       sum_of(last->damage, kept[i].damage),
                                       sum_of(last->shield_damage, kept[i].shield_damage),
                                       sum_of(last->healing, kept[i].healing)};
    }
    return merged;
}

static json_t *view_kills(const MusterScenario *scenario, const MusterReport *report, ApiReportScope scope) {
    MusterEngagement *kept = malloc(((size_t)report->engagement_count + 1) * sizeof *kept);
    json_t *rows = kept ? json_array() : NULL;
    for (int32_t i = 0, count = kept ? keep_shown(report, scope, kept) : 0; i < count; i++) {
        json_t *row = add_cohort_names(json_object(), scenario, kept[i].source, "team", "archetype");
        row = api_json_set(add_cohort_names(row, scenario, kept[i].victim, "victimTeam", "victimArchetype"), "kills",
                           json_integer(kept[i].kills));
        row = api_json_set(api_json_set(row, "damage", api_json_points(kept[i].damage)), "shieldDamage",
                           api_json_points(kept[i].shield_damage));
        rows = api_json_append(rows, api_json_set(row, "healing", api_json_points(kept[i].healing)));
    }
    free(kept);
    return rows;
}

static json_t *view_deaths(const MusterScenario *scenario, const MusterReport *report, ApiReportScope scope) {
    enum { SIDE = MUSTER_DEATH_GRID_SIDE };
    double cell_size = fmax(scenario->size[0], scenario->size[1]) / SIDE;
    json_t *cells = json_array();
    for (int32_t i = 0; i < report->death_cell_count; i++) {
        int32_t key = report->death_cells[i].key, team = key / SIDE / SIDE, row = key / SIDE % SIDE,
                column = key % SIDE;
        if (scope.teams >> team & 1)
            cells = api_json_append(cells, json_pack("{si si si sf sf sI}", "team", team, "column", column, "row", row,
                                                     "x", (column + 0.5) * cell_size, "y", (row + 0.5) * cell_size,
                                                     "count", (json_int_t)report->death_cells[i].count));
    }
    return api_json_set(json_pack("{sf}", "cellSize", cell_size), "cells", cells);
}

json_t *api_view_report(const MusterWorld *world, ApiReportScope scope) {
    const MusterScenario *scenario = muster_world_scenario(world);
    MusterReport report = muster_world_report(world);
    MusterSummary summary = muster_world_summary(world);
    json_t *view = json_pack("{si si}", "fromTick", report.clock.first_tick, "tick", summary.tick);
    view = api_json_set(view, "outcome", api_view_outcome(&summary.outcome));
    view = api_json_set(view, "teams", view_teams(scenario, &report, scope));
    view = api_json_set(view, "archetypes", view_archetypes(scenario, &report, scope));
    view = api_json_set(view, "kills", view_kills(scenario, &report, scope));
    view = api_json_set(view, "series", api_view_series(world, scope.teams));
    return api_json_set(view, "deaths", view_deaths(scenario, &report, scope));
}
