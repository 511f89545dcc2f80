/* Copying a world, array by array. */
#include "lockstep/tables.h"
#include "muster/lockstep.h"

static bool copy_table(MusterWorld *copy, const MusterWorld *world, const StateTable *table) {
    if (!resize_table(copy, table, rows_in(world, table))) return false;
    if (table->fixed_rows > 0) {
        memcpy(table_in(copy, table), table_in(world, table),
               (size_t)table->fixed_rows * table->layout->columns->stride);
    } else {
        table_copy(table->layout, table_in(copy, table), table_in(world, table));
    }
    return true;
}

static void adopt_hosts(HostPool *pool) {
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        if (pool->hosts.items[i].state == HOST_GONE) continue;
        effect_retain(pool->hosts.items[i].effect);
        hosts_count(pool, &pool->hosts.items[i], 1);
    }
}

static bool copy_lookups(MusterWorld *copy, const MusterWorld *world) {
    if (!ARRAY_RESERVE(&copy->memory, &copy->row_of_slot, world->row_of_slot.count) ||
        !ARRAY_RESERVE(&copy->memory, &copy->roster, world->roster.count)) {
        return false;
    }
    copy->row_of_slot.count = world->row_of_slot.count;
    copy->roster.count = world->roster.count;
    for (int32_t i = 0; i < world->row_of_slot.count; i++) copy->row_of_slot.items[i] = world->row_of_slot.items[i];
    for (int32_t i = 0; i < world->roster.count; i++) copy->roster.items[i] = world->roster.items[i];
    return true;
}

MusterWorld *muster_world_clone(const MusterWorld *world, const MusterRuntime *runtime, MusterError *error) {
    MusterWorld *copy = world_check_sound(world, error) ? world_create_empty(&world->scenario, runtime, error) : NULL;
    if (!copy) return NULL;
    bool is_copied = true;
    for (int32_t i = 0; i < state_table_count && is_copied; i++) is_copied = copy_table(copy, world, &state_tables[i]);
    for (PoolTag tag = 0; tag < POOL_COUNT; tag++) adopt_hosts(&copy->host_pools[tag]);
    if (is_copied && copy_lookups(copy, world) && muster_value_copy(&waves_schema, &copy->waves, &world->waves))
        return copy;
    muster_world_destroy(copy);
    muster_fail_memory(error);
    return NULL;
}
