#include "tests/core/simulator/checks.h"

enum { MOST_STATES = 9 };

/* These list, for each state, the states that may come before it. START stands for none. */
#define AFTER(state) (2U << (state))
#define START 1U
#define SWING_OVER                                                                                                     \
    (START | AFTER(MUSTER_ATTACK_COMPLETE) | AFTER(MUSTER_ATTACK_INVALID_TARGET) | AFTER(MUSTER_ATTACK_OUT_OF_RANGE))

static const uint32_t predecessors[MUSTER_EVENT_TYPE_COUNT][MOST_STATES] = {
    [MUSTER_EVENT_POOL] = {START, AFTER(MUSTER_POOL_SPAWN)},
    [MUSTER_EVENT_APPEAR] = {START},
    [MUSTER_EVENT_SLEEP] = {START | AFTER(MUSTER_SLEEP_EXIT), AFTER(MUSTER_SLEEP_ENTER)},
    [MUSTER_EVENT_PATROL] = {START | AFTER(MUSTER_PATROL_EXIT),
                             AFTER(MUSTER_PATROL_ENTER) | AFTER(MUSTER_PATROL_WAITING), AFTER(MUSTER_PATROL_PATROLLING),
                             AFTER(MUSTER_PATROL_PATROLLING) | AFTER(MUSTER_PATROL_WAITING)},
    [MUSTER_EVENT_MOVE] = {UINT32_MAX, AFTER(MUSTER_MOVE_MOVING) | AFTER(MUSTER_MOVE_RETURNING),
                           AFTER(MUSTER_MOVE_ARRIVED)},
    [MUSTER_EVENT_TRACE] = {~AFTER(MUSTER_TRACE_FOUND), ~AFTER(MUSTER_TRACE_FOUND), AFTER(MUSTER_TRACE_FOUND)},
    [MUSTER_EVENT_CHASE] = {START | AFTER(MUSTER_CHASE_EXIT), AFTER(MUSTER_CHASE_ENTER) | AFTER(MUSTER_CHASE_REACHED),
                            AFTER(MUSTER_CHASE_CHASING), AFTER(MUSTER_CHASE_CHASING) | AFTER(MUSTER_CHASE_REACHED)},
    [MUSTER_EVENT_REINFORCE] = {START | AFTER(MUSTER_REINFORCE_EXIT), AFTER(MUSTER_REINFORCE_ENTER)},
    [MUSTER_EVENT_ATTACK] = {SWING_OVER, AFTER(MUSTER_ATTACK_AIMING), AFTER(MUSTER_ATTACK_BEGIN),
                             AFTER(MUSTER_ATTACK_HIT), AFTER(MUSTER_ATTACK_COOLING), AFTER(MUSTER_ATTACK_AIMING),
                             AFTER(MUSTER_ATTACK_AIMING)},
    [MUSTER_EVENT_DEATH] = {START, START, START, START},
    [MUSTER_EVENT_ABILITY] = {~AFTER(MUSTER_ABILITY_BEGIN), UINT32_MAX, AFTER(MUSTER_ABILITY_BEGIN)},
};

typedef struct {
    uint8_t last[MUSTER_EVENT_TYPE_COUNT]; /* Each type's last state plus one, or 0 if it has had none. */
    int32_t other[MUSTER_EVENT_TYPE_COUNT];
    char casting; /* The first letter of the ability that it has last begun. */
} History;

struct Machines {
    int64_t seen[MUSTER_EVENT_TYPE_COUNT][MOST_STATES];
    int32_t place; /* The place of the last event's type in the order of the drain. */
    History histories[MOST_IDS];
};

Machines *machines_create(void) {
    return calloc(1, sizeof(Machines));
}

void machines_forget_agents(Machines *machines) {
    memset(machines->histories, 0, sizeof machines->histories);
}

int64_t machines_seen(const Machines *machines, MusterEventType type, int32_t state) {
    return machines->seen[type][state];
}

