/* Writes a map so that its rows line up as they do on the field. */
#include "service/maps/map_file.h"

#include "api/support/text.h"

static void write_heights(ApiBuffer *out, const MusterHeightRow *row) {
    for (int32_t i = 0; i < row->count; i++) api_buffer_printf(out, "%c%.9g", i == 0 ? '[' : ',', row->items[i]);
    api_buffer_append_text(out, "]");
}

void map_write(ApiBuffer *out, const MusterMap *map) {
    bool has_rows = map->rows.count > 0;
    api_buffer_printf(out, "{\n  \"cellSize\": %.15g,\n  \"%s\": [", map->cell_size, has_rows ? "rows" : "heights");
    for (int32_t i = 0; i < (has_rows ? map->rows.count : map->heights.count); i++) {
        api_buffer_append_text(out, i == 0 ? "\n    " : ",\n    ");
        if (has_rows) api_append_quoted(out, map->rows.items[i], strlen(map->rows.items[i]));
        if (!has_rows) write_heights(out, &map->heights.items[i]);
    }
    api_buffer_append_text(out, "\n  ]\n}\n");
}
