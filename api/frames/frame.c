/* This file writes the frames whose format frame.h gives. It packs each list of records into a buffer of its own, and
 * appends that to the JSON in base64. Everything is read through the caller's viewpoint. */
#include "api/frames/frame.h"

#include <math.h>
#include <stdlib.h>

#include "api/json/put.h"
#include "api/support/base64.h"

enum { LONGEST_RECORD_BYTES = 32, PAGE_ITEMS = 256, HEIGHT_UNITS_PER_METRE = 64, DENSITY_SIDE_CELLS = 128 };

typedef struct {
    const ApiViewpoint *viewpoint;
    const MusterWorld *world;
    MusterBodyFilter filter;
    double area[4];
    double units_per_metre[2];
} FrameView;

static inline double clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

static FrameView view_of(const ApiViewpoint *viewpoint, const double *area) {
    FrameView view = {viewpoint, viewpoint->world, .filter = {area, viewpoint->sight}};
    for (int axis = 0; axis < 2; axis++) {
        double size = muster_world_scenario(view.world)->size[axis];
        double low = view.area[axis] = area ? clamp(area[axis], 0, size) : 0;
        double high = view.area[axis + 2] = area ? clamp(area[axis + 2], low, size) : size;
        view.units_per_metre[axis] = high > low ? UINT16_MAX / (high - low) : 0;
    }
    return view;
}

static inline char *put_byte(char *out, uint32_t value) {
    *out = (char)(value & UINT8_MAX);
    return out + 1;
}

static inline char *put_two_bytes(char *out, uint32_t value) {
    return put_byte(put_byte(out, value), value >> 8);
}

static inline char *put_varint(char *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) out = put_byte(out, (uint32_t)value | 0x80);
    return put_byte(out, (uint32_t)value);
}

static inline uint32_t units_along(const FrameView *view, const float *position, int axis) {
    return (uint32_t)clamp((position[axis] - view->area[axis]) * view->units_per_metre[axis] + 0.5, 0, UINT16_MAX);
}

static inline char *put_place(char *out, const FrameView *view, const float *position) {
    return put_two_bytes(put_two_bytes(out, units_along(view, position, 0)), units_along(view, position, 1));
}

static char *put_height(char *out, float z) {
    return put_two_bytes(out, (uint32_t)lround(clamp(z * HEIGHT_UNITS_PER_METRE, INT16_MIN, INT16_MAX)));
}

/* Writes a direction in 256ths of a turn. atan2f would cost more than all the rest of a record, so the angle within a
 * quarter turn is approximated by a cubic in (y - x) / (y + x), which is off by less than a quarter of a unit. */
static inline char *put_turn(char *out, const float *direction) {
    float x = fabsf(direction[0]), y = fabsf(direction[1]);
    float slope = x + y > 0 ? (y - x) / (y + x) : -1;
    float from_y_axis = 32 - slope * (39.62f - 7.82f * slope * slope);
    float turn = copysignf(64 - copysignf(from_y_axis, direction[0]), direction[1]);
    return put_byte(out, (uint32_t)(turn + 256.5f));
}

static void pack_agents(ApiBuffer *packed, const FrameView *view) {
    int32_t count = 0, last_id = 0, last_kind = -1;
    MusterBody *bodies = muster_world_bodies(view->world, view->filter, &count);
    if (!bodies) packed->failed = true;
    char *out = api_buffer_reserve(packed, ((size_t)count + 1) * LONGEST_RECORD_BYTES);
    for (int32_t i = 0; bodies && out && i < count; i++) {
        const MusterBody *body = &bodies[i];
        int32_t kind = body->archetype * MUSTER_TEAM_COUNT + body->team;
        bool has_kind = kind != last_kind, has_height = body->position[2] != 0;
        out = put_varint(out, (uint64_t)(body->unique_id - last_id) * 4 + (has_height ? 2 : 0) + has_kind);
        if (has_kind) out = put_varint(out, (uint64_t)kind);
        out = put_turn(put_place(out, view, body->position), body->facing);
        out = put_byte(out, (uint32_t)clamp(body->health_share * UINT8_MAX + 0.5, 1, UINT8_MAX));
        if (has_height) out = put_height(out, body->position[2]);
        last_id = body->unique_id;
        last_kind = kind;
    }
    if (out) finish_at(packed, out);
    free(bodies);
}

