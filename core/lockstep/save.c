/* Writing a snapshot. */
#include "lockstep/effect_set.h"
#include "lockstep/tables.h"
#include "lockstep/wire.h"
#include "muster/lockstep.h"

#include <stdlib.h>

static void add_effects_of(EffectSet *set, const Hosts *hosts) {
    const Effect *recent[RECENT_EFFECTS] = {0}; /* Most hosts share a few, which need not all be sorted. */
    for (int32_t i = 0; i < hosts->count; i++) {
        Effect *effect = hosts->items[i].effect;
        if (!effect || recent[(uint64_t)effect->hash % RECENT_EFFECTS] == effect) continue;
        recent[(uint64_t)effect->hash % RECENT_EFFECTS] = set->items[set->count++] = effect;
    }
}

static bool collect_effects(const MusterWorld *world, bool with_local, EffectSet *set) {
    const HostPool *pools = world->host_pools;
    set->items = malloc(((size_t)pools[POOL_NETWORKED].live_count + (size_t)pools[POOL_LOCAL].live_count + 1) *
                        sizeof(Effect *));
    if (!set->items) return false;
    add_effects_of(set, &pools[POOL_NETWORKED].hosts);
    if (with_local) add_effects_of(set, &pools[POOL_LOCAL].hosts);
    effect_set_sort(set);
    int32_t kept = 0;
    for (int32_t i = 0; i < set->count; i++) {
        if (kept == 0 || set->items[kept - 1]->hash != set->items[i]->hash) set->items[kept++] = set->items[i];
    }
    set->count = kept;
    return true;
}

static void write_column(Writer *writer, const Column *column, const char *cells, int32_t rows) {
    size_t width = column_width(column);
    write_text(writer, column->name);
    write_bytes(writer, &(uint8_t){(uint8_t)column->type}, 1);
    if (writer->bytes) copy_cells((char *)writer->bytes + writer->size, width, cells, column->stride, width, rows);
    writer->size += width * (size_t)rows;
}

static void write_table(Writer *writer, const MusterWorld *world, const StateTable *table) {
    int32_t rows = rows_in(world, table);
    if (rows == 0 || (table->is_local && !writer->is_checkpoint)) return;
    write_text(writer, table->name);
    write_count(writer, rows);
    for (int32_t i = 0; i < table->layout->column_count; i++) {
        const Column *column = &table->layout->columns[i];
        if (column->role == DERIVED || (column->role == CHECKPOINT && !writer->is_checkpoint)) continue;
        write_column(writer, column, cells_in(world, table, column), rows);
    }
    write_text(writer, "");
}

static void write_world(Writer *writer, const MusterWorld *world, const EffectSet *effects, uint64_t size) {
    SnapshotHeader header = {
        .version = MUSTER_SNAPSHOT_VERSION, .rules_version = (uint32_t)writer->rules_version, .size = size};
    memcpy(header.magic, SNAPSHOT_MAGIC, sizeof header.magic);
    write_bytes(writer, &header, sizeof header);
    write_value(writer, &muster_scenario_schema, &world->scenario);
    write_value(writer, &waves_schema, &world->waves);
    write_count(writer, effects->count);
    for (int32_t i = 0; i < effects->count; i++)
        write_value(writer, &muster_fx_config_schema, &effects->items[i]->config);
    for (int32_t i = 0; i < state_table_count; i++) write_table(writer, world, &state_tables[i]);
    write_text(writer, "");
    uint64_t checksum = writer->bytes ? wire_checksum(writer->bytes, writer->size) : 0;
    write_bytes(writer, &checksum, sizeof checksum);
}

bool muster_world_save(const MusterWorld *world, MusterSnapshotKind kind, MusterSnapshot *snapshot,
                       MusterError *error) {
    if (!world_check_sound(world, error)) return false;
    Writer writer = {.is_checkpoint = kind == MUSTER_SNAPSHOT_CHECKPOINT, .rules_version = world->scenario.rules};
    Writer counter = writer;
    EffectSet effects = {0};
    if (!collect_effects(world, writer.is_checkpoint, &effects)) return muster_fail_memory(error);
    write_world(&counter, world, &effects, 0);
    writer.bytes = malloc(counter.size);
    if (writer.bytes) write_world(&writer, world, &effects, counter.size);
    free((void *)effects.items);
    *snapshot = (MusterSnapshot){writer.bytes, writer.size};
    return writer.bytes || muster_fail_memory(error);
}
