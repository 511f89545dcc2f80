/* Keeps the list of a world's frame views, and encodes the frames that are due after a tick. */
#include "service/event_buffer/frames.h"

#include "api/frames/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void frame_write(ApiBuffer *out, const MusterWorld *state, const FrameSettings *settings) {
    const double *area = isnan(settings->area[0]) ? NULL : settings->area;
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, state, settings->seat)) {
        out->failed = true;
        return;
    }
    api_write_frame(out, &viewpoint, &(ApiFrameRequest){area, settings->max_agents});
    api_viewpoint_close(&viewpoint);
}

static bool are_alike(const FrameSettings *left, const FrameSettings *right) {
    for (int i = 0; i < 4 && !(isnan(left->area[0]) && isnan(right->area[0])); i++) {
        if (left->area[i] != right->area[i]) return false;
    }
    return left->every_ticks == right->every_ticks && left->max_agents == right->max_agents &&
           strcmp(left->seat, right->seat) == 0;
}

static SharedFrameView *find_or_add(FrameViews *views, const FrameSettings *settings) {
    for (int32_t i = 0; i < views->open.count; i++) {
        if (are_alike(&views->open.items[i]->settings, settings)) return views->open.items[i];
    }
    bool has_room = views->open.count < MAX_FRAME_VIEWS && ARRAY_RESERVE_MORE(&views->open, 1);
    SharedFrameView *view = has_room ? malloc(sizeof *view) : NULL;
    if (!view) return NULL;
    *view = (SharedFrameView){.id = ++views->last_id, .settings = *settings};
    return views->open.items[views->open.count++] = view;
}

SharedFrameView *frame_views_join(FrameViews *views, const FrameSettings *settings) {
    pthread_mutex_lock(&views->lock);
    SharedFrameView *view = find_or_add(views, settings);
    if (view) view->viewer_count++;
    pthread_mutex_unlock(&views->lock);
    return view;
}

void frame_views_leave(FrameViews *views, SharedFrameView *view) {
    if (!view) return;
    pthread_mutex_lock(&views->lock);
    if (--view->viewer_count == 0) {
        int32_t index = 0;
        while (views->open.items[index] != view) index++;
        ARRAY_REMOVE(&views->open, index, 1);
        free(view);
    }
    pthread_mutex_unlock(&views->lock);
}

/* Joins the views that are due, which keeps them alive while they are encoded without the lock. */
static int32_t join_due(FrameViews *views, int32_t tick, size_t max_unread_bytes,
                        SharedFrameView *due[MAX_FRAME_VIEWS]) {
    int32_t count = 0;
    pthread_mutex_lock(&views->lock);
    for (int32_t i = 0; i < views->open.count; i++) {
        SharedFrameView *view = views->open.items[i];
        if (tick % view->settings.every_ticks != 0 || atomic_load(&view->unread_bytes) > max_unread_bytes) continue;
        view->viewer_count++;
        due[count++] = view;
    }
    pthread_mutex_unlock(&views->lock);
    return count;
}

static size_t encode(SharedFrameView *view, const MusterWorld *state, Frames *frames) {
    ApiBuffer text = {0};
    frame_write(&text, state, &view->settings);
    Blob *json = !text.failed && ARRAY_RESERVE_MORE(frames, 1) ? blob_copy(text.bytes, text.size) : NULL;
    api_buffer_free(&text);
    if (!json) return 0;
    frames->items[frames->count++] = (Frame){view->id, json};
    atomic_fetch_add(&view->unread_bytes, json->size);
    return json->size;
}

size_t frame_views_encode(FrameViews *views, const MusterWorld *state, size_t max_unread_bytes, Frames *frames) {
    SharedFrameView *due[MAX_FRAME_VIEWS];
    size_t size = 0;
    for (int32_t i = join_due(views, muster_world_tick(state), max_unread_bytes, due) - 1; i >= 0; i--) {
        size += encode(due[i], state, frames);
        frame_views_leave(views, due[i]);
    }
    return size;
}

Blob *frames_find(const Frames *frames, const SharedFrameView *view) {
    for (int32_t i = 0; i < frames->count; i++) {
        if (frames->items[i].view_id == view->id) return frames->items[i].json;
    }
    return NULL;
}

void frames_free(Frames *frames) {
    for (int32_t i = 0; i < frames->count; i++) blob_release(frames->items[i].json);
    free(frames->items);
    *frames = (Frames){0};
}
