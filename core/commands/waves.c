/* A wave is a spawn that comes in a later tick, or comes repeatedly. A wave that would pass the world's limit spawns as
 * many agents as fit. */
#include "commands/commands.h"
#include "world/pool.h"

int32_t room_for_agents(const MusterWorld *world) {
    return max_int(
        0, min_int(world->scenario.max_agents - pool_agent_count(world), INT32_MAX - world->scalars.next_agent_id));
}

bool wave_advance(MusterSpawn *wave) {
    if (wave->every_ticks == MUSTER_UNSET || wave->times == 1 || wave->at_tick > MUSTER_LAST_TICK - wave->every_ticks)
        return false;
    wave->at_tick += wave->every_ticks;
    if (wave->growth != MUSTER_UNSET) wave->count = min_int(wave->count, MUSTER_HIGHEST_LIMIT) + wave->growth;
    if (wave->times != MUSTER_UNSET) wave->times--;
    return true;
}

bool waves_add(MusterWorld *world, const MusterSpawn *wave, MusterError *error) {
    MusterSpawnList *waves = &world->schedule.waves;
    if (waves->count == MUSTER_MAX_WAVES) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "",
                           "a world has at most %d waves to come; join some with everyTicks", MUSTER_MAX_WAVES);
    }
    if (!muster_list_extend(waves_field, waves, 1)) return muster_fail_memory(error);
    return muster_value_copy(&muster_spawn_schema, &waves->items[waves->count - 1], wave) || muster_fail_memory(error);
}

bool waves_reserve(MusterWorld *world) {
    int64_t agents = 0, room = room_for_agents(world);
    for (int32_t i = 0; i < world->schedule.waves.count; i++) {
        const MusterSpawn *wave = &world->schedule.waves.items[i];
        if (wave->at_tick > world->scalars.tick + 1) continue;
        agents += wave->count;
        if (!group_reserve(world, &wave->order, wave->count < room ? wave->count : room)) return false;
    }
    return agents == 0 || spawns_reserve(world, agents < room ? agents : room);
}

void announce_group(MusterWorld *world, const MusterSpawn *spawn, MusterResult result) {
    MusterGroup *group = result.count > 0 ? ARRAY_ADD(&world->memory, &world->groups) : NULL;
    if (group) *group = (MusterGroup){.first_id = (int32_t)result.first_id, .count = result.count};
    if (group && spawn->receiver) memcpy(group->receiver, spawn->receiver, strlen(spawn->receiver));
}

/* Spawns a wave that is due, and returns whether it comes again. */
static bool spawn_wave(MusterWorld *world, MusterSpawn *wave) {
    int32_t count = min_int(wave->count, room_for_agents(world));
    world->scalars.skipped_agents += wave->count - count;
    announce_group(world, wave, spawn_group(world, wave, count, world->scalars.tick));
    return wave_advance(wave);
}

void waves_spawn(MusterWorld *world) {
    int32_t kept = 0;
    world->groups.count = 0;
    for (int32_t i = 0; i < world->schedule.waves.count; i++) {
        MusterSpawn *wave = &world->schedule.waves.items[i];
        if (wave->at_tick <= world->scalars.tick && !should_abort(world) && !spawn_wave(world, wave)) {
            muster_value_free(&muster_spawn_schema, wave);
        } else if (kept++ != i) {
            world->schedule.waves.items[kept - 1] = *wave;
        }
    }
    world->schedule.waves.count = kept;
}
