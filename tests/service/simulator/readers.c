/* Clients that read streams from any tick, hang up, and resume. They tell the ledger of each tick that they pass. */
#include "simulator.h"

#include "service/collections/container_of.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READER_COUNT = 3 };

typedef struct {
    Connection connection;
    Task task;
    WorldIndex world;
    Moment next; /* The first tick that the reader has not heard of. */
    int64_t last_message_nanoseconds;
} Reader;

static Reader *readers;
static bool is_finishing;

static int32_t number_after(const char *message, const char *key) {
    const char *place = strstr(message, key);
    CHECK(place, "there is no %s in %s", key, message);
    return (int32_t)strtol(place + strlen(key), NULL, 10);
}

static bool is_event(const char *message, const char *type) {
    return strncmp(message, "event: ", 7) == 0 && strncmp(message + 7, type, strlen(type)) == 0;
}

static void see_tick(Reader *reader, const char *message) {
    int32_t tick = number_after(message, "\"tick\":");
    CHECK(tick >= reader->next.tick, "a stream of %s went back to tick %d", world_ids[reader->world], tick);
    for (; reader->next.tick <= tick; reader->next.tick++)
        ledger_see_tick(reader->world, reader->next, reader->next.tick == tick ? strstr(message, "data: ") : NULL);
}

static void on_message(Connection *connection, const char *message) {
    Reader *reader = CONTAINER_OF(connection, Reader, connection);
    if (message[0] == ':') return;
    reader->last_message_nanoseconds = clock_now_nanoseconds();
    const char *id = strstr(message, "\nid: ");
    if (id)
        snprintf(connection->last_event_id, sizeof connection->last_event_id, "%.*s", (int)strcspn(id + 5, "\n"),
                 id + 5);
    if (is_event(message, "tick")) {
        see_tick(reader, message);
    } else if (is_event(message, "resync")) {
        int32_t epoch = number_after(message, "\"epoch\":");
        CHECK(epoch > reader->next.epoch, "a stream of %s knows no tick %d", world_ids[reader->world],
              reader->next.tick);
        reader->next = (Moment){.epoch = epoch, .tick = 1};
    } else {
        CHECK(is_event(message, "hello") || is_event(message, "interrupted"), "a stream of %s says %s",
              world_ids[reader->world], message);
    }
}

static void on_reply(Connection *connection, unsigned status, const char *body) {
    CHECK(status == 0 || status == 429 || status == 503, "%s gave %u: %s", connection->target, status, body);
}

static void aim(Reader *reader, WorldIndex world, Moment from) {
    reader->world = world;
    reader->next = from;
    reader->connection = (Connection){"GET", .on_message = on_message, .on_reply = on_reply};
    snprintf(reader->connection.target, sizeof reader->connection.target,
             "/v1/worlds/%s/events?batch=true&epoch=%d&fromTick=%d", world_ids[world], from.epoch, from.tick);
}

/* The growers have too many events to read them all. */
static void aim_anywhere(Reader *reader) {
    WorldIndex world = (WorldIndex)roll(PLAIN, AMBUSH);
    Moment from = ledger_latest(world);
    if (from.epoch == 0) return;
    if (one_in(4)) from = (Moment){.epoch = (int32_t)roll(1, from.epoch)};
    from.tick = one_in(2) ? from.tick + 1 : (int32_t)roll(1, from.tick + 1);
    aim(reader, world, from);
}

static void act(Task *task) {
    Reader *reader = CONTAINER_OF(task, Reader, task);
    if (is_finishing) return;
    if (one_in(10)) connection_hang_up(&reader->connection);
    if (!reader->connection.exchange) {
        if (reader->next.epoch == 0 || one_in(3)) aim_anywhere(reader);
        if (reader->next.epoch > 0) connection_send(&reader->connection);
    }
    run_after(task, roll(1, 400) * MILLISECOND);
}

void readers_begin_seed(void) {
    readers = share_memory_between_lives(READER_COUNT * sizeof *readers);
}

void readers_begin_life(void) {
    for (Reader *reader = readers; reader < readers + READER_COUNT; reader++) {
        reader->connection.exchange = NULL;
        reader->task = (Task){.run = act};
        run_after(&reader->task, roll(0, 100) * MILLISECOND);
    }
}

void readers_finish(void) {
    is_finishing = true;
    for (Reader *reader = readers; reader < readers + READER_COUNT; reader++) connection_hang_up(&reader->connection);
}

void read_whole_history(WorldIndex world) {
    for (int32_t epoch = 1; epoch <= ledger_latest(world).epoch; epoch++) {
        Reader reader = {.last_message_nanoseconds = clock_now_nanoseconds()};
        aim(&reader, world, (Moment){.epoch = epoch, .tick = 1});
        connection_send(&reader.connection);
        RUN_UNTIL(reader.next.epoch > epoch || clock_now_nanoseconds() > reader.last_message_nanoseconds + 20 * SECOND,
                  "a stream of the paused world %s has no end", world_ids[world]);
        CHECK(reader.connection.exchange, "the history of %s cannot be read", world_ids[world]);
        connection_hang_up(&reader.connection);
    }
}
