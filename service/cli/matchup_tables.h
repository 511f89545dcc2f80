/* Prints the results of `muster matchup` as a table or as CSV. Both are printed from the JSON, so all three forms
 * agree. `results` is a list of results. In a sweep each also has a `value`, and `path` names the swept field;
 * otherwise `path` is NULL. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

void matchup_print_table(FILE *out, const char *path, const json_t *results);
void matchup_print_csv(FILE *out, const char *path, const json_t *results);
/* Prints one result's runs, or else its archetypes, as CSV. */
void matchup_print_details(FILE *out, const json_t *result, bool wants_runs);
/* Says so if the seed changes nothing or little. */
void matchup_print_seed_note(FILE *out, const json_t *results);
