/* The state hash: a sum over rows, so neither their order in memory nor the number of workers can change it. */
#include "config/value_hash.h"
#include "lockstep/tables.h"
#include "muster/lockstep.h"
#include "support/random.h"

#include <assert.h>

enum { MOST_COLUMNS = 128, BLOCK_ROWS = 256 };

typedef struct {
    const MusterWorld *world;
    const StateTable *table;
    uint64_t table_key, column_keys[MOST_COLUMNS];
    _Atomic uint64_t sum;
} Hashing;

/* Zero gives zero, and no two values give the same. */
static inline uint64_t cell_hash(int64_t value, uint64_t key) {
    uint64_t bits = (uint64_t)value * key;
    return bits ^ bits >> 29;
}

/* Inlined for each type in turn, which takes the choice of type out of the loop. */
static inline void add_cells(uint64_t *sums, int32_t count, ColumnType type, const char *cells, size_t stride,
                             uint64_t key) {
    for (int32_t i = 0; i < count; i++) sums[i] += cell_hash(read_cell(type, cells + (size_t)i * stride), key);
}

static void add_column(uint64_t *sums, int32_t count, const Column *column, const char *cells, uint64_t key) {
    if (column_width(column) == 4) {
        add_cells(sums, count, COLUMN_I32, cells, column->stride, key);
    } else if (column_width(column) == 1) {
        add_cells(sums, count, COLUMN_U8, cells, column->stride, key);
    } else {
        add_cells(sums, count, column->type, cells, column->stride, key);
    }
}

static uint64_t hash_block(const Hashing *hashing, int32_t first, int32_t count) {
    const StateTable *table = hashing->table;
    uint64_t sums[BLOCK_ROWS] = {0}, total = 0;
    size_t zero_array = 0; /* The last rare array, if it adds nothing to these rows. */
    for (int32_t i = 0; i < table->layout->column_count; i++) {
        const Column *column = &table->layout->columns[i];
        if (column->is_rare && column->offset == 0 &&
            are_rows_zero(column, table_in(hashing->world, table), first, count))
            zero_array = column->array;
        if (column->role != HASHED || (column->is_rare && column->array == zero_array)) continue;
        const char *cells = cells_in(hashing->world, table, column) + (size_t)first * column->stride;
        add_column(sums, count, column, cells, hashing->column_keys[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        if (table->holds && !table->holds(table_in(hashing->world, table), first + i)) continue;
        total += scramble(scramble(sums[i] + hashing->table_key) + (table->holds ? 0 : (uint64_t)(first + i)));
    }
    return total;
}

static void hash_part(void *argument, int32_t part) {
    Hashing *hashing = argument;
    int32_t end = min_int((part + 1) * CHUNK_ROWS, rows_in(hashing->world, hashing->table));
    uint64_t total = 0;
    for (int32_t first = part * CHUNK_ROWS; first < end; first += BLOCK_ROWS) {
        total += hash_block(hashing, first, min_int(BLOCK_ROWS, end - first));
    }
    hashing->sum += total;
}

static uint64_t hash_table(const MusterWorld *world, const StateTable *table) {
    int32_t rows = rows_in(world, table);
    if (rows == 0) return 0;
    Hashing hashing = {.world = world, .table = table, .table_key = text_hash(table->name)};
    assert(table->layout->column_count <= MOST_COLUMNS);
    for (int32_t i = 0; i < table->layout->column_count; i++)
        hashing.column_keys[i] = text_hash(table->layout->columns[i].name) | 1;
    run_in_parallel(world, (rows + CHUNK_ROWS - 1) / CHUNK_ROWS, hash_part, &hashing);
    return hashing.sum;
}

uint64_t muster_world_hash(const MusterWorld *world) {
    uint64_t hash = value_hash(&muster_scenario_schema, &world->scenario) + value_hash(&waves_schema, &world->waves);
    for (int32_t i = 0; i < state_table_count; i++) {
        if (!state_tables[i].is_local) hash += hash_table(world, &state_tables[i]);
    }
    return scramble(hash);
}
