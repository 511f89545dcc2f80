/* This file writes frames of version 1, whose format frame.h gives. It packs each list of records into a buffer of its
 * own, and appends that to the JSON in base64. Everything is read through the caller's viewpoint. */
#include "api/frames/frame.h"

#include <math.h>
#include <stdlib.h>

#include "api/frames/frame_view.h"
#include "api/json/put.h"
#include "api/support/base64.h"

enum { LONGEST_RECORD_BYTES = 32, HEIGHT_UNITS_PER_METRE = 64 };

static inline char *put_two_bytes(char *out, uint32_t value) {
    return put_byte(put_byte(out, value), value >> 8);
}

static inline char *put_place(char *out, const FrameView *view, const float *position) {
    return put_two_bytes(put_two_bytes(out, units_along(view, position, 0)), units_along(view, position, 1));
}

static char *put_height(char *out, float z) {
    return put_two_bytes(out, (uint32_t)lround(clamp(z * HEIGHT_UNITS_PER_METRE, INT16_MIN, INT16_MAX)));
}

static inline char *put_turn(char *out, const float *direction) {
    return put_byte(out, turn_of(direction));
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

void api_write_frame(ApiBuffer *buffer, const ApiViewpoint *viewpoint, const ApiFrameRequest *request) {
    FrameView view = frame_view_of(viewpoint, request->area);
    int32_t agent_count = muster_world_body_count(view.world, view.filter);
    frame_write_head(buffer, &view, API_FRAME_VERSION, agent_count);
    if (agent_count > request->max_agents)
        frame_write_density(buffer, &view);
    else
        write_records(buffer, &view);
    api_buffer_append_text(buffer, "}");
}
