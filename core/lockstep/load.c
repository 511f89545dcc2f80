/* Loading a world from a snapshot. Nothing in the snapshot is trusted: its checksum finds accidents, but anyone can
 * write a valid one. So every cell's range is checked here, and relink.c checks that the tables fit together. */
#include "commands/commands.h"
#include "lockstep/relink.h"
#include "lockstep/tables.h"
#include "lockstep/wire.h"
#include "muster/lockstep.h"

#include <float.h>
#include <stdlib.h>

bool muster_is_snapshot(const uint8_t *bytes, size_t size) {
    return size >= sizeof SNAPSHOT_MAGIC - 1 && memcmp(bytes, SNAPSHOT_MAGIC, sizeof SNAPSHOT_MAGIC - 1) == 0;
}

/* Checks the magic bytes, the versions, the size and the checksum. */
static bool check_envelope(const uint8_t *bytes, size_t size, MusterError *error) {
    SnapshotHeader header = {.version = 1, .size = UINT64_MAX};
    uint64_t checksum;
    if (!muster_is_snapshot(bytes, size)) {
        return muster_refuse(error, "snapshot", "is not a Muster snapshot; send the file's bytes unchanged");
    }
    if (size >= sizeof header + sizeof checksum) memcpy(&header, bytes, sizeof header);
    if (header.version > MUSTER_SNAPSHOT_VERSION || header.rules_version > MUSTER_RULES_VERSION) {
        return muster_fail(
            error, MUSTER_INVALID_ARGUMENT, "snapshot",
            "is of a newer version (format %u, rules %u) than this release reads (%d, %d); upgrade Muster",
            header.version, header.rules_version, MUSTER_SNAPSHOT_VERSION, MUSTER_RULES_VERSION);
    }
    if (header.size > size) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "snapshot",
                           "is truncated after %zu bytes; copy it again, whole", size);
    }
    if (header.size < size) return refuse_damaged(error, "it is longer than its header says");
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    return checksum == wire_checksum(bytes, size - sizeof checksum) || refuse_damaged(error, "its checksum is wrong");
}

static bool are_in_range(const TableColumn *column, const uint8_t *cells, int32_t rows) {
    bool is_bounded = column->low != 0 || column->high != 0;
    if (!is_bounded && column->type != COLUMN_BOOL && column->type != COLUMN_F32) return true;
    double low = is_bounded ? column->low : -FLT_MAX;
    double high = is_bounded ? column->high : column->type == COLUMN_BOOL ? 1 : FLT_MAX;
    size_t width = column_width(column);
    for (size_t row = 0; row < (size_t)rows; row++) {
        double value = cell_value(column->type, (const char *)cells + row * width);
        if (!(value >= low && value <= high)) return false;
    }
    return true;
}

static bool read_column(SnapshotReader *reader, MusterWorld *world, const StateTable *table, const char *name) {
    const TableColumn *column = table->layout->columns, *end = column + table->layout->column_count;
    while (column < end && (column->role == DERIVED || strcmp(column->name, name) != 0)) column++;
    const uint8_t *type = take_bytes(reader, 1);
    if (!type) return false;
    if (column == end || *type != column->type)
        return refuse_damaged(reader->error, "it has a column that this release does not know");
    int32_t rows = rows_in(world, table);
    size_t width = column_width(column);
    const uint8_t *cells = take_bytes(reader, width * (size_t)rows);
    if (!cells) return false;
    if (!are_in_range(column, cells, rows)) {
        refuse_damaged(reader->error, "a value is out of range");
        return muster_fail_within(reader->error, "%s.%s", table->name, column->name);
    }
    copy_cells(cells_in(world, table, column), column->stride, (const char *)cells, width, width, rows);
    return true;
}

static bool read_table(SnapshotReader *reader, MusterWorld *world, const char *table_name) {
    const StateTable *table = state_tables, *end = table + state_table_count;
    while (table < end && strcmp(table->name, table_name) != 0) table++;
    if (table == end) return refuse_damaged(reader->error, "it has a table that this release does not know");
    int32_t rows;
    if (!read_count(reader, &rows)) return false;
    bool is_possible = table->fixed_rows > 0 ? rows == table->fixed_rows : rows > 0 && rows_in(world, table) == 0;
    if (!is_possible) return refuse_damaged(reader->error, "a table has an impossible size");
    if (!resize_table(world, table, rows)) return muster_fail_memory(reader->error);
    for (char name[LONGEST_WIRE_NAME + 1]; read_name(reader, name);) {
        if (!name[0]) return true;
        if (!read_column(reader, world, table, name)) break;
    }
    return false;
}

static bool read_tables(SnapshotReader *reader, MusterWorld *world) {
    for (char name[LONGEST_WIRE_NAME + 1]; read_name(reader, name);) {
        if (!name[0])
            return reader->next == reader->end || refuse_damaged(reader->error, "bytes follow its last table");
        if (!read_table(reader, world, name)) break;
    }
    return false;
}

static FxTemplate *read_fx_template(SnapshotReader *reader) {
    MusterFxConfig config;
    muster_value_init(&muster_fx_config_schema, &config);
    FxTemplate *fx_template = NULL;
    if (read_value(reader, &muster_fx_config_schema, &config) && !(fx_template = fx_template_create(&config)))
        muster_fail_memory(reader->error);
    muster_value_free(&muster_fx_config_schema, &config);
    return fx_template;
}

static bool read_fx_templates(SnapshotReader *reader, FxTemplateSet *set) {
    int32_t count;
    if (!read_count(reader, &count)) return false;
    set->items = malloc(((size_t)count + 1) * sizeof(FxTemplate *));
    if (!set->items) return muster_fail_memory(reader->error);
    while (set->count < count && (set->items[set->count] = read_fx_template(reader))) set->count++;
    fx_template_set_sort(set);
    return set->count == count;
}

static bool read_state(SnapshotReader *reader, MusterWorld *world) {
    FxTemplateSet fx_templates = {0};
    bool is_read = read_value(reader, &schedule_schema, &world->schedule) && read_fx_templates(reader, &fx_templates) &&
                   read_tables(reader, world) && relink(world, &fx_templates, reader->error);
    for (int32_t i = 0; i < fx_templates.count; i++) fx_template_release(fx_templates.items[i]);
    free((void *)fx_templates.items);
    return is_read;
}

MusterWorld *muster_world_load(const uint8_t *bytes, size_t size, const MusterRuntime *runtime, MusterError *error) {
    if (!check_envelope(bytes, size, error)) return NULL;
    SnapshotReader reader = {bytes + sizeof(SnapshotHeader), bytes + size - sizeof(uint64_t), .error = error};
    MusterScenario scenario;
    muster_value_init(&muster_scenario_schema, &scenario);
    memcpy(&scenario.rules, bytes + offsetof(SnapshotHeader, rules_version), sizeof scenario.rules);
    MusterWorld *world =
        read_value(&reader, &muster_scenario_schema, &scenario) && check_scenario_for_world(&scenario, error)
            ? world_create_empty(&scenario, runtime, true, error)
            : NULL;
    muster_value_free(&muster_scenario_schema, &scenario);
    if (!world || read_state(&reader, world)) return world;
    muster_world_destroy(world);
    return NULL;
}
