/* Saving a world as a snapshot. A first pass only counts the bytes, so that the second can write them into one
 * allocation. */
#include "lockstep/fx_template_set.h"
#include "lockstep/tables.h"
#include "lockstep/wire.h"
#include "muster/lockstep.h"

#include <stdlib.h>

static void add_fx_templates_of(FxTemplateSet *set, const FxHosts *hosts) {
    /* Most hosts share a few templates, so this cache drops most duplicates before the sort. */
    const FxTemplate *recent[RECENT_FX_TEMPLATES] = {0};
    for (int32_t i = 0; i < hosts->count; i++) {
        FxTemplate *fx_template = hosts->items[i].fx_template;
        if (!fx_template || recent[(uint64_t)fx_template->hash % RECENT_FX_TEMPLATES] == fx_template) continue;
        recent[(uint64_t)fx_template->hash % RECENT_FX_TEMPLATES] = set->items[set->count++] = fx_template;
    }
}

static bool collect_fx_templates(const MusterWorld *world, bool with_local, FxTemplateSet *set) {
    const FxHostPool *pools = world->host_pools;
    set->items = malloc(((size_t)pools[FX_POOL_NETWORKED].live_count + (size_t)pools[FX_POOL_LOCAL].live_count + 1) *
                        sizeof(FxTemplate *));
    if (!set->items) return false;
    add_fx_templates_of(set, &pools[FX_POOL_NETWORKED].hosts);
    if (with_local) add_fx_templates_of(set, &pools[FX_POOL_LOCAL].hosts);
    fx_template_set_sort(set);
    int32_t kept = 0;
    for (int32_t i = 0; i < set->count; i++) {
        if (kept == 0 || set->items[kept - 1]->hash != set->items[i]->hash) set->items[kept++] = set->items[i];
    }
    set->count = kept;
    return true;
}

static void write_column(SnapshotWriter *writer, const TableColumn *column, const char *cells, int32_t rows) {
    size_t width = column_width(column);
    write_text(writer, column->name);
    write_bytes(writer, &(uint8_t){(uint8_t)column->type}, 1);
    if (writer->bytes) copy_cells((char *)writer->bytes + writer->size, width, cells, column->stride, width, rows);
    writer->size += width * (size_t)rows;
}

static bool is_all_zero(const TableColumn *column, const char *cells, int32_t rows) {
    for (size_t row = 0; row < (size_t)rows; row++) {
        if (read_cell(column->type, cells + row * column->stride) != 0) return false;
    }
    return true;
}

static void write_table(SnapshotWriter *writer, const MusterWorld *world, const StateTable *table) {
    int32_t rows = rows_in(world, table);
    bool has_report = writer->is_checkpoint || world->rules->snapshots_have_report;
    if (rows == 0 || (table->is_local && !writer->is_checkpoint) || (table->is_report && !has_report)) return;
    write_text(writer, table->name);
    write_count(writer, rows);
    for (int32_t i = 0; i < table->layout->column_count; i++) {
        const TableColumn *column = &table->layout->columns[i];
        if (column->role == DERIVED || (column->role == CHECKPOINT && !writer->is_checkpoint)) continue;
        if (column->role == REPORTED && !has_report) continue;
        if (column->is_optional && is_all_zero(column, cells_in(world, table, column), rows)) continue;
        write_column(writer, column, cells_in(world, table, column), rows);
    }
    write_text(writer, "");
}

static void write_world(SnapshotWriter *writer, const MusterWorld *world, const FxTemplateSet *fx_templates,
                        uint64_t size) {
    SnapshotHeader header = {
        .version = MUSTER_SNAPSHOT_VERSION, .rules_version = (uint32_t)writer->rules_version, .size = size};
    memcpy(header.magic, SNAPSHOT_MAGIC, sizeof header.magic);
    write_bytes(writer, &header, sizeof header);
    write_value(writer, &muster_scenario_schema, &world->scenario);
    write_value(writer, &schedule_schema, &world->schedule);
    write_count(writer, fx_templates->count);
    for (int32_t i = 0; i < fx_templates->count; i++)
        write_value(writer, &muster_fx_config_schema, &fx_templates->items[i]->config);
    for (int32_t i = 0; i < state_table_count; i++) write_table(writer, world, &state_tables[i]);
    write_text(writer, "");
    uint64_t checksum = writer->bytes ? wire_checksum(writer->bytes, writer->size) : 0;
    write_bytes(writer, &checksum, sizeof checksum);
}

bool muster_world_save(const MusterWorld *world, MusterSnapshotKind kind, MusterSnapshot *snapshot,
                       MusterError *error) {
    if (!world_check_unspoiled(world, error)) return false;
    SnapshotWriter writer = {.is_checkpoint = kind == MUSTER_SNAPSHOT_CHECKPOINT,
                             .rules_version = world->scenario.rules};
    SnapshotWriter counter = writer;
    FxTemplateSet fx_templates = {0};
    if (!collect_fx_templates(world, writer.is_checkpoint, &fx_templates)) return muster_fail_memory(error);
    write_world(&counter, world, &fx_templates, 0);
    writer.bytes = malloc(counter.size);
    if (writer.bytes) write_world(&writer, world, &fx_templates, counter.size);
    free((void *)fx_templates.items);
    *snapshot = (MusterSnapshot){writer.bytes, writer.size};
    return writer.bytes || muster_fail_memory(error);
}
