/* These tables describe the JSON of a report, and give the columns of its CSV. */
#include "api/views/report.h"

#include "api/events/shapes.h"
#include "api/views/csv.h"

static const ApiMember figures[] = {
    {"spawned", API_NUMBER, .help = "How many were made."},
    {"alive", API_NUMBER, .help = "How many there are now. One that is transformed counts here as what it has become."},
    {"lost", API_NUMBER, .help = "How many have died, of any cause."},
    {"despawned", API_NUMBER, .help = "How many were despawned alive."},
    {"kills", API_NUMBER, .help = "Their killing hits."},
    {"damageDealt", API_NUMBER, .help = "The health that their hits took."},
    {"friendlyDamage", API_NUMBER, .help = "The part of that which was their own side's."},
    {"damageTaken", API_NUMBER, .help = "The health that they lost."},
    {"shieldDealt", API_NUMBER, .help = "What their hits took from shields."},
    {"shieldTaken", API_NUMBER, .help = "What their shields lost."},
    {"healing", API_NUMBER, .help = "The health that their effects gave."},
    {"healed", API_NUMBER, .help = "The health that effects gave them."},
    {"cost", API_NUMBER, .help = "Of all who were spawned, by today's archetypes."},
    {"costLost", API_NUMBER, .help = "Of all who were lost."},
};
static const ApiShape figures_shape = {"ReportFigures", "The totals of some agents.", API_MEMBERS(figures)};

static const ApiMember team[] = {{"team", API_INTEGER, .help = "From 0 to 15."}};
static const ApiShape team_shape = {"ReportTeam", "The totals of one team.", API_MEMBERS(team), .base = &figures_shape};

#define SOURCE_TEAM                                                                                                    \
    "team", API_INTEGER, API_NULLABLE, .help = "Null for what a trigger or a command with no source did."
#define SOURCE_ARCHETYPE "archetype", API_TEXT, API_NULLABLE, .help = "Null for those too, and for a team's powers."

static const ApiMember cohort[] = {{SOURCE_TEAM}, {SOURCE_ARCHETYPE}};
const ApiShape api_cohort_shape = {"ReportArchetype", "The totals of one team's agents of one archetype.",
                                   API_MEMBERS(cohort), .base = &figures_shape};

static const ApiMember engagement[] = {
    {SOURCE_TEAM},
    {SOURCE_ARCHETYPE},
    {"victimTeam", API_INTEGER, API_NULLABLE,
     .help = "Under fog, a seat gets null for either party that is not of its side."},
    {"victimArchetype", API_TEXT, API_NULLABLE, .help = "The same."},
    {"kills", API_INTEGER, .help = "The killing hits."},
    {"damage", API_NUMBER, .help = "The health that was taken."},
    {"shieldDamage", API_NUMBER, .help = "What was taken from shields."},
    {"healing", API_NUMBER, .help = "The health that was given."},
};
static const ApiShape engagement_shape = {"ReportKills", "What one kind of agent did to another.",
                                          API_MEMBERS(engagement)};

static const ApiMember team_series[] = {
    {"team", API_INTEGER, .help = "From 0 to 15."},
    {"alive", API_INTEGER, API_LIST, .help = "Its living agents."},
    {"damage", API_NUMBER, API_LIST, .help = "All that it had dealt by then."},
    {"counters", API_NUMBER, API_LIST | API_MAP, .help = "By name."},
};
static const ApiShape team_series_shape = {"ReportTeamSeries", "One team's values at each of the ticks.",
                                           API_MEMBERS(team_series)};

static const ApiMember series[] = {
    {"ticks", API_INTEGER, API_LIST, .help = "At most 201. They are evenly spaced, but for the last, which is now."},
    {"teams", API_SHAPE, API_LIST, .shape = &team_series_shape},
    {"events", API_INTEGER, API_LIST | API_MAP | API_OPTIONAL,
     .help = "By type, all that had been raised by then. A seat gets none."},
};
static const ApiShape series_shape = {"ReportSeries", "The course of the battle.", API_MEMBERS(series)};

