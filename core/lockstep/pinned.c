/* The numbers that hashes, snapshots, random draws and observations hold. Stored worlds depend on each of them, so none
 * may change: add a new value at the end of its enum, and add it here once it is released. tests/checks/enums shows
 * that a value at the end moves nothing. */
#include "support/random.h"
#include "world/state.h"

#define PIN(condition) _Static_assert(condition, "a stored number has changed; add new values at the end")

/* These numbers are stored in settings. */
PIN(MUSTER_NEAREST == 0 && MUSTER_FARTHEST == 1 && MUSTER_WEAKEST == 2 && MUSTER_RANDOM == 3);
PIN(MUSTER_MODE_DAMAGE == 0 && MUSTER_MODE_PROJECTILE == 1 && MUSTER_MODE_SUICIDE == 2);
PIN(MUSTER_NORMAL == 0 && MUSTER_FIRE == 1 && MUSTER_ICE == 2 && MUSTER_POISON == 3);
PIN(MUSTER_TRACKING == 0 && MUSTER_STRAIGHT == 1 && MUSTER_BALLISTIC == 2);
PIN(MUSTER_GRID == 0 && MUSTER_CIRCLE == 1 && MUSTER_SCATTER == 2);
PIN(MUSTER_CASCADE_MANUAL_RELEASE == 0 && MUSTER_CASCADE_MANUAL_RELEASE_ON_COMPLETE == 1 &&
    MUSTER_CASCADE_NO_POOL == 2);
PIN(MUSTER_BEHAVIOR_NONE == 0 && MUSTER_BEHAVIOR_APPEARING == 1 && MUSTER_BEHAVIOR_SLEEPING == 2 &&
    MUSTER_BEHAVIOR_PATROLLING == 3 && MUSTER_BEHAVIOR_ATTACKING == 4 && MUSTER_BEHAVIOR_HIT == 5 &&
    MUSTER_BEHAVIOR_DYING == 6);
PIN(MUSTER_INTERP_GPU == 0 && MUSTER_INTERP_CPU == 1);
PIN(MUSTER_AT_SELF == 0 && MUSTER_AT_TARGET == 1);
PIN(MUSTER_ORDER_MOVE_TO == 0 && MUSTER_ORDER_ATTACK_MOVE == 1 && MUSTER_ORDER_ATTACK == 2 && MUSTER_ORDER_STOP == 3 &&
    MUSTER_ORDER_HOLD == 4 && MUSTER_ORDER_PATROL == 5 && MUSTER_ORDER_SLEEP == 6 && MUSTER_ORDER_WAKE == 7 &&
    MUSTER_ORDER_PLAY_ANIMATION == 8 && MUSTER_ORDER_NONE == 9);
PIN(MUSTER_EVENT_POOL == 0 && MUSTER_EVENT_APPEAR == 1 && MUSTER_EVENT_SLEEP == 2 && MUSTER_EVENT_PATROL == 3 &&
    MUSTER_EVENT_MOVE == 4 && MUSTER_EVENT_TRACE == 5 && MUSTER_EVENT_CHASE == 6 && MUSTER_EVENT_REINFORCE == 7 &&
    MUSTER_EVENT_ATTACK == 8 && MUSTER_EVENT_HIT == 9 && MUSTER_EVENT_STATISTICS_CHANGE == 10 &&
    MUSTER_EVENT_DEATH == 11 && MUSTER_EVENT_ANIM_STATE_CHANGE == 12 && MUSTER_EVENT_FX == 13 &&
    MUSTER_EVENT_TERRAIN == 14);

/* These numbers are stored in an agent's state. */
PIN(MUSTER_ANIM_IDLE == 0 && MUSTER_ANIM_MOVE == 1 && MUSTER_ANIM_SLEEPING == 2 && MUSTER_ANIM_BEING_HIT == 3 &&
    MUSTER_ANIM_FALLING == 4 && MUSTER_ANIM_ATTACKING == 5 && MUSTER_ANIM_APPEARING == 6 && MUSTER_ANIM_MONTAGE == 7 &&
    MUSTER_ANIM_DYING == 8);
