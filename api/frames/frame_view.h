/* What the two versions of frames share: the part of the world that is in view, a frame's head, and the density grid.
 */
#pragma once

#include <math.h>

#include "api/support/buffer.h"
#include "api/viewpoint/viewpoint.h"

enum { PAGE_ITEMS = 256 };

typedef struct {
    const ApiViewpoint *viewpoint;
    const MusterWorld *world;
    MusterBodyFilter filter;
    double area[4];
    double units_per_metre[2];
} FrameView;

/* `area` is NULL for the whole field. */
FrameView frame_view_of(const ApiViewpoint *viewpoint, const double *area);
/* Opens a frame's JSON, and writes the members that every frame has. */
void frame_write_head(ApiBuffer *buffer, const FrameView *view, int32_t version, int32_t agent_count);
/* Writes the member `density`. */
void frame_write_density(ApiBuffer *buffer, const FrameView *view);

static inline double clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

static inline char *put_byte(char *out, uint32_t value) {
    *out = (char)(value & UINT8_MAX);
    return out + 1;
}

static inline char *put_varint(char *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) out = put_byte(out, (uint32_t)value | 0x80);
    return put_byte(out, (uint32_t)value);
}

static inline uint32_t units_along(const FrameView *view, const float *position, int axis) {
    return (uint32_t)clamp((position[axis] - view->area[axis]) * view->units_per_metre[axis] + 0.5, 0, UINT16_MAX);
}

/* Returns a direction in 256ths of a turn. atan2f would cost more than all the rest of a record, so the angle within a
 * quarter turn is approximated by a cubic in (y - x) / (y + x), which is off by less than a quarter of a unit. */
static inline uint8_t turn_of(const float *direction) {
    float x = fabsf(direction[0]), y = fabsf(direction[1]);
    float slope = x + y > 0 ? (y - x) / (y + x) : -1;
    float from_y_axis = 32 - slope * (39.62f - 7.82f * slope * slope);
    float turn = copysignf(64 - copysignf(from_y_axis, direction[0]), direction[1]);
    return (uint8_t)(uint32_t)(turn + 256.5f);
}
