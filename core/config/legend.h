/* A legend tells what each character of a map stands for. It holds the usual characters and a scenario's own. */
#pragma once

#include "muster/terrain.h"

enum { USUAL_CELL_KINDS = 9, MOST_CELL_KINDS = USUAL_CELL_KINDS + MUSTER_MAX_LEGEND_ENTRIES, OPEN_KIND = 0 };

typedef struct {
    char character[5]; /* One character of UTF-8, as a text. */
    bool is_blocked, is_pit, blocks_sight;
    float speed;
} CellKind;

typedef struct {
    CellKind kinds[MOST_CELL_KINDS];
    int32_t count;
    int16_t kind_of_ascii[128]; /* This is -1 for a character that has no kind. */
} Legend;

/* The entries of the map's legend must have passed their checks. */
void legend_init(Legend *legend, const MusterMap *map);

bool is_usual_wall(const char *character);

/* Returns how many bytes the first character of valid UTF-8 has. */
static inline int32_t character_bytes(const char *text) {
    unsigned char lead = (unsigned char)text[0];
    return lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

int32_t legend_find_wide(const Legend *legend, const char *text);

/* Returns the kind of the character at `*text`, or -1 if it has none, and moves `*text` past it. */
static inline int32_t legend_next_kind(const Legend *legend, const char **text) {
    const char *character = *text;
    *text += character_bytes(character);
    return *text == character + 1 ? legend->kind_of_ascii[(unsigned char)*character]
                                  : legend_find_wide(legend, character);
}

/* Returns how many cells the first row has, or 0 if there are no rows. */
int32_t map_rows_width(const MusterMapRows *rows);

/* Refuses rows of unequal length and unknown characters. The error's field is `rows[N]`. */
bool legend_check_rows(const Legend *legend, const MusterMapRows *rows, MusterError *error);

static inline int32_t map_row_count(const MusterMap *map) {
    return map->rows.count > 0 ? map->rows.count : map->heights.count;
}

static inline int32_t map_column_count(const MusterMap *map) {
    return map->rows.count > 0 || map->heights.count == 0 ? map_rows_width(&map->rows) : map->heights.items[0].count;
}
