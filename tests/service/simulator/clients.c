/* Clients that create, order, step, vote on, run, pause, reset, fork and delete worlds. Each has one request at a time,
 * and sends it again with the same requestId until it has an answer or gives up. */
#include "simulator.h"

#include "service/collections/container_of.h"
#include "service/telemetry/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The first clients hold the seats, and the next one owns the fork. */
enum { SEAT_COUNT = 2, FORK_OWNER = SEAT_COUNT, CLIENT_COUNT = 5, MOST_TRIES = 12 };

typedef struct Client Client;
typedef void Verdict(Client *client, unsigned status, const json_t *reply);

struct Client {
    Connection connection;
    Task task;
    int index, tries;
    Verdict *judge; /* Is given the answer to the request under way. It is NULL between requests. */
    WorldIndex world;
    Moment known; /* The world had been seen at this moment before the request was last sent. */
    int32_t order;
    char seat_token[100];
};

typedef enum { FORK_ABSENT, FORK_PRESENT, FORK_IN_DOUBT } ForkState;

static struct {
    Client clients[CLIENT_COUNT];
    bool is_created[WORLD_COUNT];
    WorldIndex last_world; /* Only some seeds have the growers, since they starve the others of memory. */
    ForkState fork;
    int request_count;
} * shared;

static bool is_finishing;

#define BATTLE                                                                                                         \
    "'size': [64, 64], 'hashEveryTicks': 3, 'archetypes': {'default': {'health': {'max': 20}, 'death':"                \
    " {'despawnDelay': 0.2, 'lifeSpan': 5}}}, 'spawns': [{'count': 2, 'at': [28, 30], 'everyTicks': 30},"              \
    " {'count': 2, 'team': 1, 'at': [34, 30], 'everyTicks': 30}"
#define GROWTH(count)                                                                                                  \
    "'size': [900, 900], 'running': true, 'spawns': [{'count': " count                                                 \
    ", 'formation': 'SCATTER', 'atTick': 1, 'everyTicks': 1}]"

static const char *const scenarios[WORLD_COUNT] = {
    [PLAIN] = BATTLE "]",
    [SEATED] = BATTLE "], 'seats': {'a': {'teams': [0]}, 'b': {'teams': [1]}}, 'stepDeadline': 0.5",
    [AMBUSH] = BATTLE ", {'atTick': 12}]",
    [GROWER] = GROWTH("300"),
    [OTHER_GROWER] = GROWTH("500"),
};
_Static_assert(AMBUSH_TICK == 12, "a wave makes that tick look at the clock");

/* A verb follows the path of the client's world, or after a dot that of all worlds. The body is written with ' for ".
 */
__attribute__((format(printf, 5, 6))) static void prepare(Client *client, Verdict *judge, const char *method,
                                                          const char *verb, const char *body, ...) {
    Connection *connection = &client->connection;
    client->judge = judge;
    snprintf(connection->method, sizeof connection->method, "%s", method);
    int length = snprintf(connection->target, sizeof connection->target, "/v1/worlds%s%s%s", verb[0] == '.' ? "" : "/",
                          verb[0] == '.' ? "" : world_ids[client->world], verb + (verb[0] == '.'));
    if (strcmp(method, "POST") == 0 && strcmp(verb, "/tokens") != 0) {
        snprintf(connection->target + length, sizeof connection->target - (size_t)length, "?requestId=%d",
                 shared->request_count++);
    }
    va_list arguments;
    va_start(arguments, body);
    vsnprintf(connection->body, sizeof connection->body, body, arguments);
    va_end(arguments);
    for (char *quote = connection->body; (quote = strchr(quote, '\''));) *quote = '"';
}

static Moment moment_of(const json_t *world) {
    return (Moment){.epoch = (int32_t)json_integer_value(json_object_get(world, "epoch")),
                    .tick = (int32_t)json_integer_value(json_object_get(world, "tick"))};
}

