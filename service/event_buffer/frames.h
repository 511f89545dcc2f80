/* Makes the frames, or pictures of the field, that a world's subscribers ask for. Subscribers with the same settings
 * share a frame view, and each of its frames is encoded once. */
#pragma once

#include "api/frames/scene.h"
#include "service/collections/array.h"
#include "service/collections/blob.h"
#include "service/store/store.h"

#include <pthread.h>

typedef struct {
    int32_t every_ticks; /* The ticks between frames, or 0 for no frames. */
    int32_t version;
    int32_t max_agents;               /* A frame of more agents than this is a density grid. */
    double area[4];                   /* The rectangle x0, y0, x1, y1 in metres, or NaN for the whole field. */
    char seat[MUSTER_SEAT_NAME_SIZE]; /* The seat whose view the frames show, or empty to show everything. */
} FrameSettings;

/* A frame encoder remembers its last scene, so that its next frame can be a delta. A zeroed one remembers none.
 *
 * It is given only states just after a tick, with no later command. The scene of such a state follows from its epoch
 * and tick, so a subscriber who has it from one encoder can take the next delta from any other. */
typedef struct {
    FrameSettings settings;
    int32_t epoch;
    ApiScene scene;
} FrameEncoder;

/* Appends a delta from the frame before if `may_be_delta` and the encoder has that one, and otherwise a key frame. */
void frame_encoder_write(FrameEncoder *encoder, const FrameSettings *settings, int32_t epoch, const MusterWorld *state,
                         bool may_be_delta, ApiBuffer *out);
void frame_encoder_free(FrameEncoder *encoder);

/* Every view's frames are encoded on the world's turn, so the number of views is limited. */
enum { MAX_FRAME_VIEWS = 64 };

typedef struct {
    int64_t id; /* Identifies the view, and is never reused. */
    FrameSettings settings;
    int32_t viewer_count;
    atomic_size_t unread_bytes; /* The bytes encoded since any viewer last asked for more. */
    atomic_bool wants_key;      /* A viewer has come who cannot take the next delta. */

    /* Only the world's turn touches the rest. */
    FrameEncoder encoder;
    Blob *present; /* A key frame of the state at `present_at`, for those who join. */
    Moment present_at;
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

/* Appends a key frame of the world's present state, on its turn. The caller is one of the view's viewers. */
void frame_view_write_present(SharedFrameView *view, const MusterWorld *state, Moment now, ApiBuffer *out);

/* It has at least one of its two forms. */
typedef struct {
    int64_t view_id;
    Blob *key, *delta;
} Frame;

typedef ARRAY(Frame) Frames;

/* Appends the frames that are due in this state, and returns their size in bytes. It skips a view whose viewers have
 * left more than `max_unread_bytes` unread, and any frame for which there is no memory, since history can make them
 * again. */
size_t frame_views_encode(FrameViews *views, int32_t epoch, const MusterWorld *state, size_t max_unread_bytes,
                          Frames *frames);
/* Drops what the views know of staged ticks, which may run differently the next time. */
void frame_views_forget(FrameViews *views);
/* Returns the frame of that view in a form that the viewer can take, or NULL when there is none. */
Blob *frames_find(const Frames *frames, const SharedFrameView *view, bool may_be_delta);
void frames_free(Frames *frames);
