/* This file cuts a frame's area to the field, and writes its head and its density grid. */
#include "api/frames/frame_view.h"

#include <stdlib.h>

#include "api/json/put.h"
#include "api/support/base64.h"

enum { DENSITY_SIDE_CELLS = 128 };

FrameView frame_view_of(const ApiViewpoint *viewpoint, const double *area) {
    FrameView view = {viewpoint, viewpoint->world, .filter = {.area = area, .sight = viewpoint->sight}};
    for (int axis = 0; axis < 2; axis++) {
        double size = muster_world_scenario(view.world)->size[axis];
        double low = view.area[axis] = area ? clamp(area[axis], 0, size) : 0;
        double high = view.area[axis + 2] = area ? clamp(area[axis + 2], low, size) : size;
        view.units_per_metre[axis] = high > low ? UINT16_MAX / (high - low) : 0;
    }
    return view;
}

void frame_write_head(ApiBuffer *buffer, const FrameView *view, int32_t version, int32_t agent_count) {
    char *out = api_buffer_reserve(buffer, (size_t)10 * API_NUMBER_BYTES);
    if (!out) return;
    out = put_integer(out, "{\"type\":\"frame\",\"tick\":", muster_world_tick(view->world));
    out = put_integer(out, ",\"version\":", version);
    for (int i = 0; i < 4; i++) out = api_put_double(put(out, i == 0 ? ",\"area\":[" : ","), view->area[i]);
    finish_at(buffer, put_integer(out, "],\"agentCount\":", agent_count));
}

typedef struct {
    uint32_t columns, rows;
    uint32_t *counts[MUSTER_TEAM_COUNT]; /* The counts are NULL for a team that has no agent in view. */
} DensityGrid;

/* Cells are as near to square as whole numbers of them allow. */
static uint32_t cells_along(const FrameView *view, int axis) {
    double longest = fmax(view->area[2] - view->area[0], view->area[3] - view->area[1]);
    double share = longest > 0 ? (view->area[axis + 2] - view->area[axis]) / longest : 0;
    return (uint32_t)clamp(share * DENSITY_SIDE_CELLS + 0.5, 1, DENSITY_SIDE_CELLS);
}

static bool count_bodies(DensityGrid *density, const FrameView *view) {
    MusterBody bodies[PAGE_ITEMS];
    int32_t cursor = 0, count;
    while ((count = muster_world_next_bodies(view->world, view->filter, &cursor, bodies, PAGE_ITEMS))) {
        for (const MusterBody *body = bodies; body < bodies + count; body++) {
            uint32_t **counts = &density->counts[body->team];
            if (!*counts) *counts = calloc((size_t)density->columns * density->rows, sizeof **counts);
            if (!*counts) return false;
            uint32_t column = units_along(view, body->position, 0) * density->columns >> 16;
            uint32_t row = units_along(view, body->position, 1) * density->rows >> 16;
            (*counts)[row * density->columns + column]++;
        }
    }
    return true;
}

static void write_counts(ApiBuffer *buffer, const uint32_t *counts, size_t cell_count) {
    enum { LONGEST_COUNT_BYTES = 5 };
    ApiBuffer packed = {0};
    char *out = api_buffer_reserve(&packed, cell_count * LONGEST_COUNT_BYTES);
    for (size_t cell = 0; out && cell < cell_count; cell++) out = put_varint(out, counts[cell]);
    if (out) finish_at(&packed, out);
    api_append_base64_member(buffer, "counts", &packed);
}

void frame_write_density(ApiBuffer *buffer, const FrameView *view) {
    DensityGrid density = {.columns = cells_along(view, 0), .rows = cells_along(view, 1)};
    if (!count_bodies(&density, view)) buffer->failed = true;
    api_buffer_printf(buffer, ",\"density\":{\"columns\":%u,\"rows\":%u,\"teams\":[", density.columns, density.rows);
    const char *separator = "";
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (!density.counts[team]) continue;
        api_buffer_printf(buffer, "%s{\"team\":%d", separator, team);
        write_counts(buffer, density.counts[team], (size_t)density.columns * density.rows);
        api_buffer_append_text(buffer, "}");
        free(density.counts[team]);
        separator = ",";
    }
    api_buffer_append_text(buffer, "]}");
}
