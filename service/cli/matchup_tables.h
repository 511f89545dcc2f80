/* The results of `muster matchup` for people and for spreadsheets. Both are printed from the JSON, so all three agree.
 * `results` is a list of results. In a sweep each has a `value` too, and `path` names the field; otherwise it is NULL.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

void matchup_print_table(FILE *out, const char *path, const json_t *results);
void matchup_print_csv(FILE *out, const char *path, const json_t *results);
