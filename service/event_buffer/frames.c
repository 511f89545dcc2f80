/* Keeps the list of a world's frame views, and encodes the frames that are due after a tick. */
#include "service/event_buffer/frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool are_alike(const FrameSettings *left, const FrameSettings *right) {
    for (int i = 0; i < 4 && !(isnan(left->area[0]) && isnan(right->area[0])); i++) {
        if (left->area[i] != right->area[i]) return false;
    }
    return left->every_ticks == right->every_ticks && left->version == right->version &&
           left->max_agents == right->max_agents && strcmp(left->seat, right->seat) == 0;
}

/* Writes the state's frames, and replaces `scene` with its scene. Version 1 has key frames alone. */
static void write_frames(ApiScene *scene, const FrameSettings *settings, const MusterWorld *state,
                         const ApiSceneFrame *frames, int32_t count) {
    ApiFrameRequest request = {isnan(settings->area[0]) ? NULL : settings->area, settings->max_agents};
    ApiViewpoint viewpoint;
    ApiScene next = {0};
    if (!api_viewpoint_open(&viewpoint, state, settings->seat)) {
        for (int32_t i = 0; i < count; i++) frames[i].out->failed = true;
    } else if (settings->version == API_SCENE_VERSION) {
        api_write_scene(&next, &viewpoint, &request, frames, count);
    } else {
        api_write_frame(frames->out, &viewpoint, &request);
    }
    api_viewpoint_close(&viewpoint);
    api_scene_free(scene);
    *scene = next;
}

static bool has_frame_before(const FrameEncoder *encoder, const FrameSettings *settings, int32_t epoch,
                             const MusterWorld *state) {
    return encoder->scene.archetype_count > 0 && encoder->epoch == epoch && are_alike(&encoder->settings, settings) &&
           encoder->scene.tick == muster_world_tick(state) - settings->every_ticks;
}

void frame_encoder_write(FrameEncoder *encoder, const FrameSettings *settings, int32_t epoch, const MusterWorld *state,
                         bool may_be_delta, ApiBuffer *out) {
    bool is_delta = may_be_delta && has_frame_before(encoder, settings, epoch, state);
    write_frames(&encoder->scene, settings, state, &(ApiSceneFrame){is_delta ? &encoder->scene : NULL, out}, 1);
    encoder->settings = *settings;
    encoder->epoch = epoch;
}

void frame_encoder_free(FrameEncoder *encoder) {
    api_scene_free(&encoder->scene);
}

/* Empties the buffer, and returns NULL if that had nothing or memory has run out. */
static Blob *take_blob(ApiBuffer *text) {
    Blob *blob = !text->failed && text->size > 0 ? blob_copy(text->bytes, text->size) : NULL;
    api_buffer_free(text);
    return blob;
}

static void forget_present(SharedFrameView *view) {
    blob_release(view->present);
    view->present = NULL;
}

void frame_view_write_present(SharedFrameView *view, const MusterWorld *state, Moment now, ApiBuffer *out) {
    if (!view->present || moment_compare(view->present_at, now) != 0) {
        ApiBuffer text = {0};
        ApiScene scene = {0};
        write_frames(&scene, &view->settings, state, &(ApiSceneFrame){NULL, &text}, 1);
        api_scene_free(&scene);
        forget_present(view);
        view->present = take_blob(&text);
        view->present_at = now;
    }
    atomic_store(&view->wants_key, true);
    if (view->present) api_buffer_append(out, view->present->bytes, view->present->size);
    if (!view->present) out->failed = true;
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
    if (view) atomic_store(&view->wants_key, true);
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
        frame_encoder_free(&view->encoder);
        forget_present(view);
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

static size_t encode(SharedFrameView *view, int32_t epoch, const MusterWorld *state, Frames *frames) {
    FrameEncoder *encoder = &view->encoder;
    ApiBuffer key = {0}, delta = {0};
    ApiSceneFrame wanted[2];
    int32_t count = 0;
    if (has_frame_before(encoder, &view->settings, epoch, state))
        wanted[count++] = (ApiSceneFrame){&encoder->scene, &delta};
    if (atomic_exchange(&view->wants_key, false) || count == 0) wanted[count++] = (ApiSceneFrame){NULL, &key};
    write_frames(&encoder->scene, &view->settings, state, wanted, count);
    encoder->settings = view->settings;
    encoder->epoch = epoch;
    forget_present(view);

    size_t size = key.size + delta.size;
    Frame frame = {view->id, take_blob(&key), take_blob(&delta)};
    if (!(frame.key || frame.delta) || !ARRAY_PUSH(frames, frame)) {
        blob_release(frame.key);
        blob_release(frame.delta);
        return 0;
    }
    atomic_fetch_add(&view->unread_bytes, size);
    return size;
}

size_t frame_views_encode(FrameViews *views, int32_t epoch, const MusterWorld *state, size_t max_unread_bytes,
                          Frames *frames) {
    SharedFrameView *due[MAX_FRAME_VIEWS];
    size_t size = 0;
    for (int32_t i = join_due(views, muster_world_tick(state), max_unread_bytes, due) - 1; i >= 0; i--) {
        size += encode(due[i], epoch, state, frames);
        frame_views_leave(views, due[i]);
    }
    return size;
}

void frame_views_forget(FrameViews *views) {
    pthread_mutex_lock(&views->lock);
    for (int32_t i = 0; i < views->open.count; i++) {
        frame_encoder_free(&views->open.items[i]->encoder);
        forget_present(views->open.items[i]);
    }
    pthread_mutex_unlock(&views->lock);
}

Blob *frames_find(const Frames *frames, const SharedFrameView *view, bool may_be_delta) {
    for (const Frame *frame = frames->items; frames->count > 0 && frame < frames->items + frames->count; frame++) {
        if (frame->view_id == view->id) return may_be_delta && frame->delta ? frame->delta : frame->key;
    }
    return NULL;
}

void frames_free(Frames *frames) {
    for (int32_t i = 0; i < frames->count; i++) {
        blob_release(frames->items[i].key);
        blob_release(frames->items[i].delta);
    }
    free(frames->items);
    *frames = (Frames){0};
}
