/* FX hosts: triggers become hosts, and each pool's hosts follow, spawn and end. What they do to components is written
 * to one buffer, serially and by host id, networked before local; the `fx` events are that buffer. */
#include "behaviour/agent.h"
#include "phases/phases.h"
#include "world/teams.h"

static void request_hosts(MusterWorld *world, HostRequest request) {
    const MusterFxConfig *config = &request.effect->config;
    HostPool *pool = &world->host_pools[pool_of_config(config)];
    int32_t count = min_int(config->quantity, max_int(world->scenario.max_fx_hosts - pool->live_count, 0));
    pool->facts.skipped += config->quantity - count;
    if (!table_reserve(&world->memory, &hosts_layout, &pool->hosts, (int64_t)pool->hosts.count + count)) return;
    for (int32_t i = 0; i < count; i++) hosts_add(world, &request);
}

static void answer_trigger(MusterWorld *world, const Note *note) {
    Agent owner = agent_at(world, note->row);
    Trigger trigger = note->fx.trigger;
    int32_t clip = note->fx.clip >= 0 ? note->fx.clip : owner.mind->clip;
    int32_t target = trigger == ON_ATTACK ? row_of(world, owner.mind->swing_target) : NO_ROW;
    for (int32_t i = 0; i < trigger_configs(owner.kind->config, trigger)->count; i++) {
        Effect *effect = owner.kind->effects[trigger][i];
        if (!effect_plays_with(&effect->config, clip)) continue;
        bool is_at_target = effect->config.spawn_origin == MUSTER_AT_TARGET && target != NO_ROW;
        request_hosts(world, (HostRequest){effect, note->row, is_at_target ? target : note->row, .tick = owner.tick});
    }
}

static void command(MusterWorld *world, const Host *host, uint8_t operation) {
    MusterFxEvent *event = outbox_add(&world->fx_outbox, &world->pages, MUSTER_EVENT_FX, sizeof *event);
    if (event == &world->fx_outbox.discard) return;
    *event = host_event(world, host, operation);
    effect_retain(host->effect); /* The event may outlast the host. */
}

static void refresh_hosts(MusterWorld *world, HostPool *pool) {
    pool->facts.needs_refresh = false;
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        if (pool->hosts.items[i].state == HOST_ACTIVE) command(world, &pool->hosts.items[i], MUSTER_FX_REFRESH);
    }
}

typedef struct {
    const MusterWorld *world;
    const Hosts *hosts;
} Trailing;

/* Hosts lie by id and their parents by place, so each parent is a miss in five columns. */
PREFETCHER fetch_parent(const MusterWorld *world, const Host *host) {
    const Agents *agents = &world->agents;
    if (host->state != HOST_ACTIVE || host->parent.id == MUSTER_NOBODY) return;
    int32_t row = world->row_of_slot.items[host->parent.slot];
    const float *const cells[] = {agents->x, agents->y, agents->z, agents->face_x, agents->face_y};
    for (size_t i = 0; i < MUSTER_COUNT_OF(cells); i++) __builtin_prefetch(cells[i] + row);
}

static void trail_parents(void *argument, int32_t part) {
    const Trailing *trailing = argument;
    const MusterWorld *world = trailing->world;
    const Host *hosts = trailing->hosts->items;
    for (int32_t i = part * CHUNK_ROWS, end = min_int(i + CHUNK_ROWS, trailing->hosts->count); i < end; i++) {
        if (i + 4 * LOOK_AHEAD < end) prefetch(&hosts[i + 4 * LOOK_AHEAD], sizeof(Host));
        if (i + 2 * LOOK_AHEAD < end) fetch_parent(world, &hosts[i + 2 * LOOK_AHEAD]);
        Host *host = &trailing->hosts->items[i];
        if (host->state != HOST_ACTIVE || !effect_trails(host->effect)) continue;
        float place[3], share = min_float((float)host->effect->config.interp_speed * world->tick_seconds, 1);
        host_place(world, host, place);
        for (int axis = 0; axis < 3; axis++) host->trail[axis] += (place[axis] - host->trail[axis]) * share;
    }
}

