/* Hundreds of battles do not fit in a core's cache, so each step finds its battle's memory cold. Asking for all of it
 * at once lets the misses overlap, where a tick would meet them one after another. */
#include "env/battle.h"

#include "support/prefetch.h"

enum { LINE_BYTES = 64, MOST_WARMED_ROWS = 128, MOST_WARMED_ARCHETYPES = 8 };

PREFETCHER warm(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += LINE_BYTES) __builtin_prefetch((const char *)start + offset);
}

#define WARM_ARRAY(array) warm((const void *)(array).items, (size_t)(array).capacity * sizeof *(array).items)

PREFETCHER warm_grid(const Grid *grid) {
    WARM_ARRAY(grid->strips);
    WARM_ARRAY(grid->cell_starts);
    WARM_ARRAY(grid->x);
    WARM_ARRAY(grid->y);
    WARM_ARRAY(grid->keys);
    WARM_ARRAY(grid->cell_of_row);
    WARM_ARRAY(grid->by_strip.x);
    WARM_ARRAY(grid->by_strip.y);
    WARM_ARRAY(grid->by_strip.keys);
    WARM_ARRAY(grid->tiles);
}

void battle_warm(const EnvBattle *battle) {
    const MusterWorld *world = battle->world;
    if (battle->env->layout.slot_count > MOST_WARMED_ROWS) return;
    warm(world, sizeof *world);
    WARM_ARRAY(battle->units);
    WARM_ARRAY(battle->orders);
    WARM_ARRAY(battle->bodies);
    warm(cells_of(battle, MUSTER_ARRAY_MASKS), battle->env->layout.arrays[MUSTER_ARRAY_MASKS].battle_bytes);
    size_t rows = (size_t)min_int(world->agents.count, MOST_WARMED_ROWS);
    for (const TableColumn *column = agents_layout.columns; column < agents_layout.columns + agents_layout.column_count;
         column++) {
        if (column->offset == 0) warm(column_data(column, &world->agents), rows * column->stride + LINE_BYTES / 2);
    }
    WARM_ARRAY(world->chunks);
    warm_grid(&world->grid);
    WARM_ARRAY(world->gauges);
    WARM_ARRAY(world->handles_by_id);
    WARM_ARRAY(world->row_of_slot);
    WARM_ARRAY(world->report.cohorts);
    WARM_ARRAY(world->report.engagements);
    size_t archetypes = (size_t)min_int(world->scenario.archetypes.count, MOST_WARMED_ARCHETYPES);
    warm(world->traits.values, archetypes * TRAIT_COUNT * sizeof *world->traits.values);
    warm(world->archetypes, archetypes * sizeof *world->archetypes);
    warm(world->scenario.archetypes.items, archetypes * sizeof(MusterArchetype));
    warm(cells_of(battle, MUSTER_ARRAY_OBSERVATIONS),
         battle->env->layout.arrays[MUSTER_ARRAY_OBSERVATIONS].battle_bytes);
}
