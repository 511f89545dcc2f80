/* The frames that a world's subscribers want. Those who ask for the same share a view, and each of its frames is
 * encoded once. */
#pragma once

#include "api/support/buffer.h"
#include "muster/world.h"
#include "service/collections/array.h"
#include "service/collections/blob.h"

#include <pthread.h>

typedef struct {
    int32_t every_ticks; /* 0 for no frames. */
    int32_t max_agents;
    double area[4];                   /* NaN for the whole field. */
    char seat[MUSTER_SEAT_NAME_SIZE]; /* Whose view; empty for all. */
} FrameSettings;

void frame_write(ApiBuffer *out, const MusterWorld *state, const FrameSettings *settings);

/* Each is encoded on the world's turn, so there is a limit. */
enum { MOST_FRAME_VIEWS = 64 };

typedef struct {
    int64_t id; /* Never used again. */
    FrameSettings settings;
    int32_t viewer_count;
    atomic_size_t unasked_bytes; /* Encoded since a viewer last came for more. */
} FrameView;

/* Set `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    ARRAY(FrameView *) open;
    int64_t last_id;
} FrameViews;

/* NULL when there is no room for another. */
FrameView *frame_views_join(FrameViews *views, const FrameSettings *settings);
/* Accepts NULL. */
void frame_views_leave(FrameViews *views, FrameView *view);

typedef struct {
    int64_t view_id;
    Blob *json;
} Frame;

typedef ARRAY(Frame) Frames;

/* Appends the frames that are due in this state, and returns their size. It leaves out a view whose viewers have let
 * `patience_bytes` pile up, and any frame for which there is no memory: history has them all. */
size_t frame_views_encode(FrameViews *views, const MusterWorld *state, size_t patience_bytes, Frames *frames);
/* NULL when that view has none. */
Blob *frames_find(const Frames *frames, const FrameView *view);
void frames_free(Frames *frames);
