/* Prints one row for each team of each result, in either format. */
#include "service/cli/matchup_tables.h"

#include <stdlib.h>
#include <string.h>

#include "api/views/csv.h"
#include "api/views/report.h"

/* One row of output, which is one team in one result. */
typedef struct {
    const char *value;
    const json_t *result, *team;
    /* The same team in the other version and in the difference, or NULL without --against. */
    const json_t *against, *difference;
} ResultRow;

typedef void RowPrinter(FILE *out, const ResultRow *row, int value_width);

/* A missing number reads as 0, so a team that one version lacks has zeros there. */
static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double bound(const json_t *team, size_t index) {
    return json_number_value(json_array_get(json_object_get(team, "winRateInterval"), index));
}

static const json_t *find_team(const json_t *tally, int32_t wanted) {
    const json_t *teams = json_object_get(tally, "teams");
    for (size_t i = 0; i < json_array_size(teams); i++)
        if (number(json_array_get(teams, i), "team") == wanted) return json_array_get(teams, i);
    return NULL;
}

/* Returns the swept value as text that the caller frees, or NULL outside a sweep. */
static char *value_text(const json_t *result) {
    const json_t *value = json_object_get(result, "value");
    return json_is_string(value) ? strdup(json_string_value(value)) : api_json_dump(value, API_JSON_COMPACT);
}

static void print_rows(FILE *out, const json_t *results, RowPrinter *print, int value_width) {
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        char *value = value_text(result);
        for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
            ResultRow row = {value, result, find_team(result, team),
                             find_team(json_object_get(result, "against"), team),
                             find_team(json_object_get(result, "difference"), team)};
            if (row.team || row.difference) print(out, &row, value_width);
        }
        free(value);
    }
}

static double team_of(const ResultRow *row) {
    return number(row->team ? row->team : row->difference, "team");
}

static bool is_compared(const json_t *results) {
    return json_object_get(json_array_get(results, 0), "against");
}

static void print_table_row(FILE *out, const ResultRow *row, int value_width) {
    if (row->value) fprintf(out, "%-*s  ", value_width, row->value);
    fprintf(out, "%4.0f %7.0f %7.1f%% %6.1f to %5.1f %10.1f %7.0f %10.0f %9.1f", team_of(row),
            number(row->team, "wins"), 100 * number(row->team, "winRate"), 100 * bound(row->team, 0),
            100 * bound(row->team, 1), number(row->team, "meanSurvivors"), number(row->result, "draws"),
            number(row->result, "unfinished"), number(row->result, "meanTicks"));
    if (row->difference)
        fprintf(out, " %7.1f%% %+10.1f %+7.1f to %+6.1f", 100 * number(row->against, "winRate"),
                100 * number(row->difference, "winRate"), 100 * bound(row->difference, 0),
                100 * bound(row->difference, 1));
    fputc('\n', out);
}

static int widest_value(const char *path, const json_t *results) {
    size_t width = strlen(path);
    for (size_t i = 0; i < json_array_size(results); i++) {
        char *value = value_text(json_array_get(results, i));
        if (value && strlen(value) > width) width = strlen(value);
        free(value);
    }
    return (int)width;
}

void matchup_print_table(FILE *out, const char *path, const json_t *results) {
    int value_width = path ? widest_value(path, results) : 0;
    double runs = number(json_array_get(results, 0), "runs");
    fprintf(out, "%.0f run%s%s. Survivors and ticks are means.\n\n", runs, runs == 1 ? "" : "s",
            path || is_compared(results) ? " each, on the same seeds" : "");
    if (path) fprintf(out, "%-*s  ", value_width, path);
    fputs("team    wins win rate    95% interval  survivors   draws unfinished     ticks", out);
    fputs(is_compared(results) ? "  against difference      95% interval\n" : "\n", out);
    print_rows(out, results, print_table_row, value_width);
}

static void print_buffer(FILE *out, ApiBuffer *buffer) {
    if (buffer->size > 0) fwrite(buffer->bytes, 1, buffer->size, out);
    api_buffer_free(buffer);
}

