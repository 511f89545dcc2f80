/* The names of all that a world reports, and the record size of each event type. Each list follows the order of its
 * enum. */
#include "config/fields.h"
#include "muster/world.h"

const MusterEnum muster_event_type_names = {NAMES(MUSTER_EVENT_TYPE_NAMES)};
const MusterEnum muster_anim_state_names = {
    NAMES("IDLE", "MOVE", "SLEEPING", "BEING_HIT", "FALLING", "ATTACKING", "APPEARING", "MONTAGE", "DYING")};
const MusterEnum muster_causer_kind_names = {NAMES("AGENT", "PROJECTILE", "DEBUFF", "EFFECT")};
const MusterEnum muster_fx_end_reason_names = {NAMES("LIFE_SPAN", "NO_PARENT", "DESPAWNED")};
const MusterEnum muster_fx_system_names = {NAMES("NIAGARA", "CASCADE")};
const MusterEnum muster_release_step_names = {NAMES("DEACTIVATE", "RELEASE_TO_POOL", "DESTROY")};
const MusterEnum muster_outcome_reason_names = {NAMES("LAST_TEAM_STANDING", "TIME_LIMIT", "TRIGGER", "DECLARED")};
const MusterEnum muster_swing_state_names = {NAMES("IDLE", "AIMING", "BEGIN", "HIT", "COOLING")};
const MusterEnum muster_reject_reason_names = {NAMES("NOT_FOUND", "DEAD", "DESPAWNING", "IMMOVABLE", "CANNOT_ATTACK",
                                                     "INVALID_TARGET", "FRIENDLY_TARGET", "QUEUE_FULL", "NO_ABILITY",
                                                     "ON_COOLDOWN", "NO_ENERGY")};

static const MusterEnum pool_states = {NAMES("POOL_SPAWN", "POOL_RECYCLE")};
static const MusterEnum enter_and_exit = {NAMES("ENTER", "EXIT")};
static const MusterEnum patrol_states = {NAMES("ENTER", "PATROLLING", "WAITING", "EXIT")};
static const MusterEnum move_states = {NAMES("MOVING", "ARRIVED", "RETURNING")};
static const MusterEnum trace_states = {NAMES("BEGIN", "FOUND", "LOST")};
static const MusterEnum chase_states = {NAMES("ENTER", "CHASING", "REACHED", "EXIT")};
static const MusterEnum attack_states = {
    NAMES("AIMING", "BEGIN", "HIT", "COOLING", "COMPLETE", "INVALID_TARGET", "OUT_OF_RANGE")};
static const MusterEnum death_states = {NAMES("OUT_OF_HEALTH", "OUT_OF_LIFE_SPAN", "SUICIDE_ATTACK", "KILL_Z")};
static const MusterEnum ability_states = {NAMES("BEGIN", "CAST", "CANCELLED")};
static const MusterEnum fx_operations = {NAMES("SPAWN", "DESTROY", "REFRESH")};

const MusterEventKind muster_event_kinds[MUSTER_EVENT_TYPE_COUNT] = {
    [MUSTER_EVENT_POOL] = {&pool_states, NULL, sizeof(MusterEvent)},
    [MUSTER_EVENT_APPEAR] = {NULL, NULL, sizeof(MusterEvent)},
    [MUSTER_EVENT_SLEEP] = {&enter_and_exit, NULL, sizeof(MusterEvent)},
    [MUSTER_EVENT_PATROL] = {&patrol_states, NULL, sizeof(MusterEvent)},
    [MUSTER_EVENT_MOVE] = {&move_states, NULL, sizeof(MusterMoveEvent)},
    [MUSTER_EVENT_TRACE] = {&trace_states, "traceResultId", sizeof(MusterEvent)},
    [MUSTER_EVENT_CHASE] = {&chase_states, "targetId", sizeof(MusterEvent)},
    [MUSTER_EVENT_REINFORCE] = {&enter_and_exit, "allyId", sizeof(MusterEvent)},
    [MUSTER_EVENT_ATTACK] = {&attack_states, "attackTargetId", sizeof(MusterAttackEvent)},
    [MUSTER_EVENT_HIT] = {NULL, NULL, sizeof(MusterHitEvent)},
    [MUSTER_EVENT_STATISTICS_CHANGE] = {NULL, NULL, sizeof(MusterStatisticsEvent)},
    [MUSTER_EVENT_DEATH] = {&death_states, "instigatorId", sizeof(MusterEvent)},
    [MUSTER_EVENT_ANIM_STATE_CHANGE] = {&muster_anim_state_names, NULL, sizeof(MusterAnimEvent)},
    [MUSTER_EVENT_FX] = {&fx_operations, NULL, sizeof(MusterFxEvent)},
    [MUSTER_EVENT_TERRAIN] = {NULL, NULL, sizeof(MusterTerrainEvent)},
    [MUSTER_EVENT_HEAL] = {NULL, "instigatorId", sizeof(MusterHealEvent)},
    [MUSTER_EVENT_STATUS] = {&enter_and_exit, "instigatorId", sizeof(MusterStatusEvent)},
    [MUSTER_EVENT_TRANSFORM] = {NULL, "instigatorId", sizeof(MusterTransformEvent)},
    [MUSTER_EVENT_ABILITY] = {&ability_states, "targetId", sizeof(MusterAbilityEvent)},
    [MUSTER_EVENT_TRIGGER] = {NULL, NULL, sizeof(MusterTriggerEvent)},
    [MUSTER_EVENT_COUNTER] = {NULL, NULL, sizeof(MusterCounterEvent)},
};
