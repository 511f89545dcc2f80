/* The present agents, sorted by place, made again each tick.
 *
 * Agents of like size share a layer, so a few giants do not widen everyone's search. A layer is cut into strips along
 * x, as high as its widest agent, and a strip into as many cells as it has agents. Neighbours are therefore contiguous,
 * and the grid's size follows the agents, not the field. No state depends on its shape or order. */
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
    int32_t begin, end; /* Of its entries. */
    float left, right, cells_a_metre;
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
    ARRAY(int32_t) cell_starts; /* Strip s has one for each entry and one more, from `begin + s` on. */
    ARRAY(float) x, y;
    ARRAY(int32_t) keys; /* Each entry's row and team. */

    /* Which teams stand in each coarse tile, so that a search far from any enemy ends at once. */
    ARRAY(atomic_ushort) tiles;
    int32_t tile_columns, tile_rows;
    float tiles_a_metre;

    ARRAY(Entry) by_strip;
    ARRAY(int32_t) strip_of_row, part_counts;
    bool is_stale; /* Someone has joined, or rows have moved. Who left is still listed, so check the tag. */
} Grid;

typedef struct {
    int32_t begin, end;
} Range;

static inline int32_t strip_at(const Layer *layer, float y) {
    return layer->first_strip + clamp_to_index(y * layer->strips_a_metre, layer->strip_count - 1);
}

static inline int32_t cell_at(const Strip *strip, float x) {
    return clamp_to_index((x - strip->left) * strip->cells_a_metre, strip->end - strip->begin - 1);
}

/* Entries of a strip that include all from `left` to `right`. */
static inline Range strip_range(const Grid *grid, int32_t index, float left, float right) {
    const Strip *strip = &grid->strips.items[index];
    if (right < strip->left || left > strip->right) return (Range){0, 0};
    const int32_t *starts = grid->cell_starts.items + strip->begin + index;
    return (Range){starts[cell_at(strip, left)], starts[cell_at(strip, right) + 1]};
}

static inline int32_t tile_at(const Grid *grid, float coordinate, int32_t count) {
    return clamp_to_index(coordinate * grid->tiles_a_metre, count - 1);
}

/* Gives each kind its layer. */
void grid_assign_layers(Grid *grid, Kind *kinds, int32_t kind_count);

/* Lists the agents that are present, or with `everyone` all rows that are not empty. False without memory. */
bool grid_build(MusterWorld *world, bool everyone);
void grid_free(Memory *memory, Grid *grid);

/* Bands are runs of strips with about a chunk's worth of entries: the grid's unit of parallel work. */
int32_t grid_band_count(const Grid *grid);
Range grid_band(const Grid *grid, int32_t band);
