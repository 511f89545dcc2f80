/* Remembers all that clients were told, and fails as soon as the server says something else. */
#include "simulator.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_TICKS = 1 << 16, QUIET_TICK = 1 };

typedef struct {
    uint64_t digest; /* Of the tick's events, or 0 when nobody has read the tick. */
    bool is_audited;
} SeenTick;

typedef struct {
    int32_t reset_count;
    Moment latest;
    int32_t last_ticks[MOST_EPOCHS + 1];
    SeenTick ticks[MOST_EPOCHS + 1][MOST_TICKS];
} SeenWorld;

typedef struct {
    WorldIndex world;
    bool is_acknowledged, is_found;
} SentOrder;

static struct {
    SeenWorld worlds[WORLD_COUNT];
    SentOrder orders[MOST_ORDERS];
    int32_t order_count;
    uint64_t digest;
} * ledger;

const char *const world_ids[WORLD_COUNT] = {"plain", "seated", "ambush", "grower", "other-grower"};

void ledger_begin_seed(void) {
    ledger = share_memory_between_lives(sizeof *ledger);
}

Moment ledger_latest(WorldIndex world) {
    return ledger->worlds[world].latest;
}

void ledger_see_moment(WorldIndex world, Moment at) {
    SeenWorld *seen = &ledger->worlds[world];
    CHECK(at.epoch <= 1 + seen->reset_count, "%s is in epoch %d after %d resets, so it has diverged", world_ids[world],
          at.epoch, seen->reset_count);
    if (moment_compare(at, seen->latest) > 0) seen->latest = at;
    ledger->digest = XXH3_64bits_withSeed(&at, sizeof at, ledger->digest);
}

bool ledger_allow_reset(WorldIndex world) {
    if (1 + ledger->worlds[world].reset_count == MOST_EPOCHS) return false;
    ledger->worlds[world].reset_count++;
    return true;
}

void ledger_see_tick(WorldIndex world, Moment at, const char *text) {
    ledger_see_moment(world, at);
    CHECK(at.tick < MOST_TICKS, "the ledger is too small for tick %d", at.tick);
    SeenWorld *seen = &ledger->worlds[world];
    SeenTick *tick = &seen->ticks[at.epoch][at.tick];
    uint64_t digest = text ? XXH3_64bits(text, strlen(text)) : QUIET_TICK;
    CHECK(tick->digest == 0 || tick->digest == digest, "tick %d of epoch %d of %s has changed, to %.400s", at.tick,
          at.epoch, world_ids[world], text ? text : "no events");
    *tick = (SeenTick){digest, .is_audited = true};
    if (at.tick > seen->last_ticks[at.epoch]) seen->last_ticks[at.epoch] = at.tick;
}

int32_t ledger_add_order(WorldIndex world) {
    CHECK(ledger->order_count < MOST_ORDERS, "the ledger is too small for another order");
    ledger->orders[ledger->order_count].world = world;
    return ledger->order_count++;
}

void ledger_acknowledge_order(int32_t number) {
    ledger->orders[number].is_acknowledged = true;
}

void ledger_find_order(WorldIndex world, int32_t number) {
    CHECK(number < ledger->order_count && ledger->orders[number].world == world, "nobody gave %s order %d",
          world_ids[world], number);
    CHECK(!ledger->orders[number].is_found, "%s has carried out order %d twice", world_ids[world], number);
    ledger->orders[number].is_found = true;
}

void ledger_begin_audit(WorldIndex world) {
    SeenWorld *seen = &ledger->worlds[world];
    for (int32_t epoch = 1; epoch <= seen->latest.epoch; epoch++) {
        for (int32_t tick = 1; tick <= seen->last_ticks[epoch]; tick++) seen->ticks[epoch][tick].is_audited = false;
    }
}

void ledger_end_audit(WorldIndex world) {
    const SeenWorld *seen = &ledger->worlds[world];
    for (int32_t epoch = 1; epoch <= seen->latest.epoch; epoch++) {
        for (int32_t tick = 1; tick <= seen->last_ticks[epoch]; tick++) {
            CHECK(seen->ticks[epoch][tick].digest <= QUIET_TICK || seen->ticks[epoch][tick].is_audited,
                  "%s has lost tick %d of epoch %d", world_ids[world], tick, epoch);
        }
    }
    for (int32_t i = 0; i < ledger->order_count; i++) {
        const SentOrder *order = &ledger->orders[i];
        CHECK(order->world != world || !order->is_acknowledged || order->is_found, "%s has lost order %d",
              world_ids[world], i);
    }
}

uint64_t ledger_digest(void) {
    return ledger->digest;
}