static bool is_refusal_for_now(unsigned status) {
    return status == 0 || status == 429 || status == 503;
}

static void expect(const Client *client, bool is_expected, unsigned status, const json_t *reply) {
    CHECK(is_expected || status == 200 || is_refusal_for_now(status), "%s %s gave %u: %s", client->connection.method,
          client->connection.target, status, json_dumps(reply, 0));
}

static void judge_world(Client *client, unsigned status, const json_t *reply) {
    expect(client, false, status, reply);
    if (status == 200) ledger_see_moment(client->world, moment_of(reply));
}

static void judge_read(Client *client, unsigned status, const json_t *reply) {
    judge_world(client, status, reply);
    CHECK(status != 200 || moment_compare(moment_of(reply), client->known) >= 0, "%s went back from %d:%d to %s",
          world_ids[client->world], client->known.epoch, client->known.tick, json_dumps(reply, 0));
}

/* Another request may have created the world, and a later read finds that out. */
static void judge_creation(Client *client, unsigned status, const json_t *reply) {
    if (status != 409) judge_world(client, status, reply);
    shared->is_created[client->world] |= status == 200;
}

static void judge_search(Client *client, unsigned status, const json_t *reply) {
    if (status != 404) judge_world(client, status, reply);
    shared->is_created[client->world] |= status == 200;
}

/* A step is refused while its world runs, and is stopped by a pause or a reset. */
static void judge_order(Client *client, unsigned status, const json_t *reply) {
    expect(client, strstr(client->connection.target, ":step") && (status == 400 || status == 409), status, reply);
    if (status != 200) return;
    ledger_acknowledge_order(client->order);
    const json_t *world = json_object_get(reply, "world");
    if (world) ledger_see_moment(client->world, moment_of(world));
}

static void judge_token(Client *client, unsigned status, const json_t *reply) {
    expect(client, false, status, reply);
    if (status == 200)
        snprintf(client->seat_token, sizeof client->seat_token, "%s",
                 json_string_value(json_object_get(reply, "token")));
}

static void judge_fork(Client *client, unsigned status, const json_t *reply) {
    expect(client, status == 409, status, reply);
    shared->fork = status == 200 ? FORK_PRESENT : FORK_IN_DOUBT;
}

static void judge_deletion(Client *client, unsigned status, const json_t *reply) {
    expect(client, status == 404 && (client->tries > 1 || shared->fork == FORK_IN_DOUBT), status, reply);
    shared->fork = status == 200 ? FORK_ABSENT : FORK_IN_DOUBT;
}

static void judge_look_at_fork(Client *client, unsigned status, const json_t *reply) {
    expect(client, status == 404 && shared->fork != FORK_PRESENT, status, reply);
    CHECK(status != 200 || shared->fork != FORK_ABSENT, "a deleted world has come back");
}

static void prepare_order(Client *client, const char *verb, int team) {
    int32_t number = client->order = ledger_add_order(client->world);
    char ticks[32] = "";
    if (strcmp(verb, ":step") == 0) snprintf(ticks, sizeof ticks, ", 'ticks': %d", (int)roll(1, one_in(10) ? 300 : 8));
    prepare(client, judge_order, "POST", verb, "{'orders': [{'team': %d, 'type': 'ATTACK_MOVE', 'to': [%d, %d]}]%s}",
            team, number % 64, number / 64, ticks);
}

static void prepare_vote(Client *client) {
    if (!client->seat_token[0]) {
        prepare(client, judge_token, "POST", "/tokens", "{'role': 'SEAT', 'seat': '%c'}", 'a' + client->index);
        return;
    }
    prepare_order(client, ":step", client->index);
    snprintf(client->connection.authorization, sizeof client->connection.authorization, "Bearer %s",
             client->seat_token);
}

