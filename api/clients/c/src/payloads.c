/* Each type of event has a table that says where in its JSON each member of its payload is. */
#include "payloads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { BOOLEAN, INT32, INT64, FLOAT, DOUBLE, TEXT, FLOATS, NAME } FieldKind;

/* A table ends with a row that has no path. */
typedef struct {
    const char *path;
    size_t offset, size;
    FieldKind kind;
    const char *const *names; /* Those of an enum's values, and then NULL. */
} Field;

#define PLACE(Type, member, key) (key), offsetof(Type, member), sizeof((Type *)0)->member
#define KIND_OF(value)                                                                                                 \
    _Generic((value), bool: BOOLEAN, int32_t: INT32, int64_t: INT64, float: FLOAT, double: DOUBLE, const char *: TEXT, float *: FLOATS)
#define FIELD(Type, member, key) PLACE(Type, member, key), .kind = KIND_OF(((Type *)0)->member)
#define NAMED(Type, member, key) PLACE(Type, member, key), .kind = NAME
#define NAMES(...)                                                                                                     \
    .names = (const char *const[]) {                                                                                   \
        __VA_ARGS__, NULL                                                                                              \
    }

struct EventType {
    const char *name;
    enum { OF_AGENT, OF_OWNER, OF_WORLD, OF_STREAM } scope;
    const Field *fields;
    /* Returns whether the receiver has the callback, and calls it unless `data` is NULL. */
    bool (*call)(const MusterReceiver *receiver, void *user, const void *data);
};

/* Each callback must be called through its own type. */
#define CALLER(name, Data)                                                                                             \
    _Static_assert(sizeof(Data) <= sizeof((Payload *)0)->data, "a payload has room for it");                           \
    static bool call_##name(const MusterReceiver *receiver, void *user, const void *data) {                            \
        if (data && receiver->on_##name) receiver->on_##name(user, data);                                              \
        return receiver->on_##name;                                                                                    \
    }

static const char *const animations[] = {"IDLE",      "MOVE",      "SLEEPING", "BEING_HIT", "FALLING",
                                         "ATTACKING", "APPEARING", "MONTAGE",  "DYING",     NULL};

static const Field self_fields[] = {
    {FIELD(MusterSelf, tick, "tick")},
    {FIELD(MusterSelf, unique_id, "uniqueId")},
    {FIELD(MusterSelf, team, "selfEntity.team")},
    {FIELD(MusterSelf, archetype, "selfEntity.archetype")},
    {FIELD(MusterSelf, position, "selfEntity.position")},
    {0},
};
static const Field damage_fields[] = {
    {FIELD(MusterDamage, damaged_id, "damagedId")},
    {FIELD(MusterDamage, instigator_id, "instigatorId")},
    {FIELD(MusterDamage, causer_id, "causerId")},
    {NAMED(MusterDamage, causer_kind, "causerKind"), NAMES("AGENT", "PROJECTILE", "DEBUFF", "EFFECT")},
    {FIELD(MusterDamage, is_critical, "isCritical")},
    {FIELD(MusterDamage, is_kill, "isKill")},
    {FIELD(MusterDamage, damage_dealt, "dmgDealt")},
    {FIELD(MusterDamage, shield_dealt, "shieldDealt")},
    {FIELD(MusterDamage, health, "health")},
    {FIELD(MusterDamage, direction, "hitDirection")},
    {FIELD(MusterDamage, location, "hitLocation")},
    {FIELD(MusterDamage, launch_speed, "debuffInfo.launch.speed")},
    {FIELD(MusterDamage, launch_up_speed, "debuffInfo.launch.upSpeed")},
    {FIELD(MusterDamage, slow_strength, "debuffInfo.slow.strength")},
    {FIELD(MusterDamage, slow_duration, "debuffInfo.slow.duration")},
    {FIELD(MusterDamage, over_time_total, "debuffInfo.damageOverTime.total")},
    {FIELD(MusterDamage, over_time_interval, "debuffInfo.damageOverTime.interval")},
    {FIELD(MusterDamage, over_time_segments, "debuffInfo.damageOverTime.segments")},
    {0},
};
static const Field config_fields[] = {
    {FIELD(MusterSceneConfig, sub_type_index, "subTypeIndex")},
    {FIELD(MusterSceneConfig, style_type_index, "styleTypeIndex")},
    {FIELD(MusterSceneConfig, niagara_asset, "niagaraAsset")},
    {FIELD(MusterSceneConfig, cascade_asset, "cascadeAsset")},
    {FIELD(MusterSceneConfig, life_span, "lifeSpan")},
    {FIELD(MusterSceneConfig, translation, "transform.translation")},
    {FIELD(MusterSceneConfig, rotation, "transform.rotation")},
    {FIELD(MusterSceneConfig, scale, "transform.scale")},
    {0},
};

