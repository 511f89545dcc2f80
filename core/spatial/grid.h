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
    float radius; /* The largest radius of the layer's archetypes, in metres. */
    float strip_height, strips_per_metre;
    int32_t first_strip, strip_count;
    bool flies; /* Those who fly touch only each other. */
} GridLayer;

typedef struct {
    int32_t begin, end; /* The strip holds this range of the grid's entries. */
    /* `last_cell` counts from `first_cell`. The two end cells also hold all that lies beyond them. */
    int32_t first_cell, last_cell;
    float origin, cells_per_metre; /* The first cell starts at the x of `origin`. */
    float left, right;             /* Every entry's x is between these two. */
    int32_t layer;
} GridStrip;

typedef struct {
    Vec position;
    int32_t key; /* The key packs the agent's row and its team. */
} GridEntry;

typedef struct {
    GridLayer layers[MOST_LAYERS];
    int32_t layer_count;
    float largest_radius;
    ARRAY(GridStrip) strips;
    ARRAY(int32_t) cell_starts; /* The first entry of each cell. The cells of all strips follow one another. */
    ARRAY(float) x, y;          /* These two and `keys` are the entries, in the order of their cells. */
    ARRAY(int32_t) keys;        /* Each key packs an agent's row and its team. */
    /* Each listed row's cell. A row that is not listed has an arbitrary one. During a build, this holds the row's
     * strip. */
    ARRAY(int32_t) cell_of_row;
    ARRAY(_Atomic uint64_t) collision_marks; /* A bit is set for each entry that could be touching another. */

    /* Each coarse tile has a bit for each team that may stand in it, so that a search far from any enemy ends at
     * once. */
    ARRAY(atomic_ushort) tiles;
    int32_t tile_columns, tile_rows;
    float tiles_per_metre;

    /* These two are scratch space for a build. */
    ARRAY(GridEntry) by_strip;
    ARRAY(int32_t) part_counts;
    /* The grid must be built again, because agents have joined or rows have moved. An agent that has left play stays
     * listed without making it stale, so check its tag. */
    bool is_stale;
    /* A splash or beam lists its victims, and a call for reinforcements its helpers, in the grid's order. In a world
     * that has either, the grid is never updated in place, so that its order is the same as after loading a snapshot.
     */
    bool is_order_observable;
} Grid;

/* A range runs from `begin` up to but not including `end`. */
typedef struct {
    int32_t begin, end;
} IndexRange;

static inline int32_t strip_at(const GridLayer *layer, float y) {
    return layer->first_strip + clamp_to_index(y * layer->strips_per_metre, layer->strip_count - 1);
}

static inline int32_t cell_at(const GridStrip *strip, float x) {
    return strip->first_cell + clamp_to_index((x - strip->origin) * strip->cells_per_metre, strip->last_cell);
}

/* Returns a range of the strip's entries that includes all whose x is from `left` to `right`. */
static inline IndexRange strip_range(const Grid *grid, int32_t index, float left, float right) {
    const GridStrip *strip = &grid->strips.items[index];
    if (right < strip->left || left > strip->right) return (IndexRange){0, 0};
    const int32_t *starts = grid->cell_starts.items;
    return (IndexRange){starts[cell_at(strip, left)], starts[cell_at(strip, right) + 1]};
}

static inline int32_t tile_at(const Grid *grid, float coordinate, int32_t count) {
    return clamp_to_index(coordinate * grid->tiles_per_metre, count - 1);
}

static inline int32_t key_of(const Agents *agents, int32_t row) {
    return row | tag_team(agents->tag[row]) << KEY_TEAM_SHIFT;
}

/* Records the entry's team in its tile. Any worker may call this. */
static inline void mark_tile(const Grid *grid, GridEntry entry) {
    int32_t column = tile_at(grid, entry.position.x, grid->tile_columns);
    atomic_ushort *tile =
        &grid->tiles.items[tile_at(grid, entry.position.y, grid->tile_rows) * grid->tile_columns + column];
    unsigned short team = (unsigned short)(1U << (entry.key >> KEY_TEAM_SHIFT));
    if (!(atomic_load_explicit(tile, memory_order_relaxed) & team)) {
        atomic_fetch_or_explicit(tile, team, memory_order_relaxed);
    }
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

/* A band is a run of strips with about a chunk's worth of entries. It is the grid's unit of parallel work. */
int32_t grid_band_count(const Grid *grid);
IndexRange grid_band(const Grid *grid, int32_t band);
