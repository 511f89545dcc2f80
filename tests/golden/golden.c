/* Plays one battle that uses every feature, on each instruction set of this build, and prints digests of its state, its
 * events and its snapshots. It needs the core alone, so that it runs under any compiler and on any architecture. */
#include "muster/lockstep.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ARCHETYPES = 5, TICKS = 140, REPORT_EVERY_TICKS = 35 };

typedef struct {
    MusterScenario scenario;
    MusterArchetype archetypes[ARCHETYPES];
    MusterSpawn spawns[2 * ARCHETYPES];
    MusterShape shapes[4];
    MusterFxConfig fx;
} Script;

static void write_archetypes(Script *script) {
    static char names[ARCHETYPES][8] = {"soldier", "archer", "giant", "bomber", "mage"};
    MusterArchetype *all = script->archetypes;
    for (int i = 0; i < ARCHETYPES; i++) {
        muster_value_init(&muster_archetype_schema, &all[i]);
        all[i].name = names[i];
        all[i].trace.sort_mode = i % 4;
        all[i].damage.crit_probability = 0.2;
        all[i].damage.amount = 17.3;
        all[i].hit.fx = (MusterFxList){&script->fx, 1, true};
    }
    all[0].reinforce.enable = all[0].patrol.enable = all[3].sleep.enable = true;
    all[1].attack.mode = all[4].attack.mode = MUSTER_MODE_PROJECTILE;
    all[1].attack.range = all[4].attack.range = 9;
    all[1].projectile.motion = MUSTER_BALLISTIC;
    all[1].trace.angle = 130;
    all[2].collider = (MusterColliderConfig){3, 50};
    all[2].move.turn_speed = 70;
    all[2].damage.radius = all[3].damage.radius = 4;
    all[2].damage.falloff = all[3].damage.friendly_fire = true;
    all[2].debuffs.launch = (MusterLaunchConfig){true, 15, 6};
    all[3].attack.mode = MUSTER_MODE_SUICIDE;
    all[4].projectile.pierce = 3;
    all[4].trace.line_of_sight = all[4].debuffs.slow.enable = all[4].debuffs.damage_over_time.enable = true;
}

static void write_spawns(Script *script) {
    static const int32_t counts[ARCHETYPES] = {811, 203, 3, 37, 61};
    for (int i = 0; i < 2 * ARCHETYPES; i++) {
        MusterSpawn *spawn = &script->spawns[i];
        muster_value_init(&muster_spawn_schema, spawn);
        spawn->archetype = script->archetypes[i / 2].name;
        spawn->team = i % 2;
        spawn->count = counts[i / 2];
        spawn->facing = 37.7 * i;
        spawn->formation = i % 3;
        if (i / 2 == 3) spawn->every_ticks = 45;
        if (spawn->formation == MUSTER_SCATTER) continue;
        spawn->at[0] = spawn->team ? 85 : 35;
        spawn->at[1] = 40;
        spawn->order.type = MUSTER_ORDER_ATTACK_MOVE;
        spawn->order.to[0] = 120 - spawn->at[0];
        spawn->order.to[1] = 45;
        spawn->order.keep_formation = i < 2;
    }
}

static void write_script(Script *script) {
    const double none = __builtin_nan("");
    muster_value_init(&muster_fx_config_schema, &script->fx);
    script->fx.attached = true;
    script->fx.sub_type_index = 1;
    script->fx.interp_mode = MUSTER_INTERP_CPU;
    script->fx.transform.translation[0] = script->fx.spawn_probability[3] = script->fx.life_span = 0.3;
    script->shapes[0] = (MusterShape){{58, 0, 62, 30}, {none, none, none}, NULL};
    script->shapes[1] = (MusterShape){{58, 50, 62, 80}, {none, none, none}, NULL};
    script->shapes[2] = (MusterShape){{none, none, none, none}, {50, 44, 2.7}, NULL};
    script->shapes[3] = (MusterShape){{none, none, none, none}, {67, 36, 3.1}, NULL};
    write_archetypes(script);
    write_spawns(script);

    MusterScenario *scenario = &script->scenario;
    muster_value_init(&muster_scenario_schema, scenario);
    scenario->rules = 1;
    scenario->size[0] = 120;
    scenario->size[1] = 80;
    scenario->kill_z = -5;
    scenario->obstacles = (MusterShapeList){script->shapes, 3, true};
    scenario->pits = (MusterShapeList){script->shapes + 3, 1, true};
    scenario->archetypes = (MusterArchetypeList){script->archetypes, ARCHETYPES, true};
    scenario->spawns = (MusterSpawnList){script->spawns, 2 * ARCHETYPES, true};
}

static void digest(uint64_t *sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) *sum = (*sum ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
}

static void digest_event(uint64_t *sum, MusterEventType type, const MusterEvent *event) {
    digest(sum, event, sizeof *event);
    if (type == MUSTER_EVENT_HIT) {
        const MusterHit *hit = &((const MusterHitEvent *)event)->hit;
        digest(sum, &hit->damage_dealt, sizeof hit->damage_dealt);
        digest(sum, hit->direction, sizeof hit->direction);
        digest(sum, hit->location, sizeof hit->location);
    } else if (type == MUSTER_EVENT_FX) {
        MusterFxTransforms transforms = muster_fx_transforms(&((const MusterFxEvent *)event)->host);
        digest(sum, &transforms, sizeof transforms);
    }
}

static void require(bool has_worked, const MusterError *error) {
    if (has_worked) return;
    fprintf(stderr, "golden: %s %s\n", error->field, error->message);
    exit(1);
}

/* Prints a line, and goes on in a world loaded from the snapshot. */
static MusterWorld *report(MusterWorld *world, const MusterRuntime *runtime, uint64_t events) {
    MusterSnapshot snapshot;
    MusterError error;
    uint64_t bytes = 0;
    require(muster_world_save(world, MUSTER_SNAPSHOT_LOCKSTEP, &snapshot, &error), &error);
    digest(&bytes, snapshot.bytes, snapshot.size);
    printf("%s tick %d alive %d state %016" PRIx64 " events %016" PRIx64 " snapshot %016" PRIx64 "\n",
           muster_simd_name(runtime->simd), muster_world_tick(world), muster_world_summary(world).living_count,
           muster_world_hash(world), events, bytes);
    muster_world_destroy(world);
    world = muster_world_load(snapshot.bytes, snapshot.size, runtime, &error);
    require(world, &error);
    free(snapshot.bytes);
    return world;
}

static void play(const Script *script, MusterSimd simd) {
    MusterRuntime runtime = {.simd = simd};
    MusterError error;
    MusterWorld *world = muster_world_create(&script->scenario, &runtime, &error);
    require(world, &error);
    uint64_t sum = 0;
    for (int32_t tick = 1; tick <= TICKS; tick++) {
        const MusterEvents *events = muster_world_step(world, &error);
        require(events, &error);
        for (int32_t i = 0; i < events->span_count; i++) {
            const MusterEventSpan *span = &events->spans[i];
            for (int32_t j = 0; j < span->count; j++) digest_event(&sum, span->type, muster_span_event(span, j));
        }
        if (tick % REPORT_EVERY_TICKS == 0) world = report(world, &runtime, sum);
    }
    muster_world_destroy(world);
}

int main(void) {
    Script script;
    write_script(&script);
    for (MusterSimd simd = MUSTER_SIMD_SCALAR; simd < MUSTER_SIMD_COUNT; simd++) {
        if (muster_simd_is_available(simd)) play(&script, simd);
    }
    return 0;
}