static const Field pool_fields[] = {{NAMED(MusterPoolData, state, "state"), NAMES("POOL_SPAWN", "POOL_RECYCLE")}, {0}};
static const Field sleep_fields[] = {{NAMED(MusterSleepData, state, "state"), NAMES("ENTER", "EXIT")}, {0}};
static const Field patrol_fields[] = {
    {NAMED(MusterPatrolData, state, "state"), NAMES("ENTER", "PATROLLING", "WAITING", "EXIT")}, {0}};
static const Field move_fields[] = {{NAMED(MusterMoveData, state, "state"), NAMES("MOVING", "ARRIVED", "RETURNING")},
                                    {FIELD(MusterMoveData, is_blocked, "blocked")},
                                    {0}};
static const Field trace_fields[] = {{NAMED(MusterTraceData, state, "state"), NAMES("BEGIN", "FOUND", "LOST")},
                                     {FIELD(MusterTraceData, trace_result_id, "traceResultId")},
                                     {0}};
static const Field chase_fields[] = {
    {NAMED(MusterChaseData, state, "state"), NAMES("ENTER", "CHASING", "REACHED", "EXIT")},
    {FIELD(MusterChaseData, target_id, "targetId")},
    {0}};
static const Field reinforce_fields[] = {{NAMED(MusterReinforceData, state, "state"), NAMES("ENTER", "EXIT")},
                                         {FIELD(MusterReinforceData, ally_id, "allyId")},
                                         {0}};
static const Field attack_fields[] = {
    {NAMED(MusterAttackData, state, "state"),
     NAMES("AIMING", "BEGIN", "HIT", "COOLING", "COMPLETE", "INVALID_TARGET", "OUT_OF_RANGE")},
    {FIELD(MusterAttackData, target_id, "attackTargetId")},
    {FIELD(MusterAttackData, projectile_id, "projectileId")},
    {0},
};
static const Field statistics_change_fields[] = {
    {FIELD(MusterStatisticsData, total_damage, "statistics.totalDamage")},
    {FIELD(MusterStatisticsData, total_damage_taken, "statistics.totalDamageTaken")},
    {FIELD(MusterStatisticsData, total_score, "statistics.totalScore")},
    {FIELD(MusterStatisticsData, total_time, "statistics.totalTime")},
    {FIELD(MusterStatisticsData, total_kills, "statistics.totalKills")},
    {0},
};
static const Field death_fields[] = {
    {NAMED(MusterDeathData, state, "state"), NAMES("OUT_OF_HEALTH", "OUT_OF_LIFE_SPAN", "SUICIDE_ATTACK", "KILL_Z")},
    {FIELD(MusterDeathData, instigator_id, "instigatorId")},
    {0}};
static const Field anim_state_change_fields[] = {
    {NAMED(MusterAnimStateChangeData, previous_state, "previousState"), .names = animations},
    {NAMED(MusterAnimStateChangeData, new_state, "newState"), .names = animations},
    {FIELD(MusterAnimStateChangeData, clip, "animData.index")},
    {FIELD(MusterAnimStateChangeData, start_frame, "animData.startFrame")},
    {FIELD(MusterAnimStateChangeData, end_frame, "animData.endFrame")},
    {FIELD(MusterAnimStateChangeData, length, "animData.length")},
    {FIELD(MusterAnimStateChangeData, play_rate, "currentAnimInfo.playRate")},
    {FIELD(MusterAnimStateChangeData, is_looping, "currentAnimInfo.looping")},
    {0},
};
static const Field heal_fields[] = {
    {FIELD(MusterHealData, instigator_id, "instigatorId")},
    {FIELD(MusterHealData, amount, "amount")},
    {FIELD(MusterHealData, health, "health")},
    {0},
};
static const Field status_fields[] = {
    {NAMED(MusterStatusData, state, "state"), NAMES("ENTER", "EXIT")},
    {FIELD(MusterStatusData, instigator_id, "instigatorId")},
    {FIELD(MusterStatusData, name, "name")},
    {0},
};
static const Field transform_fields[] = {
    {FIELD(MusterTransformData, instigator_id, "instigatorId")},
    {FIELD(MusterTransformData, previous_team, "previousTeam")},
    {FIELD(MusterTransformData, previous_archetype, "previousArchetype")},
    {0},
};
static const Field ability_fields[] = {
    {NAMED(MusterAbilityData, state, "state"), NAMES("BEGIN", "CAST", "CANCELLED")},
    {FIELD(MusterAbilityData, target_id, "targetId")},
    {FIELD(MusterAbilityData, name, "name")},
    {FIELD(MusterAbilityData, to, "to")},
    {0},
};
static const Field fx_fields[] = {
    {FIELD(MusterFxData, tick, "tick")},
    {NAMED(MusterFxData, operation, "operation"), NAMES("SPAWN", "DESTROY", "REFRESH")},
    {FIELD(MusterFxData, host_id, "hostId")},
    {FIELD(MusterFxData, owner_id, "ownerUniqueId")},
    {FIELD(MusterFxData, attach_to_id, "attachToId")},
    {FIELD(MusterFxData, sub_type_index, "subTypeIndex")},
    {FIELD(MusterFxData, style_type_index, "styleTypeIndex")},
    {FIELD(MusterFxData, niagara_asset, "niagaraAsset")},
    {FIELD(MusterFxData, cascade_asset, "cascadeAsset")},
    {FIELD(MusterFxData, translation, "spawnTransform.translation")},
    {FIELD(MusterFxData, rotation, "spawnTransform.rotation")},
    {FIELD(MusterFxData, scale, "spawnTransform.scale")},
    {0},
};
static const Field terrain_fields[] = {
    {FIELD(MusterTerrainData, tick, "tick")},
    {FIELD(MusterTerrainData, revision, "revision")},
    {FIELD(MusterTerrainData, area, "area")},
    {0},
};
static const Field trigger_fields[] = {
    {FIELD(MusterTriggerData, tick, "tick")}, {FIELD(MusterTriggerData, name, "name")}, {0}};
