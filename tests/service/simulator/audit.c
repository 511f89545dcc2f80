/* Looks at each world once the faults have ended. */
#include "simulator.h"

#include "service/collections/container_of.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Connection connection;
    unsigned status;
    json_t *reply;
} Question;

static void on_reply(Connection *connection, unsigned status, const char *body) {
    Question *question = CONTAINER_OF(connection, Question, connection);
    question->status = status;
    question->reply = json_loads(body, 0, NULL);
}

/* A world may take a while to come back, so only a minute of refusals is a failure. */
static json_t *ask(const char *method, WorldIndex world, const char *verb) {
    Question question = {.connection.on_reply = on_reply};
    Connection *connection = &question.connection;
    snprintf(connection->method, sizeof connection->method, "%s", method);
    snprintf(connection->target, sizeof connection->target, "/v1/worlds/%s%s", world_ids[world], verb);
    for (int tries = 0;; tries++) {
        connection_send(connection);
        RUN_UNTIL(!connection->exchange, "%s is never answered", connection->target);
        if (question.status == 200) return question.reply;
        CHECK(tries < 60, "%s %s stays at %u: %s", method, connection->target, question.status,
              json_dumps(question.reply, 0));
        json_decref(question.reply);
        run_for(SECOND);
    }
}

static int32_t number_at(const json_t *json, const char *key) {
    return (int32_t)json_integer_value(json_object_get(json, key));
}

/* Returns whether the world is running. */
static bool look_at(WorldIndex world) {
    Moment known = ledger_latest(world);
    json_t *json = ask("GET", world, "");
    Moment now = {.epoch = number_at(json, "epoch"), .tick = number_at(json, "tick")};
    bool is_running = json_is_true(json_object_get(json, "running"));
    json_decref(json);
    CHECK(moment_compare(now, known) >= 0, "%s went back from %d:%d to %d:%d", world_ids[world], known.epoch,
          known.tick, now.epoch, now.tick);
    ledger_see_moment(world, now);
    return is_running;
}

/* A world that cannot go on must pause by itself, and any other must go on. */
static void await_recovery(WorldIndex world) {
    bool must_pause = world >= AMBUSH;
    for (int tries = 0; look_at(world); tries++) {
        Moment before = ledger_latest(world);
        CHECK(tries < 60, "%s is running, but stays at tick %d", world_ids[world], before.tick);
        run_for(SECOND);
        if (!must_pause && look_at(world) && moment_compare(ledger_latest(world), before) > 0) return;
    }
}

static void find_orders(WorldIndex world, int32_t epoch) {
    char verb[32];
    snprintf(verb, sizeof verb, "/replay?epoch=%d", epoch);
    json_t *replay = ask("GET", world, verb), *command;
    size_t index;
    json_array_foreach (json_object_get(replay, "commands"), index, command) {
        /* The server itself writes these, when a seat misses its turn. */
        if (strcmp(json_string_value(json_object_get(command, "type")), "RECORD_LATENESS") == 0) continue;
        double x = 0, y = 0;
        CHECK(json_unpack(command, "{s[{s[FF]}]}", "orders", "to", &x, &y) == 0, "nobody sent %s",
              json_dumps(command, 0));
        ledger_find_order(world, (int32_t)y * 64 + (int32_t)x);
    }
    json_decref(replay);
}

void audit_worlds(void) {
    for (WorldIndex world = 0; world < WORLD_COUNT; world++) {
        if (clients_have_created(world)) await_recovery(world);
    }
    for (WorldIndex world = GROWER; world < WORLD_COUNT; world++) {
        if (clients_have_created(world)) json_decref(ask("DELETE", world, ""));
    }
    for (WorldIndex world = 0; world < GROWER; world++) {
        if (!clients_have_created(world)) continue;
        json_decref(ask("POST", world, ":pause"));
        look_at(world);
        ledger_begin_audit(world);
        read_whole_history(world);
        for (int32_t epoch = 1; epoch <= ledger_latest(world).epoch; epoch++) find_orders(world, epoch);
        ledger_end_audit(world);
    }
}
