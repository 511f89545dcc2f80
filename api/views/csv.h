/* Comma-separated values, for programs and for spreadsheets. */
#pragma once

#include "api/json/json.h"
#include "api/json/shapes.h"

/* Appends a text, a number or a truth value, or nothing for a null, and then a comma or the end of the line. A text
 * that a spreadsheet would run as a formula gets an apostrophe in front. */
void api_csv_write_cell(ApiBuffer *buffer, const json_t *value, bool is_last);
/* Appends a heading, and a line for each of the objects. The columns are the shape's members, and then its base's. */
void api_csv_write_rows(ApiBuffer *buffer, const ApiShape *shape, const json_t *rows);
