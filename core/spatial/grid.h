/* The present agents, sorted by place.
 *
 * Agents of like size share a layer, so a few giants do not widen everyone's search. A layer is cut into strips along
 * x, as high as its widest agent, and a strip into as many cells as it has agents. Neighbours are therefore contiguous,
 * and the grid's size follows the agents, not the field. No state depends on its shape or order.
 *
 * build.c makes it from nothing. update.c keeps it true after a tick in which few have moved. */
#pragma once

#include "world/agents.h"
#include "world/kind.h"

enum {
    MOST_LAYERS = 18, /* Each holds radii up to twice its smallest, and radii span a factor of 100,000. */
    KEY_TEAM_SHIFT = 27,
    KEY_ROW_MASK = (1 << KEY_TEAM_SHIFT) - 1,
    ALL_TEAMS = (1 << MUSTER_TEAM_COUNT) - 1,
};

/* More than the rounding of any coordinate. Searches are this much wider than they need be. */
#define SEARCH_MARGIN 0.005f

typedef struct {
    float radius; /* The largest. */
    float strip_height, strips_a_metre;
    int32_t first_strip, strip_count;
} Layer;

typedef struct {
    int32_t begin, end;            /* Of its entries. */
    int32_t first_cell, last_cell; /* The last is counted from the first. The two at the ends have no outer edge. */
    float origin, cells_a_metre;
    float left, right; /* No entry lies beyond them. */
    int32_t layer;
} Strip;

typedef struct {
    Vec position;
    int32_t key;
} Entry;

typedef struct {
    Layer layers[MOST_LAYERS];
    int32_t layer_count;
    ARRAY(Strip) strips;
    ARRAY(int32_t) cell_starts; /* The cells of all strips, one after another. */
    ARRAY(float) x, y;
    ARRAY(int32_t) keys;        /* Each entry's row and team. */
    ARRAY(int32_t) cell_of_row; /* Any cell, for a row that is not listed. While it is being built, the row's strip. */
    ARRAY(_Atomic uint64_t) roused; /* A bit for each entry that could be touching another. */

    /* Which teams may stand in each coarse tile, so that a search far from any enemy ends at once. */
    ARRAY(atomic_ushort) tiles;
    int32_t tile_columns, tile_rows;
    float tiles_a_metre;

    ARRAY(Entry) by_strip;
    ARRAY(int32_t) part_counts;
    bool is_stale; /* Someone has joined, or rows have moved. Who left is still listed, so check the tag. */
    /* A splash lists its victims, and a call for aid its helpers, in the grid's order. Where there are such, that must
     * be the order which a world loaded from a snapshot would have too. */
    bool shows_its_order;
} Grid;

typedef struct {
    int32_t begin, end;
} Range;

static inline int32_t strip_at(const Layer *layer, float y) {
    return layer->first_strip + clamp_to_index(y * layer->strips_a_metre, layer->strip_count - 1);
}

static inline int32_t cell_at(const Strip *strip, float x) {
    return strip->first_cell + clamp_to_index((x - strip->origin) * strip->cells_a_metre, strip->last_cell);
}

/* Entries of a strip that include all from `left` to `right`. */
static inline Range strip_range(const Grid *grid, int32_t index, float left, float right) {
    const Strip *strip = &grid->strips.items[index];
    if (right < strip->left || left > strip->right) return (Range){0, 0};
    const int32_t *starts = grid->cell_starts.items;
    return (Range){starts[cell_at(strip, left)], starts[cell_at(strip, right) + 1]};
}

static inline int32_t tile_at(const Grid *grid, float coordinate, int32_t count) {
    return clamp_to_index(coordinate * grid->tiles_a_metre, count - 1);
}

static inline int32_t key_of(const Agents *agents, int32_t row) {
    return row | tag_team(agents->tag[row]) << KEY_TEAM_SHIFT;
}

static inline void mark_tile(const Grid *grid, Entry entry) {
    int32_t column = tile_at(grid, entry.position.x, grid->tile_columns);
    atomic_ushort *tile =
        &grid->tiles.items[tile_at(grid, entry.position.y, grid->tile_rows) * grid->tile_columns + column];
    unsigned short team = (unsigned short)(1U << (entry.key >> KEY_TEAM_SHIFT));
    if (!(atomic_load_explicit(tile, memory_order_relaxed) & team)) {
        atomic_fetch_or_explicit(tile, team, memory_order_relaxed);
    }
}

/* Enough that 64 bits can be read from any entry on. */
static inline int32_t roused_word_count(int32_t entry_count) {
    return entry_count / 64 + 2;
}

/* Gives each kind its layer. */
void grid_assign_layers(Grid *grid, Kind *kinds, int32_t kind_count);

/* Lists the agents that are present, or with `everyone` all rows that are not empty, and rouses them all.
 * False without memory. */
bool grid_build(MusterWorld *world, bool everyone);
/* Follows the chunks' restless agents to where they now are, and rouses them and those beside them. */
void grid_update(MusterWorld *world);
void grid_free(Memory *memory, Grid *grid);

/* Bands are runs of strips with about a chunk's worth of entries: the grid's unit of parallel work. */
int32_t grid_band_count(const Grid *grid);
Range grid_band(const Grid *grid, int32_t band);
