/* Building a legend, and checking rows of cells against it. Rows and columns count from 0, like every list. */
#include "config/legend.h"

#include <math.h>
#include <string.h>

static const char usual_open[] = ". GS", usual_walls[] = "#@OTW";
_Static_assert(sizeof usual_open + sizeof usual_walls - 2 == USUAL_CELL_KINDS, "each usual character has a kind");

bool is_usual_wall(const char *character) {
    return character && character[0] && !character[1] && strchr(usual_walls, character[0]);
}

/* A later kind hides an earlier one of the same character. */
static void add_kind(Legend *legend, CellKind kind) {
    if (character_bytes(kind.character) == 1)
        legend->kind_of_ascii[(unsigned char)kind.character[0]] = (int16_t)legend->count;
    legend->kinds[legend->count++] = kind;
}

void legend_init(Legend *legend, const MusterMap *map) {
    legend->count = 0;
    memset(legend->kind_of_ascii, 0xFF, sizeof legend->kind_of_ascii);
    for (const char *open = usual_open; *open; open++) add_kind(legend, (CellKind){{*open}, .speed = 1});
    for (const char *wall = usual_walls; *wall; wall++)
        add_kind(legend, (CellKind){{*wall}, .is_blocked = true, .blocks_sight = true, .speed = 1});
    for (int32_t i = 0; i < map->legend.count; i++) {
        const MusterLegendEntry *entry = &map->legend.items[i];
        CellKind kind = {"", entry->blocked, entry->pit, entry->blocks_sight,
                         isnan(entry->speed) ? 1 : (float)entry->speed};
        memcpy(kind.character, entry->character, (size_t)character_bytes(entry->character));
        add_kind(legend, kind);
    }
}

int32_t legend_find_wide(const Legend *legend, const char *text) {
    for (int32_t kind = USUAL_CELL_KINDS; kind < legend->count; kind++) {
        if (memcmp(legend->kinds[kind].character, text, (size_t)character_bytes(text)) == 0) return kind;
    }
    return -1;
}

int32_t map_rows_width(const MusterMapRows *rows) {
    int32_t width = 0;
    for (const char *text = rows->count > 0 ? rows->items[0] : NULL; text && *text; text += character_bytes(text))
        width++;
    return width;
}

static bool refuse_character(const char *character, int32_t row, int32_t column, MusterError *error) {
    if ((unsigned char)*character < ' ') {
        return muster_fail(
            error, MUSTER_INVALID_ARGUMENT, "",
            "row %d, column %d has the control character %d; give each row as a text of its own, with no "
            "tabs or line ends",
            row, column, *character);
    }
    return muster_fail(
        error, MUSTER_INVALID_ARGUMENT, "",
        "row %d, column %d has the unknown character '%.*s'; use '.', '#' or a character of the map's legend", row,
        column, character_bytes(character), character);
}

static bool check_row(const Legend *legend, const char *text, int32_t row, int32_t width, MusterError *error) {
    int32_t column = 0;
    for (; text && *text; column++) {
        const char *character = text;
        if (legend_next_kind(legend, &text) < 0) return refuse_character(character, row, column, error);
    }
    if (column == 0) return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "row %d is empty; remove it", row);
    return column == width ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "row %d has %d columns, but row 0 has %d; make all rows equally long", row, column, width);
}

bool legend_check_rows(const Legend *legend, const MusterMapRows *rows, MusterError *error) {
    int32_t width = map_rows_width(rows);
    if (width > MUSTER_MAX_MAP_SIDE) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "rows[0]", "has %d columns; give at most %d", width,
                           MUSTER_MAX_MAP_SIDE);
    }
    for (int32_t row = 0; row < rows->count; row++) {
        if (!check_row(legend, rows->items[row], row, width, error)) return muster_fail_within(error, "rows[%d]", row);
    }
    return true;
}
