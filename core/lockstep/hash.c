/* The state hash. It is a sum over rows, so neither their order in memory nor the number of workers can change it. Each
 * cell is mixed with a key that comes from its column's name. */
#include "config/value_hash.h"
#include "lockstep/tables.h"
#include "muster/lockstep.h"
#include "support/random.h"

#include <assert.h>

enum { MOST_COLUMNS = 160, BLOCK_ROWS = 256 };

typedef struct {
    const MusterWorld *world;
    const StateTable *table;
    uint64_t table_key, column_keys[MOST_COLUMNS];
    _Atomic uint64_t sum;
} TableHasher;

/* A zero cell hashes to zero, so a new column changes no earlier hash. The key is odd, so no two values collide. */
static inline uint64_t cell_hash(int64_t value, uint64_t key) {
    uint64_t bits = (uint64_t)value * key;
    return bits ^ bits >> 29;
}

/* This is inlined once for each type, which takes the choice of type out of the loop. */
static inline void add_cells(uint64_t *sums, int32_t count, ColumnType type, const char *cells, size_t stride,
                             uint64_t key) {
    for (int32_t i = 0; i < count; i++) sums[i] += cell_hash(read_cell(type, cells + (size_t)i * stride), key);
}

static void add_column(uint64_t *sums, int32_t count, const TableColumn *column, const char *cells, uint64_t key) {
    if (column_width(column) == 4) {
        add_cells(sums, count, COLUMN_I32, cells, column->stride, key);
    } else if (column_width(column) == 1) {
        add_cells(sums, count, COLUMN_U8, cells, column->stride, key);
    } else {
        add_cells(sums, count, column->type, cells, column->stride, key);
    }
}

static uint64_t bit_of_array(const TableColumn *column) {
    _Static_assert(sizeof(Agents) <= 64 * sizeof(void *), "each array of the largest table needs a bit");
    return (uint64_t)1 << column->array / sizeof(void *);
}

static uint64_t hash_block(const TableHasher *hasher, int32_t first, int32_t count) {
    const StateTable *table = hasher->table;
    uint64_t sums[BLOCK_ROWS] = {0}, total = 0;
    uint64_t zero_arrays =
        0; /* This has a bit for each sparse array that is all zero in these rows, and can be skipped. */
    for (int32_t i = 0; i < table->layout->column_count; i++) {
        const TableColumn *column = &table->layout->columns[i];
        if (column->is_sparse && column->offset == 0 &&
            are_rows_zero(column, table_in(hasher->world, table), first, count))
            zero_arrays |= bit_of_array(column);
        if (column->role != HASHED || (column->is_sparse && zero_arrays & bit_of_array(column))) continue;
        const char *cells = cells_in(hasher->world, table, column) + (size_t)first * column->stride;
        add_column(sums, count, column, cells, hasher->column_keys[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        if (table->is_live_row && !table->is_live_row(table_in(hasher->world, table), first + i)) continue;
        total += mix_bits(mix_bits(sums[i] + hasher->table_key) + (table->is_live_row ? 0 : (uint64_t)(first + i)));
    }
    return total;
}

static void hash_part(void *argument, int32_t part) {
    TableHasher *hasher = argument;
    int32_t end = min_int((part + 1) * CHUNK_ROWS, rows_in(hasher->world, hasher->table));
    uint64_t total = 0;
    for (int32_t first = part * CHUNK_ROWS; first < end; first += BLOCK_ROWS) {
        total += hash_block(hasher, first, min_int(BLOCK_ROWS, end - first));
    }
    hasher->sum += total;
}

static uint64_t hash_table(const MusterWorld *world, const StateTable *table) {
    int32_t rows = rows_in(world, table);
    if (rows == 0) return 0;
    TableHasher hasher = {.world = world, .table = table, .table_key = text_hash(table->name)};
    assert(table->layout->column_count <= MOST_COLUMNS);
    for (int32_t i = 0; i < table->layout->column_count; i++)
        hasher.column_keys[i] = text_hash(table->layout->columns[i].name) | 1;
    run_in_parallel(world, (rows + CHUNK_ROWS - 1) / CHUNK_ROWS, hash_part, &hasher);
    return hasher.sum;
}

uint64_t muster_world_hash(const MusterWorld *world) {
    uint64_t hash = world_scenario_hash(world) + value_hash(&schedule_schema, &world->schedule);
    for (int32_t i = 0; i < state_table_count; i++) {
        if (is_hashed(&state_tables[i])) hash += hash_table(world, &state_tables[i]);
    }
    return mix_bits(hash);
}
