/* The grid is the spatial index of the present agents: a small copy of their positions, sorted by place.
 *
 * Agents of similar size share a layer, so a few giants do not widen everyone's search. A layer is cut into strips that
 * run along x and are at least as high as its widest agent. A strip is cut into as many cells as it has agents.
 * Neighbours are therefore contiguous, and the grid's size follows the agents and not the field. No state depends on
 * its shape or order.
 *
 * build.c makes the grid from nothing, and update.c keeps it current after a tick in which few agents have moved. */
#pragma once

#include "world/agents.h"
#include "world/compiled_archetype.h"
#include "world/relations.h"
#include "world/row_set.h"

enum {
    /* A layer holds radii up to twice its smallest, radii span a factor of 100,000, and fliers have layers of their
       own. */
    MOST_LAYERS = 2 * 18,
    KEY_TEAM_SHIFT = 27,
    KEY_ROW_MASK = (1 << KEY_TEAM_SHIFT) - 1,
};

/* Searches are widened by this many metres, which is more than the rounding error of any coordinate. */
#define SEARCH_MARGIN 0.005f

typedef struct {
    float archetype_radius; /* The largest radius of the layer's archetypes, in metres. */
    float radius;           /* The largest radius of the agents that it lists, since many archetypes may have none. */
    float strip_height, strips_per_metre;
    int32_t first_strip, strip_count;
    bool flies; /* Those who fly touch only each other. */
} GridLayer;

typedef struct {
    int32_t begin, end; /* The strip holds this range of the grid's entries. */
    /* `last_cell` counts from `first_cell`. The two end cells also hold all that lies beyond them. */
    int32_t first_cell, last_cell;
    float origin, cells_per_metre; /* The first cell starts at the x of `origin`. */
    float last_offset;             /* This is `last_cell` as a float, rounded down. */
    int32_t layer;
} GridStrip;

/* A tile has a byte for each team, which is 1 if that team may stand in it. Workers can set a byte without reading it,
 * as they could not a bit. */
typedef struct {
    atomic_uchar has_team[MUSTER_TEAM_COUNT];
} GridTile;

typedef struct {
    GridLayer layers[MOST_LAYERS];
    int32_t layer_count;
    float largest_radius; /* Of any listed agent. */
    ARRAY(GridStrip) strips;
    ARRAY(int32_t) cell_starts; /* The first entry of each cell. The cells of all strips follow one another. */
    ARRAY(float) x, y;          /* These two and `keys` are the entries, in the order of their cells. */
    ARRAY(int32_t) keys;        /* Each key packs an agent's row and its team. */
    /* Each listed row's cell. A row that is not listed has an arbitrary one. During a build, this holds the row's
     * strip. */
    ARRAY(int32_t) cell_of_row;
    ARRAY(_Atomic uint64_t) collision_marks; /* A bit is set for each entry that could be touching another. */

    ARRAY(GridTile) tiles; /* These coarse tiles end a search at once if it is far from any enemy. */
    int32_t tile_columns, tile_rows;
    float tiles_per_metre;

    /* These two are scratch space for a build. */
    struct {
        ARRAY(float) x, y;
        ARRAY(int32_t) keys;
    } by_strip;
    ARRAY(int32_t) part_counts;
    /* The grid must be built again, because agents have joined or rows have moved. An agent that has left play stays
     * listed without making it stale, so check its tag. */
    bool is_stale;
} Grid;

/* A range runs from `begin` up to but not including `end`. */
typedef struct {
    int32_t begin, end;
} IndexRange;

static inline int32_t strip_at(const GridLayer *layer, float y) {
    return layer->first_strip + clamp_to_index(y * layer->strips_per_metre, layer->strip_count - 1);
}

static inline int32_t cell_at(const GridStrip *strip, float x) {
    return strip->first_cell +
           (int32_t)clamp_float((x - strip->origin) * strip->cells_per_metre, 0, strip->last_offset);
}

/* Returns a range of the strip's entries that includes all whose x is from `left` to `right`. */
static inline IndexRange strip_range(const Grid *grid, int32_t index, float left, float right) {
    const GridStrip *strip = &grid->strips.items[index];
    const int32_t *starts = grid->cell_starts.items;
    return (IndexRange){starts[cell_at(strip, left)], starts[cell_at(strip, right) + 1]};
}

static inline int32_t tile_at(const Grid *grid, float coordinate, int32_t count) {
    return clamp_to_index(coordinate * grid->tiles_per_metre, count - 1);
}

static inline int32_t tile_index_at(const Grid *grid, Vec point) {
    return tile_at(grid, point.y, grid->tile_rows) * grid->tile_columns + tile_at(grid, point.x, grid->tile_columns);
}

static inline int32_t key_of(const Agents *agents, int32_t row) {
    return row | tag_team(agents->tag[row]) << KEY_TEAM_SHIFT;
}

/* Any worker may call this. */
static inline void add_to_tile(GridTile *tile, int32_t key) {
    atomic_store_explicit(&tile->has_team[key >> KEY_TEAM_SHIFT], 1, memory_order_relaxed);
}

/* Returns a mask of the teams that may stand in some tiles, which are `stride` apart. No worker may be adding to them.
 */
static inline uint32_t teams_in_tiles(const GridTile *tiles, int32_t count, int32_t stride) {
    /* A product with this has each byte's low bit in its top byte. */
    const uint64_t bytes_to_bits = 0x0102040810204080;
    uint64_t all[2] = {0, 0}, one[2];
    for (int32_t i = 0; i < count; i++) {
        memcpy(one, (const void *)&tiles[(size_t)i * (size_t)stride], sizeof one);
        all[0] |= one[0];
        all[1] |= one[1];
    }
    return (uint32_t)(all[0] * bytes_to_bits >> 56 | all[1] * bytes_to_bits >> 56 << 8);
}

/* Returns enough words that 64 marks can be read from any entry on. */
static inline int32_t mark_word_count(int32_t entry_count) {
    return entry_count / 64 + 2;
}

/* Groups the archetypes into layers by radius, and stores each one's layer in it. */
void grid_assign_layers(Grid *grid, CompiledArchetype *archetypes, int32_t archetype_count);

/* Makes room for the entries of this many rows, which is most of what a build needs. */
bool grid_reserve(Memory *memory, Grid *grid, int32_t row_count);
/* Builds the grid from the present agents, or from all with `includes_absent`, and marks every entry for collision.
 * Returns false if memory runs out. */
bool grid_build(MusterWorld *world, bool includes_absent);
/* Updates the entries of the agents that have moved, and marks them and their neighbours for collision. */
void grid_update(MusterWorld *world);
void grid_free(Memory *memory, Grid *grid);

/* A band is a chunk's worth of entries. It is the grid's unit of parallel work. */
static inline int32_t grid_band_count(const Grid *grid) {
    return (grid->keys.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
}
static inline IndexRange grid_band(const Grid *grid, int32_t band) {
    return (IndexRange){band * CHUNK_ROWS, min_int((band + 1) * CHUNK_ROWS, grid->keys.count)};
}
