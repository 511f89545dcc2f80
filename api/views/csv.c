/* Texts are quoted as RFC 4180 says. */
#include "api/views/csv.h"

#include <string.h>

/* A spreadsheet that splits at semicolons or tabs would find a new cell, and maybe a formula, after each of those. */
static void write_text(ApiBuffer *buffer, const char *text) {
    const char *first = text + strspn(text, " "), *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    api_buffer_append_text(buffer, quote);
    if (*first && strchr("=+-@\t\r\n", *first)) api_buffer_append_text(buffer, "'");
    for (; *text; text++) {
        api_buffer_append(buffer, text, 1);
        if (*text == '"') api_buffer_append_text(buffer, "\"");
    }
    api_buffer_append_text(buffer, quote);
}

void api_csv_write_cell(ApiBuffer *buffer, const json_t *value, bool is_last) {
    if (json_is_string(value)) write_text(buffer, json_string_value(value));
    if (json_is_number(value) || json_is_boolean(value)) api_json_write(buffer, value, API_JSON_COMPACT);
    api_buffer_append_text(buffer, is_last ? "\n" : ",");
}

/* With no row, this writes the heading. */
static void write_line(ApiBuffer *buffer, const ApiShape *shape, const json_t *row) {
    for (; shape; shape = shape->base) {
        for (int32_t i = 0; i < shape->member_count; i++) {
            if (!row) api_buffer_append_text(buffer, shape->members[i].name);
            api_csv_write_cell(buffer, json_object_get(row, shape->members[i].name),
                               !shape->base && i + 1 == shape->member_count);
        }
    }
}

void api_csv_write_rows(ApiBuffer *buffer, const ApiShape *shape, const json_t *rows) {
    write_line(buffer, shape, NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) write_line(buffer, shape, json_array_get(rows, i));
}
