/* A frame of version 1 shows where everything stands after one tick. No frame depends on another. scene.h has
 * version 2.
 *
 *     {"type": "frame", "tick": 40, "version": 1, "area": [x0, y0, x1, y1], "agentCount": 128,
 *      "agents": "...", "projectiles": "...", "hosts": "..."}
 *
 * `area` is the one that was asked for, cut to the field. The three texts are padded base64. Each holds records in
 * order of id, up to the end of its bytes. Records are made of these parts:
 *
 *     u8      one byte
 *     varint  unsigned, 7 bits a byte, lowest first; a byte's top bit says that another follows. It may pass 32 bits,
 *             so in JavaScript multiply and divide in place of shifts
 *     place   two little-endian uint16, u and v: x = x0 + u / 65535 * (x1 - x0), and y likewise from v
 *     height  a little-endian int16: z in 64ths of a metre
 *     turn    a u8: 256ths of a full turn, counter-clockwise from +x
 *
 * A `step` is a record's id minus the id of the record before it, or minus 0 for the first.
 *
 *     agent       varint  step * 4 + hasHeight * 2 + hasKind
 *                 varint  archetype * 16 + team, only if hasKind; otherwise both are as in the record before
 *                 place, turn
 *                 u8      health, in 255ths of its archetype's maximum, from 1 to 255
 *                 height  only if hasHeight; otherwise z is 0
 *     projectile  varint step, u8 team, place, height, turn (where it flies)
 *     host        varint step, varint attachToId (0 on a projectile), place, height, turn (its parent's facing)
 *
 * Only living agents are listed, and `archetype` is an index as in an observation. Only active hosts that follow a
 * parent are listed; the others never move, and their `fx` events say where they are.
 *
 * When `agentCount` is above the request's `max_agents`, the three texts are replaced by
 *
 *     "density": {"columns": 128, "rows": 64, "teams": [{"team": 0, "counts": "..."}]}
 *
 * which cuts `area` into equal cells. A team is listed when it has agents there. Its `counts` are base64 of one varint
 * for each cell, row by row from y0, and within a row from x0. */
#pragma once

#include "api/json/shapes.h"
#include "api/support/buffer.h"
#include "api/viewpoint/viewpoint.h"

enum { API_FRAME_VERSION = 1, API_DEFAULT_MAX_FRAME_AGENTS = 200000 };

typedef struct {
    const double *area; /* The area is x0, y0, x1 and y1 in metres, or NULL for the whole field. */
    /* With more agents than this in view, the frame holds densities in place of records. */
    int32_t max_agents;
} ApiFrameRequest;

/* Appends one line of JSON with no line break, and reports a lack of memory through the buffer. */
void api_write_frame(ApiBuffer *buffer, const ApiViewpoint *viewpoint, const ApiFrameRequest *request);

extern const ApiShape api_frame_shape;
