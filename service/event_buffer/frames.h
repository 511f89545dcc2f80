/* Makes the frames, or pictures of the field, that a world's subscribers ask for. Subscribers with the same settings
 * share a frame view, and each of its frames is encoded once. */
#pragma once

#include "api/support/buffer.h"
#include "muster/world.h"
#include "service/collections/array.h"
#include "service/collections/blob.h"

#include <pthread.h>

typedef struct {
    int32_t every_ticks;              /* The ticks between frames, or 0 for no frames. */
    int32_t max_agents;               /* A frame of more agents than this is a density grid. */
    double area[4];                   /* The rectangle x0, y0, x1, y1 in metres, or NaN for the whole field. */
    char seat[MUSTER_SEAT_NAME_SIZE]; /* The seat whose view the frames show, or empty to show everything. */
} FrameSettings;

void frame_write(ApiBuffer *out, const MusterWorld *state, const FrameSettings *settings);

/* Every view's frames are encoded on the world's turn, so the number of views is limited. */
enum { MAX_FRAME_VIEWS = 64 };

typedef struct {
    int64_t id; /* Identifies the view, and is never reused. */
    FrameSettings settings;
    int32_t viewer_count;
    atomic_size_t unread_bytes; /* The bytes encoded since any viewer last asked for more. */
} SharedFrameView;

/* All the frame views of one world. Initialise `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    ARRAY(SharedFrameView *) open;
    int64_t last_id;
} FrameViews;

/* Finds or adds the view with these settings. Returns NULL when there is no room for another. */
SharedFrameView *frame_views_join(FrameViews *views, const FrameSettings *settings);
/* Leaves a view, and frees it if no viewer is left. It accepts NULL. */
void frame_views_leave(FrameViews *views, SharedFrameView *view);

typedef struct {
    int64_t view_id;
    Blob *json;
} Frame;

typedef ARRAY(Frame) Frames;

/* Appends the frames that are due in this state, and returns their size in bytes. It skips a view whose viewers have
 * left more than `max_unread_bytes` unread, and any frame for which there is no memory, since history can make them
 * again. */
size_t frame_views_encode(FrameViews *views, const MusterWorld *state, size_t max_unread_bytes, Frames *frames);
/* Returns the frame of that view, or NULL when there is none. */
Blob *frames_find(const Frames *frames, const SharedFrameView *view);
void frames_free(Frames *frames);