static void prepare_for_fork(Client *client) {
    if (one_in(2)) {
        prepare(client, judge_look_at_fork, "GET", "./fork", "%s", "");
    } else if (shared->fork == FORK_ABSENT || (shared->fork == FORK_IN_DOUBT && one_in(2))) {
        prepare(client, judge_fork, "POST", ":fork", "{'id': 'fork'}");
    } else {
        prepare(client, judge_deletion, "DELETE", "./fork", "%s", "");
    }
}

static void prepare_anything(Client *client) {
    bool votes = client->index < SEAT_COUNT && !one_in(4);
    WorldIndex world = client->world = votes ? SEATED : (WorldIndex)roll(0, shared->last_world);
    int64_t kind = roll(0, 19);
    client->connection.authorization[0] = '\0';
    client->tries = 0;
    if (!shared->is_created[world] && kind < 5) {
        prepare(client, judge_search, "GET", "", "%s", "");
    } else if (!shared->is_created[world]) {
        prepare(client, judge_creation, "POST", ".", "{'id': '%s', 'seed': %d, %s}", world_ids[world], world,
                scenarios[world]);
    } else if (votes) {
        prepare_vote(client);
    } else if (kind < 4 && world <= AMBUSH) {
        prepare_order(client, "/agents:command", (int)roll(0, 1));
    } else if (kind < 8 && world <= AMBUSH) {
        prepare_order(client, ":step", 0);
    } else if (kind < 11 && (world != SEATED || one_in(4))) {
        prepare(client, judge_world, "POST", ":run", "{}");
    } else if (kind < 13 && world != AMBUSH) {
        prepare(client, judge_world, "POST", ":pause", "{}");
    } else if (kind == 13 && ledger_allow_reset(world)) {
        prepare(client, judge_world, "POST", ":reset", "{}");
    } else if (client->index == FORK_OWNER && world == PLAIN) {
        prepare_for_fork(client);
    } else {
        prepare(client, judge_read, "GET", "", "%s", "");
    }
}

static void on_reply(Connection *connection, unsigned status, const char *body) {
    Client *client = CONTAINER_OF(connection, Client, connection);
    log_line(LOG_DEBUG, "%s %s gives %u %.150s", connection->method, connection->target, status, body);
    run_after(&client->task, roll(1, 200) * MILLISECOND);
    if (is_refusal_for_now(status) && client->tries < MOST_TRIES) return;
    json_t *reply = json_loads(body, 0, NULL);
    CHECK(reply || status != 200, "%s gave a reply that is no JSON: %s", connection->target, body);
    client->judge(client, status, reply);
    client->judge = NULL;
    json_decref(reply);
}

/* A client whose request is slow may hang up, and send it again. */
static void act(Task *task) {
    Client *client = CONTAINER_OF(task, Client, task);
    connection_hang_up(&client->connection);
    if (!client->judge && is_finishing) return;
    if (!client->judge) prepare_anything(client);
    client->tries++;
    client->known = ledger_latest(client->world);
    if (!is_finishing && one_in(10)) run_after(task, roll(0, 50 * MILLISECOND));
    connection_send(&client->connection);
}

void clients_begin_seed(void) {
    shared = share_memory_between_lives(sizeof *shared);
    shared->last_world = one_in(3) ? OTHER_GROWER : AMBUSH;
}

void clients_begin_life(void) {
    for (int i = 0; i < CLIENT_COUNT; i++) {
        Client *client = &shared->clients[i];
        client->index = i;
        client->connection.exchange = NULL;
        client->connection.on_reply = on_reply;
        client->task = (Task){.run = act};
        run_after(&client->task, roll(0, 100) * MILLISECOND);
    }
}

void clients_finish(void) {
    is_finishing = true;
    for (const Client *client = shared->clients; client < shared->clients + CLIENT_COUNT; client++)
        RUN_UNTIL(!client->judge, "%s %s is never answered", client->connection.method, client->connection.target);
}

bool clients_have_created(WorldIndex world) {
    return shared->is_created[world];
}