static void let_go_of_recycled(MusterWorld *world, HostPool *pool) {
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        Host *host = &pool->hosts.items[i];
        if (host->parent.id == MUSTER_NOBODY) continue;
        int32_t parent = world->row_of_slot.items[host->parent.slot];
        if (world->agents.minds[parent].life != LIFE_NONE) continue;
        if (host->effect->config.despawn_when_no_parent) {
            hosts_end_soon(pool, i, MUSTER_FX_END_NO_PARENT);
        } else {
            host->left_at = pose_of(&world->agents, parent);
            host->parent = (Handle){MUSTER_NOBODY, MUSTER_NOBODY};
            pool->attached_count--;
        }
    }
}

/* What one tick's rolls of `spawnProbability` share. */
typedef struct {
    double living;
    int64_t last_subject;
    int32_t alike_count;
} Dice;

/* A host's id counts hidden hosts too, so under fog it rolls by its owner and config, and its turn among its like. */
static uint64_t roll(const MusterWorld *world, const Host *host, Dice *dice) {
    if (!world->scenario.fog) return random_bits(world->scenario.seed, FOR_FX, host->id, 0, 0);
    int64_t subject = host->effect_hash ^ host->owner.id;
    dice->alike_count = subject == dice->last_subject ? dice->alike_count + 1 : 0;
    dice->last_subject = subject;
    return random_bits(world->scenario.seed, FOR_FX, subject, world->facts.tick, dice->alike_count);
}

static bool wins_roll(const MusterWorld *world, const Host *host, Dice *dice) {
    double living = dice->living;
    const double *curve = host->effect->config.spawn_probability;
    double probability = living <= curve[0] ? curve[1]
                         : living >= curve[2]
                             ? curve[3]
                             : curve[1] + (curve[3] - curve[1]) * (living - curve[0]) / (curve[2] - curve[0]);
    return fraction_of_bits(roll(world, host, dice)) < probability;
}

static void spawn_or_end(MusterWorld *world, HostPool *pool, int32_t index, Dice *dice) {
    Host *host = &pool->hosts.items[index];
    if (host->state == HOST_DELAYED && !host->is_ending && wins_roll(world, host, dice)) {
        double life_span = host->effect->config.life_span;
        host->state = HOST_ACTIVE;
        if (effect_trails(host->effect)) host_place(world, host, host->trail);
        command(world, host, MUSTER_FX_SPAWN);
        pool->hosts.due[index] = life_span < 0 ? NEVER : world->facts.tick + world_ticks(world, life_span);
        if (life_span != 0) return;
    }
    if (host->state == HOST_ACTIVE) command(world, host, MUSTER_FX_DESTROY);
    hosts_remove(world, pool, index);
}

static void run_due_hosts(MusterWorld *world, HostPool *pool) {
    Dice dice = {.living = living_count(world)};
    int32_t due[CHUNK_ROWS];
    for (int32_t first = 0; first < pool->hosts.count; first += CHUNK_ROWS) {
        Range part = {first, min_int(first + CHUNK_ROWS, pool->hosts.count)};
        int32_t count = world->kernels->list_due(pool->hosts.due, part, world->facts.tick, due);
        for (int32_t i = 0; i < count; i++) spawn_or_end(world, pool, due[i], &dice);
    }
}

static void free_expired_slots(HostPool *pool, int32_t tick) {
    int32_t expired = 0;
    while (expired < pool->idle.count && pool->idle.items[expired].expiry_tick <= tick) expired++;
    if (expired == 0) return;
    pool->idle.count -= expired;
    memmove(pool->idle.items, pool->idle.items + expired, (size_t)pool->idle.count * sizeof *pool->idle.items);
}

void phase_fx(MusterWorld *world) {
    const Notes *triggers = gather_notes(world, NOTE_TRIGGER);
    for (int32_t i = 0; i < triggers->count; i++) answer_trigger(world, &triggers->items[i]);
    bool is_anyone_recycled = has_notes(world, NOTE_RECYCLED);
    for (HostPool *pool = world->host_pools; pool < world->host_pools + POOL_COUNT; pool++) {
        int32_t parts = (pool->hosts.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
        if (pool->trailing_count > 0) run_in_parallel(world, parts, trail_parents, &(Trailing){world, &pool->hosts});
        if (pool->attached_count > 0 && is_anyone_recycled) let_go_of_recycled(world, pool);
        if (pool->facts.needs_refresh) refresh_hosts(world, pool);
        run_due_hosts(world, pool);
        hosts_compact(pool);
        free_expired_slots(pool, world->facts.tick);
    }
}