PIN(MUSTER_SWING_IDLE == 0 && MUSTER_SWING_AIMING == 1 && MUSTER_SWING_WINDING_UP == 2 &&
    MUSTER_SWING_FOLLOWING_THROUGH == 3 && MUSTER_SWING_COOLING == 4);
PIN(LIFE_NONE == 0 && LIFE_SPAWNED == 1 && LIFE_HIDDEN == 2 && LIFE_APPEARING == 3 && LIFE_ACTIVE == 4 &&
    LIFE_CORPSE == 5);
PIN(CHASE_NONE == 0 && CHASE_CHASING == 1 && CHASE_REACHED == 2);
PIN(IDLE_TASK_NONE == 0 && IDLE_TASK_MOVING == 1 && IDLE_TASK_RETURNING == 2 && IDLE_TASK_ARRIVED == 3 &&
    IDLE_TASK_BLOCKED == 4 && IDLE_TASK_PATROLLING == 5 && IDLE_TASK_WAITING == 6 && IDLE_TASK_REINFORCING == 7);
PIN(MOVE_MODE_STAND == 0 && MOVE_MODE_FACE == 1 && MOVE_MODE_CHASE == 2 && MOVE_MODE_WALK == 3 && MOVE_MODE_REST == 4);
PIN(STEER_TURNS == 1 && STEER_FOLLOWS == 2 && STEER_BRAKES == 4 && STEER_SETTLED == 8 && STEER_BUMPED == 16 &&
    STEER_BUMPED_SETTLED == 32);
PIN(TAG_ARCHETYPE_MASK == 0xFFFF && TAG_TEAM_SHIFT == 16 && TAG_PRESENT == 0x100000);
PIN(AT_ANCHOR == 65534);
PIN(ROUTE_IS_WHOLE == 1 && ROUTE_IS_STALE == 2 && ROUTE_IS_CUT_OFF == 4 && ROUTE_BREAKS_THROUGH == 8);

/* These numbers are stored in the state of FX hosts and of the world. The teams' table has a row for every team, and
 * each row is hashed. */
PIN(HOST_GONE == 0 && HOST_DELAYED == 1 && HOST_ACTIVE == 2);
PIN(MUSTER_FX_END_LIFE_SPAN == 0 && MUSTER_FX_END_NO_PARENT == 1 && MUSTER_FX_END_DESPAWNED == 2);
PIN(MUSTER_LOCAL_HOST_BIT == 0x40000000 && MUSTER_NO_TEAM == 255 && MUSTER_NO_ARCHETYPE == 65535);
PIN(MUSTER_LAST_TEAM_STANDING == 0 && MUSTER_TIME_LIMIT == 1);
PIN(MUSTER_TEAM_COUNT == 16 && MUSTER_POINT == 1000000);

/* These values stand for nothing, in any table. */
PIN(MUSTER_NOBODY == -1 && NO_ROW == -1 && NEVER_TICK == 0x7FFFFFFF && (int64_t)MUSTER_UNSET == -0x80000000LL);

/* These are the type bytes of a snapshot's columns. */
PIN(COLUMN_BOOL == 0 && COLUMN_U8 == 1 && COLUMN_U16 == 2 && COLUMN_I32 == 3 && COLUMN_I64 == 4 && COLUMN_F32 == 5);

/* Every random draw is mixed with the number of its stream. */
PIN(RANDOM_SCATTER == 0 && RANDOM_STAGGER == 1 && RANDOM_PREFERENCE == 2 && RANDOM_CRITICAL == 3 &&
    RANDOM_PROJECTILE_CRITICAL == 4 && RANDOM_PATROL == 5 && RANDOM_CLIP == 6 && RANDOM_FX == 7);

/* A tick's events are listed chunk by chunk, so their order, and with it every event's id, follows from this. */
PIN(CHUNK_ROWS == 2048);
