/* The half of a stream that runs on the caller's thread. */
#include "bindings.h"
#include "connection.h"
#include "payloads.h"

#include <math.h>
#include <stdio.h>

/* After a longer silence, as of a paused world, a frame's motion takes only this many seconds. */
static const double longest_frame_seconds = 0.5;

struct MusterStream {
    Connection connection;
    Bindings bindings;
    MusterScene scene;
    double frame_at, frame_seconds; /* When the last frame came, and the usual time between two. */
    bool is_broken;
    MusterClientError fault;
};

/* Numbers are written as whole millimetres with an exponent, since the locale may have a decimal comma. */
static char *path_of(const char *world, const MusterStreamOptions *options) {
    const double *area = options->area;
    char corners[256] = "", *query;
    if (area[0] != 0 || area[1] != 0 || area[2] != 0 || area[3] != 0)
        snprintf(corners, sizeof corners, "&area=%.0fe-3,%.0fe-3,%.0fe-3,%.0fe-3", area[0] * 1e3, area[1] * 1e3,
                 area[2] * 1e3, area[3] * 1e3);
    if (asprintf(&query, "/events?frames=%d%s%s%s%s", options->frame_ticks,
                 options->frame_ticks ? "&frameVersion=2" : "", corners, options->query && *options->query ? "&" : "",
                 options->query ? options->query : "") < 0)
        return NULL;
    char *path = muster_http_world_path(world, query);
    free(query);
    return path;
}

MusterStream *muster_stream_open(const MusterClient *client, const char *world, const MusterStreamOptions *options) {
    MusterStream *stream = calloc(1, sizeof *stream);
    if (!stream || muster_connection_init(&stream->connection, client,
                                          path_of(world, options ? options : &(MusterStreamOptions){0})))
        return stream;
    muster_stream_close(stream);
    return NULL;
}

void muster_stream_close(MusterStream *stream) {
    if (!stream) return;
    muster_connection_free(&stream->connection);
    muster_bindings_free(&stream->bindings);
    muster_scene_free(&stream->scene);
    free(stream);
}

int32_t muster_stream_bind(MusterStream *stream, const MusterReceiver *receiver, void *user, const int32_t *agents,
                           int32_t count) {
    muster_connection_want(&stream->connection, muster_payload_wanted(receiver));
    return muster_bindings_add(&stream->bindings, receiver, user, agents, count);
}

void muster_stream_unbind(MusterStream *stream, int32_t binding) {
    muster_bindings_remove(&stream->bindings, binding);
}

bool muster_stream_start(MusterStream *stream, MusterClientError *error) {
    Connection *connection = &stream->connection;
    if (!connection->is_started) {
        muster_connection_start(connection);
        muster_connection_wait(connection, fmax(connection->client->retry_seconds, 1));
    }
    pthread_mutex_lock(&connection->lock);
    bool has_greeted = connection->has_greeted;
    if (!has_greeted && error) *error = connection->ending;
    pthread_mutex_unlock(&connection->lock);
    return has_greeted;
}

bool muster_stream_wait(MusterStream *stream, int32_t milliseconds) {
    muster_connection_start(&stream->connection);
    return muster_connection_wait(&stream->connection, milliseconds / 1000.0);
}

static void handle(MusterStream *stream, const Message *message) {
    int32_t tick = muster_scene_tick(&stream->scene);
    if (!muster_bindings_deliver(&stream->bindings, &stream->scene, message->json, message->text)) {
        stream->is_broken = true;
        muster_client_fail(&stream->fault, 0, "DATA_LOSS",
                           "a frame could not be read, or memory ran out; open the stream again");
        muster_connection_end(&stream->connection, &stream->fault);
    }
    if (muster_scene_tick(&stream->scene) == tick) return;
    double seconds = fmin(message->received_at - stream->frame_at, longest_frame_seconds);
    if (tick >= 0) stream->frame_seconds += (seconds - stream->frame_seconds) / (stream->frame_seconds > 0 ? 4 : 1);
    stream->frame_at = message->received_at;
}

bool muster_stream_drain(MusterStream *stream, MusterClientError *error) {
    Connection *connection = &stream->connection;
    muster_connection_start(connection);
    for (Message *message = muster_connection_take(connection), *next; message; message = next) {
        next = message->next;
        if (!stream->is_broken) handle(stream, message);
        json_decref(message->json);
        free(message);
    }
    pthread_mutex_lock(&connection->lock);
    bool is_over = stream->is_broken || (connection->is_over && !connection->first);
    if (is_over && error) *error = stream->is_broken ? stream->fault : connection->ending;
    pthread_mutex_unlock(&connection->lock);
    return !is_over;
}

bool muster_stream_is_connected(MusterStream *stream) {
    pthread_mutex_lock(&stream->connection.lock);
    bool is_connected = stream->connection.is_connected;
    pthread_mutex_unlock(&stream->connection.lock);
    return is_connected;
}

const MusterScene *muster_stream_scene(const MusterStream *stream) {
    return &stream->scene;
}

double muster_stream_clock(const MusterStream *stream) {
    const MusterScene *scene = &stream->scene;
    double share =
        stream->frame_seconds > 0 ? fmin((muster_http_now() - stream->frame_at) / stream->frame_seconds, 1) : 1;
    return scene->old_tick + ((double)scene->tick - scene->old_tick) * share;
}