static const ApiMember cell[] = {
    {"team", API_INTEGER, .help = "Of the dead."},    {"column", API_INTEGER, .help = "From 0, along x."},
    {"row", API_INTEGER, .help = "From 0, along y."}, {"x", API_NUMBER, .help = "Of the cell's middle."},
    {"y", API_NUMBER, .help = "The same."},           {"count", API_INTEGER, .help = "How many died there."},
};
static const ApiShape cell_shape = {"ReportDeathCell", "One team's deaths in one cell.", API_MEMBERS(cell)};

static const ApiMember deaths[] = {
    {"cellSize", API_NUMBER, .help = "In metres. The field's longer side has 64 cells."},
    {"cells", API_SHAPE, API_LIST, .shape = &cell_shape, .help = "Those in which someone died."},
};
static const ApiShape deaths_shape = {"ReportDeaths", "Where agents died.", API_MEMBERS(deaths)};

static const ApiMember report[] = {
    {"fromTick", API_INTEGER,
     .help = "It counts from here. That is 0, unless the world came from a state that had no report."},
    {"tick", API_INTEGER, .help = "The last tick that ran."},
    {"outcome", API_SHAPE, API_NULLABLE, .shape = &api_outcome_shape, .help = "Null while the battle is open."},
    {"teams", API_SHAPE, API_LIST, .shape = &team_shape},
    {"archetypes", API_SHAPE, API_LIST, .shape = &api_cohort_shape},
    {"kills", API_SHAPE, API_LIST, .shape = &engagement_shape,
     .help = "Who hit or healed whom; the first 16,384 pairs."},
    {"series", API_SHAPE, .shape = &series_shape},
    {"deaths", API_SHAPE, .shape = &deaths_shape},
};
const ApiShape api_report_shape = {"Report", "What has happened in a battle. A seat gets its own side's part.",
                                   API_MEMBERS(report)};

static const char *const table_names[] = {"archetypes", "teams", "kills", "series", "deaths"};
const MusterEnum api_report_table_names = {table_names, MUSTER_COUNT_OF(table_names)};

/* Takes ownership of `name`. */
static json_t *add_column(json_t *columns, json_t *name, const json_t *values) {
    return api_json_append(columns, json_pack("[oO]", name, values));
}

/* Returns a list of pairs, each a heading and its values. */
static json_t *columns_of_series(const json_t *view) {
    json_t *columns = add_column(json_array(), json_string("tick"), json_object_get(view, "ticks")), *each, *values;
    const char *name;
    size_t index;
    json_array_foreach (json_object_get(view, "teams"), index, each) {
        int number = (int)json_integer_value(json_object_get(each, "team"));
        columns = add_column(columns, json_sprintf("team%d.alive", number), json_object_get(each, "alive"));
        columns = add_column(columns, json_sprintf("team%d.damage", number), json_object_get(each, "damage"));
        json_object_foreach (json_object_get(each, "counters"), name, values)
            columns = add_column(columns, json_sprintf("team%d.counters.%s", number, name), values);
    }
    json_object_foreach (json_object_get(view, "events"), name, values)
        columns = add_column(columns, json_sprintf("events.%s", name), values);
    return columns;
}

static void write_series(ApiBuffer *buffer, const json_t *view) {
    json_t *columns = columns_of_series(view);
    size_t count = json_array_size(columns);
    buffer->failed |= !columns;
    for (size_t line = 0; line <= json_array_size(json_object_get(view, "ticks")); line++) {
        for (size_t i = 0; i < count; i++) {
            const json_t *column = json_array_get(columns, i);
            api_csv_write_cell(
                buffer, line == 0 ? json_array_get(column, 0) : json_array_get(json_array_get(column, 1), line - 1),
                i + 1 == count);
        }
    }
    json_decref(columns);
}

void api_write_report_csv(ApiBuffer *buffer, const json_t *view, ApiReportTable table) {
    const json_t *part = json_object_get(view, table_names[table]);
    switch (table) {
    case API_TABLE_ARCHETYPES: api_csv_write_rows(buffer, &api_cohort_shape, part); break;
    case API_TABLE_TEAMS: api_csv_write_rows(buffer, &team_shape, part); break;
    case API_TABLE_KILLS: api_csv_write_rows(buffer, &engagement_shape, part); break;
    case API_TABLE_SERIES: write_series(buffer, part); break;
    case API_TABLE_DEATHS: api_csv_write_rows(buffer, &cell_shape, json_object_get(part, "cells")); break;
    }
}