/* Returns whether the event must name the same other agent as the one before it. */
static bool keeps_its_other(MusterEventType type, int state) {
    if (type == MUSTER_EVENT_TRACE) return state == MUSTER_TRACE_LOST;
    return state > 0 && (type == MUSTER_EVENT_CHASE || type == MUSTER_EVENT_REINFORCE || type == MUSTER_EVENT_ATTACK);
}

/* An ability with no cast time may be cast in the middle of another. */
static bool is_beside_a_cast(History *history, const MusterAbilityEvent *event) {
    if (event->base.state == MUSTER_ABILITY_BEGIN) history->casting = event->name[0];
    return event->base.state == MUSTER_ABILITY_CAST && event->name[0] != history->casting;
}

static void follow(void *context, MusterEventType type, const MusterEvent *event) {
    Machines *machines = context;
    while (muster_event_type_at(machines->place) != type) REQUIRE(++machines->place < MUSTER_EVENT_TYPE_COUNT, type);
    machines->seen[type][event->state]++;
    if (type == MUSTER_EVENT_FX || event->unique_id == MUSTER_NOBODY) return;

    int32_t id = event->unique_id;
    History *history = &machines->histories[id];
    REQUIRE(type == MUSTER_EVENT_POOL || type == MUSTER_EVENT_STATUS ||
                history->last[MUSTER_EVENT_POOL] == MUSTER_POOL_SPAWN + 1,
            id);
    /* One who has yet to appear may be the source of a command's damage. */
    REQUIRE(type <= MUSTER_EVENT_APPEAR || type == MUSTER_EVENT_STATISTICS_CHANGE || history->last[MUSTER_EVENT_APPEAR],
            id);
    REQUIRE(type == MUSTER_EVENT_POOL || type > MUSTER_EVENT_HIT || !history->last[MUSTER_EVENT_DEATH], id);
    if (type == MUSTER_EVENT_ABILITY && is_beside_a_cast(history, (const MusterAbilityEvent *)event)) return;
    if (predecessors[type][0] && !(predecessors[type][event->state] >> history->last[type] & 1)) {
        fail_msg("agent %d: %s goes from state %d to %d", id, muster_event_type_names.names[type],
                 history->last[type] - 1, event->state);
    }
    if (keeps_its_other(type, event->state)) REQUIRE(event->other_id == history->other[type], id);
    if (type == MUSTER_EVENT_ANIM_STATE_CHANGE) {
        REQUIRE(((const MusterAnimEvent *)event)->previous_state ==
                    (history->last[type] ? history->last[type] - 1 : MUSTER_ANIM_IDLE),
                id);
    }
    history->last[type] = (uint8_t)(event->state + 1);
    history->other[type] = event->other_id;
}

void machines_check(Machines *machines, const Tick *tick) {
    machines->place = 0;
    check_each_event(tick->events, follow, machines);
    for (const MusterAgent *agent = tick->after.items; agent < tick->after.items + tick->after.count; agent++) {
        const History *history = &machines->histories[agent->unique_id];
        int shown = history->last[MUSTER_EVENT_ANIM_STATE_CHANGE];
        REQUIRE((int)agent->anim_state == (shown ? shown - 1 : MUSTER_ANIM_IDLE), agent->unique_id);
        REQUIRE(agent->alive == (agent->anim_state != MUSTER_ANIM_DYING), agent->unique_id);
        if (!agent->alive || may_be_in_a_pit(tick, agent)) continue;
        bool has_target = history->last[MUSTER_EVENT_TRACE] == MUSTER_TRACE_FOUND + 1;
        REQUIRE(agent->target_id == (has_target ? history->other[MUSTER_EVENT_TRACE] : MUSTER_NOBODY),
                agent->unique_id);
        REQUIRE(!has_target || census_find(tick->after, agent->target_id), agent->unique_id);
    }
}
