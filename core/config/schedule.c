/* The schema by which a schedule is hashed, saved and copied. */
#include "config/schedule.h"

#include "config/fields.h"

static const MusterField application_fields[] = {
    {EFFECTS(Application, effects)},
    {LIST(Application, agents, "agents", agent_id_item, MUSTER_HIGHEST_LIMIT)},
    {INT(Application, source_id, "sourceId", MUSTER_NOBODY, MUSTER_NOBODY, INT32_MAX)},
    {INT(Application, team, "team", MUSTER_NOBODY, MUSTER_NOBODY, MUSTER_TEAM_COUNT - 1)},
    {PLACE(Application, centre, "centre")},
};
static const MusterSchema application = {SCHEMA("Application", Application, application_fields)};
static const MusterField application_item = {ITEM(application)};

static const MusterField schedule_fields[] = {
    {LIST(Schedule, waves, "waves", spawn_item, MUSTER_MAX_WAVES)},
    {LIST(Schedule, applications, "applications", application_item, MOST_APPLICATIONS), .min_rules = 2},
};
const MusterSchema schedule_schema = {SCHEMA("Schedule", Schedule, schedule_fields)};
const MusterField *const waves_field = &schedule_fields[0], *const applications_field = &schedule_fields[1],
                         *const application_effects_field = &application_fields[0];

bool applications_fit(const Schedule *schedule, const MusterScenario *scenario) {
    Schedule applications = {.applications = schedule->applications};
    return muster_value_check_names(&schedule_schema, &applications, (MusterNameScope){.scenario = scenario},
                                    &(MusterError){0});
}
