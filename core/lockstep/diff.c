/* Finding the first difference between two worlds, to explain why their hashes differ. It compares the hashed tables,
 * and then the settings. */
#include "config/value_hash.h"
#include "lockstep/tables.h"
#include "muster/lockstep.h"

#include <inttypes.h>
#include <stdio.h>

enum { TEXT_BYTES = sizeof((MusterDifference *)0)->left };

/* A cursor walks over a table's rows, in the order of their ids if they have any. */
typedef struct {
    const MusterWorld *world;
    const StateTable *table;
    int32_t next, row;
    int64_t id; /* The row's id, or its index in a table without ids. It is INT64_MAX past the end. */
} RowCursor;

static void advance(RowCursor *cursor) {
    const MusterWorld *world = cursor->world;
    const StateTable *table = cursor->table;
    const TableColumn *first = table->layout->columns;
    bool is_agents = table->layout == &agents_layout;
    while (cursor->next < (is_agents ? world->handles_by_id.count : rows_in(world, table))) {
        int32_t index = cursor->next++;
        cursor->row = is_agents ? row_of(world, world->handles_by_id.items[index]) : index;
        if (cursor->row == NO_ROW || (table->is_live_row && !table->is_live_row(table_in(world, table), cursor->row)))
            continue;
        cursor->id = table->is_live_row
                         ? read_cell(first->type, cells_in(world, table, first) + (size_t)cursor->row * first->stride)
                         : index;
        return;
    }
    cursor->id = INT64_MAX;
}

static const char *cell_at_cursor(const RowCursor *cursor, const TableColumn *column) {
    return cells_in(cursor->world, cursor->table, column) + (size_t)cursor->row * column->stride;
}

static void print_cell(char *text, const TableColumn *column, const char *cell) {
    if (column->type == COLUMN_F32) {
        (void)snprintf(text, TEXT_BYTES, "%.9g", cell_value(column->type, cell));
    } else if (column->is_points) {
        (void)snprintf(text, TEXT_BYTES, "%.16g", cell_value(column->type, cell) / MUSTER_POINT);
    } else {
        (void)snprintf(text, TEXT_BYTES, "%" PRId64, read_cell(column->type, cell));
    }
}

static bool rows_differ(const RowCursor *left, const RowCursor *right, MusterDifference *difference) {
    const TableLayout *layout = left->table->layout;
    if (left->id != right->id) {
        difference->field = "exists";
        (void)snprintf(difference->left, TEXT_BYTES, "%s", left->id < right->id ? "true" : "false");
        (void)snprintf(difference->right, TEXT_BYTES, "%s", left->id < right->id ? "false" : "true");
        return true;
    }
    for (const TableColumn *column = layout->columns; column < layout->columns + layout->column_count; column++) {
        const char *a = cell_at_cursor(left, column), *b = cell_at_cursor(right, column);
        if (column->role != HASHED || read_cell(column->type, a) == read_cell(column->type, b)) continue;
        difference->field = column->name;
        print_cell(difference->left, column, a);
        print_cell(difference->right, column, b);
        return true;
    }
    return false;
}

static bool tables_differ(const MusterWorld *left, const MusterWorld *right, const StateTable *table,
                          MusterDifference *difference) {
    RowCursor a = {.world = left, .table = table}, b = {.world = right, .table = table};
    for (advance(&a), advance(&b); a.id != INT64_MAX || b.id != INT64_MAX; advance(&a), advance(&b)) {
        if (!rows_differ(&a, &b, difference)) continue;
        difference->table = table->name;
        difference->id = table->is_live_row ? (a.id < b.id ? a.id : b.id) : MUSTER_NOBODY;
        return true;
    }
    return false;
}

static void print_setting(char *text, const MusterField *field, const char *place) {
    if (field->kind == MUSTER_FIELD_NUMBER) {
        (void)snprintf(text, TEXT_BYTES, "%.16g", *(const double *)place);
    } else if (field->kind == MUSTER_FIELD_INT || field->kind == MUSTER_FIELD_LONG) {
        (void)snprintf(text, TEXT_BYTES, "%" PRId64,
                       read_cell(field->kind == MUSTER_FIELD_INT ? COLUMN_I32 : COLUMN_I64, place));
    } else {
        (void)snprintf(text, TEXT_BYTES, "hash %016" PRIx64, field_hash(field, place));
    }
}

static bool settings_differ(const MusterSchema *schema, const void *left, const void *right,
                            MusterDifference *difference) {
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        const char *a = (const char *)left + field->offset, *b = (const char *)right + field->offset;
        if (field_hash(field, a) == field_hash(field, b)) continue;
        *difference = (MusterDifference){.table = "scenario", .id = MUSTER_NOBODY, .field = field->name};
        print_setting(difference->left, field, a);
        print_setting(difference->right, field, b);
        return true;
    }
    return false;
}

bool muster_world_diff(const MusterWorld *left, const MusterWorld *right, MusterDifference *difference) {
    for (int32_t i = 0; i < state_table_count; i++) {
        if (is_hashed(&state_tables[i]) && tables_differ(left, right, &state_tables[i], difference)) return true;
    }
    return settings_differ(&muster_scenario_schema, &left->scenario, &right->scenario, difference) ||
           settings_differ(&schedule_schema, &left->schedule, &right->schedule, difference);
}