static void print_csv_text(FILE *out, const char *text) {
    ApiBuffer cell = {0};
    json_t *value = json_string(text);
    api_csv_write_cell(&cell, value, false);
    print_buffer(out, &cell);
    json_decref(value);
}

static void print_csv_rate(FILE *out, const json_t *team) {
    fprintf(out, ",%.6f,%.6f,%.6f", number(team, "winRate"), bound(team, 0), bound(team, 1));
}

static void print_csv_row(FILE *out, const ResultRow *row, int value_width) {
    (void)value_width;
    if (json_is_number(json_object_get(row->result, "value"))) {
        fprintf(out, "%s,", row->value);
    } else if (row->value) {
        print_csv_text(out, row->value);
    }
    fprintf(out, "%.0f,%.0f,%.0f", team_of(row), number(row->result, "runs"), number(row->team, "wins"));
    print_csv_rate(out, row->team);
    fprintf(out, ",%.6f,%.0f,%.0f,%.6f", number(row->team, "meanSurvivors"), number(row->result, "draws"),
            number(row->result, "unfinished"), number(row->result, "meanTicks"));
    if (row->difference) {
        fprintf(out, ",%.6f", number(row->against, "winRate"));
        print_csv_rate(out, row->difference);
    }
    fputc('\n', out);
}

void matchup_print_csv(FILE *out, const char *path, const json_t *results) {
    if (path) print_csv_text(out, path);
    fputs("team,runs,wins,winRate,winRateLow,winRateHigh,meanSurvivors,draws,unfinished,meanTicks", out);
    fputs(is_compared(results) ? ",againstWinRate,difference,differenceLow,differenceHigh\n" : "\n", out);
    print_rows(out, results, print_csv_row, 0);
}

static void write_runs(ApiBuffer *out, const json_t *result) {
    static const char *const keys[] = {"seed", "winner", "reason", "ticks"};
    const json_t *teams = json_object_get(result, "teams"), *rows = json_object_get(result, "rows");
    size_t team_count = json_array_size(teams);
    api_buffer_append_text(out, "seed,winner,reason,ticks");
    for (size_t i = 0; i < team_count; i++)
        api_buffer_printf(out, ",survivors%.0f", number(json_array_get(teams, i), "team"));
    api_buffer_append_text(out, "\n");
    for (size_t run = 0; run < json_array_size(rows); run++) {
        const json_t *row = json_array_get(rows, run);
        for (size_t i = 0, count = MUSTER_COUNT_OF(keys); i < count + team_count; i++)
            api_csv_write_cell(out,
                               i < count ? json_object_get(row, keys[i])
                                         : json_array_get(json_object_get(row, "survivors"), i - count),
                               i + 1 == count + team_count);
    }
}

void matchup_print_details(FILE *out, const json_t *result, bool wants_runs) {
    ApiBuffer text = {0};
    if (wants_runs) {
        write_runs(&text, result);
    } else {
        api_csv_write_rows(&text, &api_cohort_shape, json_object_get(result, "archetypes"));
    }
    print_buffer(out, &text);
}

static bool has_seed_effect(const json_t *tally, const char *effect) {
    return !tally || strcmp(json_string_value(json_object_get(tally, "seedEffect")), effect) == 0;
}

void matchup_print_seed_note(FILE *out, const json_t *results) {
    bool is_none = true, is_chance = false;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i), *against = json_object_get(result, "against");
        is_none &= has_seed_effect(result, "NONE") && has_seed_effect(against, "NONE");
        is_chance |= has_seed_effect(result, "CHANCE") || (against && has_seed_effect(against, "CHANCE"));
    }
    if (is_chance) return;
    fputs(
        is_none
            ? "\nThe seed changes nothing: every run ended exactly alike, so this is one battle, and has no interval.\n"
            : "\nThe seed changes nothing but the ticks in which agents look round, so the runs are nearly one "
              "battle.\n",
        out);
    fputs("For a fair sample, scatter the spawns or add criticals.\n", out);
}
