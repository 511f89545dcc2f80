/* Turning a canvas into areas. The patches' sides cut the canvas into a grid of uneven cells, and cells that are
 * painted alike are merged. */
#include "navmesh/tile.h"

#include "muster/bisect.h"

#include <string.h>

typedef ARRAY(int32_t) Cuts;

typedef struct {
    float width; /* This is 0 for a wall, and for a cell that an area has taken. */
    int32_t pace;
} Paint;

typedef struct {
    Cuts xs, ys;
    int32_t columns, rows;
    Paint *cells;
} Raster;

static int32_t place_of_cut(const Cuts *cuts, int32_t value) {
    return MUSTER_BISECT(i, 0, cuts->count, cuts->items[i] < value);
}

static void add_cut(Memory *memory, Cuts *cuts, int32_t value) {
    int32_t place = place_of_cut(cuts, value);
    if ((place < cuts->count && cuts->items[place] == value) || !ARRAY_RESERVE_TOTAL(memory, cuts, cuts->count + 1))
        return;
    memmove(cuts->items + place + 1, cuts->items + place, (size_t)(cuts->count++ - place) * sizeof *cuts->items);
    cuts->items[place] = value;
}

static void add_cuts(Memory *memory, Raster *raster, Rect rect) {
    add_cut(memory, &raster->xs, rect.low.x);
    add_cut(memory, &raster->xs, rect.high.x);
    add_cut(memory, &raster->ys, rect.low.y);
    add_cut(memory, &raster->ys, rect.high.y);
}

static Paint *cell_at(const Raster *raster, int32_t column, int32_t row) {
    return &raster->cells[(size_t)row * (size_t)raster->columns + (size_t)column];
}

static void paint(const Raster *raster, const Patch *patch) {
    int32_t first_column = place_of_cut(&raster->xs, patch->rect.low.x);
    for (int32_t row = place_of_cut(&raster->ys, patch->rect.low.y); raster->ys.items[row] < patch->rect.high.y;
         row++) {
        for (int32_t column = first_column; raster->xs.items[column] < patch->rect.high.x; column++) {
            Paint *cell = cell_at(raster, column, row);
            *cell = (Paint){min_float(cell->width, patch->width), patch->pace ? patch->pace : cell->pace};
        }
    }
}

static bool is_all(const Raster *raster, CellRange range, Paint wanted) {
    if (range.last_column >= raster->columns || range.last_row >= raster->rows) return false;
    for (int32_t row = range.first_row; row <= range.last_row; row++) {
        for (int32_t column = range.first_column; column <= range.last_column; column++) {
            const Paint *cell = cell_at(raster, column, row);
            if (cell->width != wanted.width || cell->pace != wanted.pace) return false;
        }
    }
    return true;
}

static Rect rect_of_range(const Raster *raster, CellRange range) {
    return (Rect){{raster->xs.items[range.first_column], raster->ys.items[range.first_row]},
                  {raster->xs.items[range.last_column + 1], raster->ys.items[range.last_row + 1]}};
}

/* The shorter side grows first. Slivers would have many gates, and those would measure paths badly. */
static CellRange grow(const Raster *raster, int32_t column, int32_t row) {
    Paint wanted = *cell_at(raster, column, row);
    CellRange range = {column, row, column, row};
    for (bool may_widen = true, may_rise = true; may_widen || may_rise;) {
        Rect rect = rect_of_range(raster, range);
        if (may_widen && (!may_rise || rect.high.x - rect.low.x <= rect.high.y - rect.low.y)) {
            may_widen =
                is_all(raster, (CellRange){range.last_column + 1, row, range.last_column + 1, range.last_row}, wanted);
            range.last_column += may_widen;
        } else {
            may_rise =
                is_all(raster, (CellRange){column, range.last_row + 1, range.last_column, range.last_row + 1}, wanted);
            range.last_row += may_rise;
        }
    }
    return range;
}

static void merge(Memory *memory, const Raster *raster, Areas *areas) {
    for (int32_t row = 0; row < raster->rows; row++) {
        for (int32_t column = 0; column < raster->columns; column++) {
            Paint first = *cell_at(raster, column, row);
            if (first.width == 0) continue;
            Area *area = ARRAY_ADD(memory, areas);
            if (!area) return;
            *area =
                (Area){rect_of_range(raster, grow(raster, column, row)), first.width, first.pace, GATES_UNKNOWN, NULL};
            paint(raster, &(Patch){.rect = area->rect});
        }
    }
}

bool canvas_to_areas(const Canvas *canvas, Areas *areas) {
    Memory *memory = canvas->query->memory;
    Raster raster = {0};
    add_cuts(memory, &raster, rect_of(canvas->bounds));
    for (int32_t i = 0; i < canvas->patches.count; i++) add_cuts(memory, &raster, canvas->patches.items[i].rect);
    raster.columns = raster.xs.count - 1;
    raster.rows = raster.ys.count - 1;
    size_t count = (size_t)raster.columns * (size_t)raster.rows;
    raster.cells = memory->has_run_out ? NULL : memory_alloc(memory, count * sizeof *raster.cells);
    if (raster.cells) {
        for (size_t i = 0; i < count; i++) raster.cells[i] = (Paint){FAR, PLAIN_PACE};
        for (int32_t i = 0; i < canvas->patches.count; i++) paint(&raster, &canvas->patches.items[i]);
        merge(memory, &raster, areas);
    }
    memory_free(memory, raster.cells, count * sizeof *raster.cells);
    ARRAY_FREE(memory, &raster.xs);
    ARRAY_FREE(memory, &raster.ys);
    return !memory->has_run_out;
}