static void pack_projectiles(ApiBuffer *packed, const FrameView *view) {
    int32_t count = 0, last_id = 0;
    MusterProjectile *projectiles = api_viewpoint_projectiles(view->viewpoint, &count);
    if (!projectiles) packed->failed = true;
    char *out = api_buffer_reserve(packed, ((size_t)count + 1) * LONGEST_RECORD_BYTES);
    for (int32_t i = 0; projectiles && out && i < count; i++) {
        const MusterProjectile *projectile = &projectiles[i];
        const float *at = projectile->position;
        if (!muster_area_holds(view->filter.area, at[0], at[1])) continue;
        out = put_byte(put_varint(out, (uint64_t)(projectile->id - last_id)), (uint32_t)projectile->team);
        out = put_turn(put_height(put_place(out, view, at), at[2]), projectile->velocity);
        last_id = projectile->id;
    }
    if (out) finish_at(packed, out);
    free(projectiles);
}

static void pack_host(ApiBuffer *packed, const FrameView *view, const MusterFxHost *host, int64_t *last_id) {
    bool follows_agent = host->config->attached && host->attach_to_id != MUSTER_NOBODY;
    if (!host->is_active || !(follows_agent || host->projectile_id)) return;
    MusterFxTransforms transforms = muster_fx_transforms(host);
    const float *at = transforms.spawn.translation;
    if (!muster_area_holds(view->filter.area, at[0], at[1])) return;
    char *out = api_buffer_reserve(packed, LONGEST_RECORD_BYTES);
    if (!out) return;
    out =
        put_varint(put_varint(out, (uint64_t)(host->id - *last_id)), follows_agent ? (uint64_t)host->attach_to_id : 0);
    finish_at(packed, put_turn(put_height(put_place(out, view, at), at[2]), host->parent.facing));
    *last_id = host->id;
}

static void pack_hosts(ApiBuffer *packed, const FrameView *view) {
    MusterFxHost hosts[PAGE_ITEMS];
    int64_t after_id = 0, last_id = 0;
    for (int32_t count; (count = api_viewpoint_fx_hosts(view->viewpoint, after_id, hosts, PAGE_ITEMS));) {
        for (int32_t i = 0; i < count; i++) pack_host(packed, view, &hosts[i], &last_id);
        after_id = hosts[count - 1].id;
    }
}

static void write_records(ApiBuffer *buffer, const FrameView *view) {
    ApiBuffer agents = {0}, projectiles = {0}, hosts = {0};
    pack_agents(&agents, view);
    api_append_base64_member(buffer, "agents", &agents);
    pack_projectiles(&projectiles, view);
    api_append_base64_member(buffer, "projectiles", &projectiles);
    pack_hosts(&hosts, view);
    api_append_base64_member(buffer, "hosts", &hosts);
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

static void write_density(ApiBuffer *buffer, const FrameView *view) {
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

static void write_head(ApiBuffer *buffer, const FrameView *view, int32_t agent_count) {
    char *out = api_buffer_reserve(buffer, (size_t)10 * API_NUMBER_BYTES);
    if (!out) return;
    out = put_integer(out, "{\"type\":\"frame\",\"tick\":", muster_world_tick(view->world));
    out = put_integer(out, ",\"version\":", API_FRAME_VERSION);
    for (int i = 0; i < 4; i++) out = api_put_double(put(out, i == 0 ? ",\"area\":[" : ","), view->area[i]);
    finish_at(buffer, put_integer(out, "],\"agentCount\":", agent_count));
}

void api_write_frame(ApiBuffer *buffer, const ApiViewpoint *viewpoint, const ApiFrameRequest *request) {
    FrameView view = view_of(viewpoint, request->area);
    int32_t agent_count = muster_world_body_count(view.world, view.filter);
    write_head(buffer, &view, agent_count);
    if (agent_count > request->max_agents)
        write_density(buffer, &view);
    else
        write_records(buffer, &view);
    api_buffer_append_text(buffer, "}");
}
