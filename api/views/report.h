/* The JSON of a world's report, and its parts as tables. Each function that returns JSON gives a new reference, or NULL
 * when memory runs out. */
#pragma once

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "muster/report.h"

typedef struct {
    uint32_t teams;    /* Bit i is set if team i is shown. With all 32 set, so is what belongs to no team. */
    bool hides_others; /* The other party of an engagement is not named, unless it is shown. */
} ApiReportScope;

json_t *api_view_report(const MusterWorld *world, ApiReportScope scope);
json_t *api_view_series(const MusterWorld *world, uint32_t teams);
extern const ApiShape api_report_shape, api_cohort_shape;

void api_cohort_add(MusterCohort *sum, const MusterCohort *part);
/* Returns a row of the report's `archetypes`, with each number divided by `runs`. */
json_t *api_view_cohort(const MusterScenario *scenario, const MusterCohort *cohort, int32_t runs);

typedef enum {
    API_TABLE_ARCHETYPES,
    API_TABLE_TEAMS,
    API_TABLE_KILLS,
    API_TABLE_SERIES,
    API_TABLE_DEATHS
} ApiReportTable;
extern const MusterEnum api_report_table_names;
/* Appends one part of a report's JSON as CSV. */
void api_write_report_csv(ApiBuffer *buffer, const json_t *report, ApiReportTable table);
