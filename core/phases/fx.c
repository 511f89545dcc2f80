/* The FX phase. The tick's cues become hosts, and then each pool's hosts follow their parents, spawn and end. It raises
 * the `fx` events on one thread, networked hosts before local ones, so that a renderer can use them as an ordered
 * command buffer. */
#include "fx/cues.h"
#include "phases/phases.h"
#include "support/random.h"
#include "world/teams.h"

static void raise_fx_event(MusterWorld *world, const FxHost *host, uint8_t operation) {
    MusterFxEvent *event = outbox_add(&world->fx_outbox, &world->pages, MUSTER_EVENT_FX, sizeof *event);
    if (event == &world->fx_outbox.discard) return;
    *event = host_event(world, host, operation);
    fx_template_retain(host->fx_template); /* The event needs its own reference, because it may outlast the host. */
}

static void refresh_hosts(MusterWorld *world, FxHostPool *pool) {
    pool->counters.needs_refresh = false;
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        if (pool->hosts.items[i].state == HOST_ACTIVE) raise_fx_event(world, &pool->hosts.items[i], MUSTER_FX_REFRESH);
    }
}

typedef struct {
    const MusterWorld *world;
    const FxHosts *hosts;
} TrailPass;

/* Hosts are sorted by id and agents by position, so reading a parent would miss the cache in five columns. */
PREFETCHER fetch_parent(const MusterWorld *world, const FxHost *host) {
    const Agents *agents = &world->agents;
    if (host->state != HOST_ACTIVE || host->parent.id == MUSTER_NOBODY) return;
    int32_t row = world->row_of_slot.items[host->parent.slot];
    const float *const cells[] = {agents->x, agents->y, agents->z, agents->face_x, agents->face_y};
    for (size_t i = 0; i < MUSTER_COUNT_OF(cells); i++) __builtin_prefetch(cells[i] + row);
}

/* Moves each host with CPU interpolation part of the way towards its place on its parent. */
static void trail_parents(void *argument, int32_t part) {
    const TrailPass *trailing = argument;
    const MusterWorld *world = trailing->world;
    const FxHost *hosts = trailing->hosts->items;
    for (int32_t i = part * CHUNK_ROWS, end = min_int(i + CHUNK_ROWS, trailing->hosts->count); i < end; i++) {
        if (i + 4 * LOOK_AHEAD < end) prefetch(&hosts[i + 4 * LOOK_AHEAD], sizeof(FxHost));
        if (i + 2 * LOOK_AHEAD < end) fetch_parent(world, &hosts[i + 2 * LOOK_AHEAD]);
        FxHost *host = &trailing->hosts->items[i];
        if (host->state != HOST_ACTIVE || !fx_template_trails(host->fx_template)) continue;
        float place[3], share = min_float((float)host->fx_template->config.interp_speed * world->tick_seconds, 1);
        host_place(world, host, place);
        for (int axis = 0; axis < 3; axis++) host->trail[axis] += (place[axis] - host->trail[axis]) * share;
    }
}

/* Ends or detaches each host whose parent was recycled in this tick. */
static void detach_from_recycled(MusterWorld *world, FxHostPool *pool) {
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        FxHost *host = &pool->hosts.items[i];
        if (host->parent.id == MUSTER_NOBODY) continue;
        int32_t parent = world->row_of_slot.items[host->parent.slot];
        if (world->agents.ai_states[parent].life != LIFE_NONE) continue;
        if (host->fx_template->config.despawn_when_no_parent) {
            hosts_end_soon(pool, i, MUSTER_FX_END_NO_PARENT);
        } else {
            host->left_at = pose_of(&world->agents, parent);
            host->parent = (AgentHandle){MUSTER_NOBODY, MUSTER_NOBODY};
            pool->attached_count--;
        }
    }
}

/* One tick's rolls against `spawnProbability` share this state. */
typedef struct {
    double living; /* The probability depends on this count of living agents. */
    int64_t last_subject;
    int32_t alike_count; /* This many rolls just before had the same owner and config. */
} SpawnRolls;

/* A roll normally depends on the host's id. Ids also count hidden hosts, so under fog that would reveal them. There the
 * roll depends on the owner, the config, and the host's place among those that share both. */