static const Field counter_fields[] = {
    {FIELD(MusterCounterData, tick, "tick")},
    {FIELD(MusterCounterData, team, "team")},
    {FIELD(MusterCounterData, name, "name")},
    {FIELD(MusterCounterData, value, "value")},
    {0},
};
static const Field outcome_fields[] = {
    {FIELD(MusterOutcomeData, tick, "tick")},
    {FIELD(MusterOutcomeData, winner, "winner")},
    {FIELD(MusterOutcomeData, reason, "reason")},
    {0},
};
static const Field resync_fields[] = {
    {FIELD(MusterResyncData, tick, "tick")}, {FIELD(MusterResyncData, epoch, "epoch")}, {0}};

CALLER(pool, MusterPoolData)
CALLER(appear, MusterAppearData)
CALLER(sleep, MusterSleepData)
CALLER(patrol, MusterPatrolData)
CALLER(move, MusterMoveData)
CALLER(trace, MusterTraceData)
CALLER(chase, MusterChaseData)
CALLER(reinforce, MusterReinforceData)
CALLER(attack, MusterAttackData)
CALLER(hit, MusterHitData)
CALLER(statistics_change, MusterStatisticsData)
CALLER(death, MusterDeathData)
CALLER(anim_state_change, MusterAnimStateChangeData)
CALLER(heal, MusterHealData)
CALLER(status, MusterStatusData)
CALLER(transform, MusterTransformData)
CALLER(ability, MusterAbilityData)
CALLER(fx, MusterFxData)
CALLER(terrain, MusterTerrainData)
CALLER(trigger, MusterTriggerData)
CALLER(counter, MusterCounterData)
CALLER(outcome, MusterOutcomeData)
CALLER(resync, MusterResyncData)

static const EventType types[] = {
    {"pool", OF_AGENT, pool_fields, call_pool},
    {"appear", OF_AGENT, NULL, call_appear},
    {"sleep", OF_AGENT, sleep_fields, call_sleep},
    {"patrol", OF_AGENT, patrol_fields, call_patrol},
    {"move", OF_AGENT, move_fields, call_move},
    {"trace", OF_AGENT, trace_fields, call_trace},
    {"chase", OF_AGENT, chase_fields, call_chase},
    {"reinforce", OF_AGENT, reinforce_fields, call_reinforce},
    {"attack", OF_AGENT, attack_fields, call_attack},
    {"hit", OF_AGENT, NULL, call_hit},
    {"statisticsChange", OF_AGENT, statistics_change_fields, call_statistics_change},
    {"death", OF_AGENT, death_fields, call_death},
    {"animStateChange", OF_AGENT, anim_state_change_fields, call_anim_state_change},
    {"heal", OF_AGENT, heal_fields, call_heal},
    {"status", OF_AGENT, status_fields, call_status},
    {"transform", OF_AGENT, transform_fields, call_transform},
    {"ability", OF_AGENT, ability_fields, call_ability},
    {"fx", OF_OWNER, fx_fields, call_fx},
    {"terrain", OF_WORLD, terrain_fields, call_terrain},
    {"trigger", OF_WORLD, trigger_fields, call_trigger},
    {"counter", OF_WORLD, counter_fields, call_counter},
    {"outcome", OF_WORLD, outcome_fields, call_outcome},
    {"resync", OF_STREAM, resync_fields, call_resync},
};
enum { TYPE_COUNT = sizeof types / sizeof *types };

