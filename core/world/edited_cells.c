/* Storing the edits of a map's cells. */
#include "world/edited_terrain.h"

static int32_t blocks_in(int32_t cells) {
    return (cells + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

static int32_t block_count(const Map *map) {
    return blocks_in(map->columns) * blocks_in(map->rows);
}

bool cells_reserve(MusterWorld *world, int64_t more_blocks) {
    TerrainEdits *edits = &world->edits;
    int32_t count = block_count(&world->terrain.map);
    int64_t wanted = edits->blocks.count + more_blocks;
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &edits->blocks, wanted < count ? wanted : count) ||
        !ARRAY_RESERVE_TOTAL(&world->memory, &edits->row_of_block, count))
        return false;
    while (edits->row_of_block.count < count) edits->row_of_block.items[edits->row_of_block.count++] = 0;
    return true;
}

/* Finds the map's cell for a place in a block. Returns false if that is off the map. */
static bool cell_in_block(const Map *map, int32_t block, int32_t place, size_t *cell) {
    int32_t column = block % blocks_in(map->columns) * BLOCK_SIDE + place % BLOCK_SIDE;
    int32_t row = block / blocks_in(map->columns) * BLOCK_SIDE + place / BLOCK_SIDE;
    *cell = (size_t)row * (size_t)map->columns + (size_t)column;
    return column < map->columns && row < map->rows;
}

static uint8_t *kinds_of(EditedBlock *block) {
    return (uint8_t *)block->rows;
}

static EditedBlock *edited_block(MusterWorld *world, int32_t index) {
    TerrainEdits *edits = &world->edits;
    const Map *map = &world->terrain.map;
    if (edits->row_of_block.items[index] == 0) {
        EditedBlock *block = &edits->blocks.items[edits->blocks.count++];
        *block = (EditedBlock){.block = index};
        edits->row_of_block.items[index] = edits->blocks.count;
        size_t cell;
        for (int32_t place = 0; place < BLOCK_SIDE * BLOCK_SIDE; place++) {
            if (cell_in_block(map, index, place, &cell))
                kinds_of(block)[place] = (uint8_t)(map->cells[cell] >> CELL_KIND_SHIFT);
        }
    }
    return &edits->blocks.items[edits->row_of_block.items[index] - 1];
}

void cells_set(MusterWorld *world, int32_t column, int32_t row, int32_t kind) {
    Map *map = &world->terrain.map;
    EditedBlock *block = edited_block(world, row / BLOCK_SIDE * blocks_in(map->columns) + column / BLOCK_SIDE);
    kinds_of(block)[row % BLOCK_SIDE * BLOCK_SIDE + column % BLOCK_SIDE] = (uint8_t)kind;
    map_set_kind(map, (size_t)row * (size_t)map->columns + (size_t)column, kind);
}

bool cells_relink(MusterWorld *world) {
    TerrainEdits *edits = &world->edits;
    Map *map = &world->terrain.map;
    if (edits->blocks.count > 0 && !cells_reserve(world, 0)) return false;
    for (int32_t i = 0; i < edits->blocks.count; i++) {
        EditedBlock *block = &edits->blocks.items[i];
        if (block->block >= block_count(map) || edits->row_of_block.items[block->block]) return false;
        edits->row_of_block.items[block->block] = i + 1;
        size_t cell;
        for (int32_t place = 0; place < BLOCK_SIDE * BLOCK_SIDE; place++) {
            if (kinds_of(block)[place] >= map->legend->count) return false;
            if (cell_in_block(map, block->block, place, &cell)) map_set_kind(map, cell, kinds_of(block)[place]);
        }
    }
    return true;
}