static uint64_t roll(const MusterWorld *world, const FxHost *host, SpawnRolls *rolls) {
    if (!world->scenario.fog) return random_bits(world->scenario.seed, RANDOM_FX, host->id, 0, 0);
    int64_t subject = host->fx_template_hash ^ host->owner.id;
    rolls->alike_count = subject == rolls->last_subject ? rolls->alike_count + 1 : 0;
    rolls->last_subject = subject;
    return random_bits(world->scenario.seed, RANDOM_FX, subject, world->scalars.tick, rolls->alike_count);
}

static bool wins_roll(const MusterWorld *world, const FxHost *host, SpawnRolls *rolls) {
    double living = rolls->living;
    const double *curve = host->fx_template->config.spawn_probability;
    double probability = living <= curve[0] ? curve[1]
                         : living >= curve[2]
                             ? curve[3]
                             : curve[1] + (curve[3] - curve[1]) * (living - curve[0]) / (curve[2] - curve[0]);
    return fraction_of_bits(roll(world, host, rolls)) < probability;
}

/* Handles a host whose timer is due. A delayed host spawns if it wins its roll, and any other is removed. */
static void spawn_or_end(MusterWorld *world, FxHostPool *pool, int32_t index, SpawnRolls *rolls) {
    FxHost *host = &pool->hosts.items[index];
    if (host->state == HOST_DELAYED && !host->is_ending && wins_roll(world, host, rolls)) {
        double life_span = host->fx_template->config.life_span;
        host->state = HOST_ACTIVE;
        host->spawn_tick = world->scalars.tick;
        if (fx_template_trails(host->fx_template)) host_place(world, host, host->trail);
        raise_fx_event(world, host, MUSTER_FX_SPAWN);
        pool->hosts.due[index] = life_span < 0 ? NEVER_TICK : world->scalars.tick + world_ticks(world, life_span);
        if (life_span != 0) return;
    }
    if (host->state == HOST_ACTIVE) raise_fx_event(world, host, MUSTER_FX_DESTROY);
    hosts_remove(world, pool, index);
}

static void run_due_hosts(MusterWorld *world, FxHostPool *pool) {
    SpawnRolls rolls = {.living = muster_world_living_count(world)};
    int32_t due[CHUNK_ROWS];
    for (int32_t first = 0; first < pool->hosts.count; first += CHUNK_ROWS) {
        IndexRange part = {first, min_int(first + CHUNK_ROWS, pool->hosts.count)};
        int32_t count = world->kernels->list_due(pool->hosts.due, part, world->scalars.tick, due);
        for (int32_t i = 0; i < count; i++) {
            if (i + LOOK_AHEAD < count) prefetch(&pool->hosts.items[due[i + LOOK_AHEAD]], sizeof(FxHost));
            if (i + HALF_WAY < count) fetch_parent(world, &pool->hosts.items[due[i + HALF_WAY]]);
            spawn_or_end(world, pool, due[i], &rolls);
        }
    }
}

static void free_expired_slots(FxHostPool *pool, int32_t tick) {
    int32_t expired = 0;
    while (expired < pool->idle.count && pool->idle.items[expired].expiry_tick <= tick) expired++;
    if (expired == 0) return;
    pool->idle.count -= expired;
    memmove(pool->idle.items, pool->idle.items + expired, (size_t)pool->idle.count * sizeof *pool->idle.items);
}

void phase_fx(MusterWorld *world) {
    start_cued_fx(world);
    bool is_anyone_recycled = has_deferred(world, DEFERRED_RECYCLE);
    for (FxHostPool *pool = world->host_pools; pool < world->host_pools + FX_POOL_COUNT; pool++) {
        if (pool->hosts.count + pool->idle.count == 0 && !pool->counters.needs_refresh) continue;
        int32_t parts = (pool->hosts.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
        if (pool->trailing_count > 0) run_in_parallel(world, parts, trail_parents, &(TrailPass){world, &pool->hosts});
        if (pool->attached_count > 0 && is_anyone_recycled) detach_from_recycled(world, pool);
        if (pool->counters.needs_refresh) refresh_hosts(world, pool);
        run_due_hosts(world, pool);
        hosts_compact(pool);
        free_expired_slots(pool, world->scalars.tick);
    }
}
