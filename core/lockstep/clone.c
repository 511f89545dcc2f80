/* Cloning a world by copying its tables array by array, without going through a snapshot. */
#include "lockstep/tables.h"
#include "muster/lockstep.h"
#include "navigation/buildings.h"
#include "world/edited_terrain.h"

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

/* Gives copied hosts their own references to their templates, and restores the pool's counts. */
static void adopt_hosts(FxHostPool *pool) {
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        if (pool->hosts.items[i].state == HOST_GONE) continue;
        fx_template_retain(pool->hosts.items[i].fx_template);
        hosts_count(pool, &pool->hosts.items[i], 1);
    }
}

static bool copy_lookups(MusterWorld *copy, const MusterWorld *world) {
    if (!ARRAY_RESERVE_TOTAL(&copy->memory, &copy->row_of_slot, world->row_of_slot.count) ||
        !ARRAY_RESERVE_TOTAL(&copy->memory, &copy->handles_by_id, world->handles_by_id.count)) {
        return false;
    }
    copy->row_of_slot.count = world->row_of_slot.count;
    copy->handles_by_id.count = world->handles_by_id.count;
    for (int32_t i = 0; i < world->row_of_slot.count; i++) copy->row_of_slot.items[i] = world->row_of_slot.items[i];
    for (int32_t i = 0; i < world->handles_by_id.count; i++)
        copy->handles_by_id.items[i] = world->handles_by_id.items[i];
    return true;
}

MusterWorld *muster_world_clone(const MusterWorld *world, const MusterRuntime *runtime, MusterError *error) {
    MusterWorld *copy =
        world_check_unspoiled(world, error) ? world_create_empty(&world->scenario, runtime, true, error) : NULL;
    if (!copy) return NULL;
    bool is_copied = true;
    for (int32_t i = 0; i < state_table_count && is_copied; i++) is_copied = copy_table(copy, world, &state_tables[i]);
    for (FxPoolType pool_type = 0; pool_type < FX_POOL_COUNT; pool_type++) adopt_hosts(&copy->host_pools[pool_type]);
    if (is_copied && copy_lookups(copy, world) && terrain_edits_relink(copy) && buildings_relink(copy) &&
        muster_value_copy(&schedule_schema, &copy->schedule, &world->schedule))
        return copy;
    muster_world_destroy(copy);
    muster_fail_memory(error);
    return NULL;
}
