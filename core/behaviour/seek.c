/* Choosing where a seeker goes, and when it thinks again about that. */
#include "behaviour/seek.h"

#include "behaviour/idle_task.h"
#include "behaviour/walk.h"
#include "navigation/navigation.h"
#include "world/orders.h"
#include "world/reach.h"

/* A seeker makes for the enemy that is nearest now, once in this time. */
static const double seeking_seconds = 2;

static bool has_nothing_to_do(const Agent *agent) {
    const AiState *ai = agent->ai;
    bool has_arrived = muster_order_is_move(ai->order) && is_order_done(ai);
    return (ai->order == NO_ORDER || has_arrived) && !is_manual(agent) && !agent_has_target(agent) && !ai->is_asleep &&
           ai->idle_task != IDLE_TASK_REINFORCING && agent->archetype->speed > 0 &&
           !has_queued_order(agent->agents, agent->row);
}

static bool has_enemies(const Agent *agent) {
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (agent_enemies(agent) >> team & 1 && agent->world->teams[team].alive > 0) return true;
    }
    return false;
}

int32_t seeking_due(const Agent *agent) {
    if (!has_nothing_to_do(agent)) return NEVER_TICK;
    return agent->ai->idle_task == IDLE_TASK_SEEKING ? agent_nav(agent)->idle_task_tick : next_poll_tick(agent);
}

void update_seeking(const Agent *agent) {
    if (!has_nothing_to_do(agent)) return;
    bool is_seeking = agent->ai->idle_task == IDLE_TASK_SEEKING;
    if (is_seeking && agent->tick < agent_nav(agent)->idle_task_tick) return;
    if (has_enemies(agent)) {
        defer(agent, DEFERRED_SEEK, (Deferred){0});
    } else if (is_seeking) {
        leave_idle_task(agent);
    }
}

static void set_out(const Agent *agent, Vec place, int32_t until_tick) {
    leave_idle_task(agent);
    start_walk(agent, IDLE_TASK_SEEKING, place);
    agent_nav(agent)->idle_task_tick = until_tick;
}

void investigate(const Agent *agent, Vec place) {
    set_out(agent, place, tick_of_giving_up(agent, place));
}

void team_map_fill(TeamMap *map, const MusterWorld *world) {
    const Agents *agents = &world->agents;
    memset(map, 0xFF, sizeof *map);
    for (int32_t row = 0; row < agents->count; row++) {
        if (!is_present(agents, row)) continue;
        int32_t column = clamp_to_index(agents->x[row] / world->size.x * TEAM_MAP_SIDE, TEAM_MAP_SIDE - 1);
        int32_t line = clamp_to_index(agents->y[row] / world->size.y * TEAM_MAP_SIDE, TEAM_MAP_SIDE - 1);
        int32_t *cell = &map->rows[tag_team(agents->tag[row])][line * TEAM_MAP_SIDE + column];
        if (*cell == NO_ROW || agents->id[row] < agents->id[*cell]) *cell = row;
    }
}

/* Returns the nearest enemy on the map, or one at random, or NO_ROW. */
static int32_t pick_enemy(const Agent *agent, const TeamMap *map, bool is_random) {
    int32_t best = NO_ROW;
    float least = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (!(agent_enemies(agent) >> team & 1) || agent->world->teams[team].alive == 0) continue;
        for (size_t cell = 0; cell < MUSTER_COUNT_OF(map->rows[team]); cell++) {
            int32_t row = map->rows[team][cell];
            if (row == NO_ROW || (agent->archetype->target_relation == MUSTER_ENEMY && !may_target(agent, row)))
                continue;
            float score = is_random ? fraction_of_bits(agent_random(agent, RANDOM_SEEK, agent->agents->id[row]))
                                    : distance_squared(position_of(agent->agents, row), agent_position(agent));
            if (best == NO_ROW || score < least) best = row, least = score;
        }
    }
    return best;
}

/* A seeker that could not get to the nearest enemy tries another. */
void choose_place_to_seek(const Agent *agent, const TeamMap *map) {
    agent->ai->order = NO_ORDER;
    if (agent->world->scenario.fog) {
        uint64_t bits = agent_random(agent, RANDOM_SEEK, 0);
        investigate(agent, (Vec){agent->world->size.x * fraction_of_bits(bits),
                                 agent->world->size.y * fraction_of_bits(bits >> 32)});
        return;
    }
    bool was_cut_off = has_route_flag(agent, ROUTE_IS_CUT_OFF);
    int32_t enemy = pick_enemy(agent, map, was_cut_off);
    if (enemy == NO_ROW) {
        leave_idle_task(agent);
    } else if (was_cut_off) {
        investigate(agent, position_of(agent->agents, enemy));
    } else {
        set_out(agent, position_of(agent->agents, enemy),
                next_staggered_tick(agent, world_ticks(agent->world, seeking_seconds)));
    }
}