static json_t *member_at(json_t *json, const char *path) {
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        char key[32];
        snprintf(key, sizeof key, "%.*s", (int)(dot - path), path);
        json = json_object_get(json, key);
    }
    return json_object_get(json, path);
}

static int32_t index_of_name(const char *const *names, const char *name) {
    for (int32_t i = 0; name && names[i]; i++)
        if (strcmp(names[i], name) == 0) return i;
    return -1;
}

static float float_of(const json_t *json) {
    return (float)fmax(fmin(json_number_value(json), 1e38), -1e38);
}

/* What is absent reads as zero or "", and a null id as -1. */
static void read_field(const Field *field, json_t *json, void *place) {
    switch (field->kind) {
    case BOOLEAN: *(bool *)place = json_is_true(json); break;
    case INT32: *(int32_t *)place = json_is_null(json) ? -1 : (int32_t)json_integer_value(json); break;
    case INT64: *(int64_t *)place = json_integer_value(json); break;
    case FLOAT: *(float *)place = float_of(json); break;
    case DOUBLE: *(double *)place = json_number_value(json); break;
    case TEXT: *(const char **)place = json_is_string(json) ? json_string_value(json) : ""; break;
    case NAME: *(int32_t *)place = index_of_name(field->names, json_string_value(json)); break;
    case FLOATS:
        for (size_t i = 0; i < field->size / sizeof(float); i++)
            ((float *)place)[i] = float_of(json_array_get(json, i));
    }
}

static void read_fields(const Field *field, json_t *json, void *value) {
    for (; field && field->path; field++)
        read_field(field, member_at(json, field->path), (char *)value + field->offset);
}

void muster_payload_read_config(json_t *json, MusterSceneConfig *config) {
    read_fields(config_fields, json, config);
}

static bool read_results(Payload *payload, json_t *results) {
    size_t count = json_array_size(results);
    if (count == 0) return true;
    payload->results = calloc(count, sizeof *payload->results);
    for (size_t i = 0; payload->results && i < count; i++)
        read_fields(damage_fields, json_array_get(results, i), &payload->results[i]);
    payload->data.attack.results = payload->results;
    payload->data.attack.result_count = (int32_t)count;
    return payload->results;
}

bool muster_payload_read(Payload *payload, const EventType *type, json_t *event) {
    memset(payload, 0, sizeof *payload);
    payload->type = type;
    payload->is_for_all = type->scope >= OF_WORLD;
    if (type->scope == OF_AGENT) read_fields(self_fields, event, &payload->data.self);
    read_fields(type->fields, event, &payload->data);
    payload->agent_id = type->scope == OF_OWNER ? payload->data.fx.owner_id : payload->data.self.unique_id;
    if (type->call == call_hit) {
        read_fields(damage_fields, event, &payload->data.hit.damage);
        payload->data.hit.damage.damaged_id = payload->agent_id;
    }
    return type->call != call_attack || read_results(payload, json_object_get(event, "dmgResults"));
}

void muster_payload_deliver(const Payload *payload, const MusterReceiver *receiver, void *user) {
    payload->type->call(receiver, user, &payload->data);
}

void muster_payload_free(Payload *payload) {
    free(payload->results);
}

const EventType *muster_payload_type(const char *name) {
    for (int32_t i = 0; i < TYPE_COUNT; i++)
        if (strcmp(types[i].name, name) == 0) return &types[i];
    return NULL;
}

uint32_t muster_payload_wanted(const MusterReceiver *receiver) {
    uint32_t bits = 0;
    for (int32_t i = 0; i < TYPE_COUNT; i++)
        bits |= (uint32_t)(types[i].scope != OF_STREAM && types[i].call(receiver, NULL, NULL)) << i;
    return bits;
}

/* An outcome passes every filter, so naming it asks for nothing more. */
void muster_payload_list_types(uint32_t bits, char *text, size_t size) {
    size_t length = (size_t)snprintf(text, size, "outcome");
    for (int32_t i = 0; i < TYPE_COUNT && length < size; i++)
        if (bits >> i & 1) length += (size_t)snprintf(text + length, size - length, ",%s", types[i].name);
}
