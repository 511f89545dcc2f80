#include "tests/core/simulator/checks.h"

typedef struct {
    MusterStatistics sums;
    int64_t lost_this_tick;
    int32_t deaths, killing_hits;
    int32_t changed_tick, reported_tick;
} Account;

struct Ledger {
    const Tick *tick;
    int64_t damage, kills, deaths, swing_results, agent_hits;
    Account accounts[MOST_IDS];
};

Ledger *ledger_create(void) {
    return calloc(1, sizeof(Ledger));
}

static void enter_hit(Ledger *ledger, const MusterEvent *event, const MusterHit *hit) {
    Account *victim = &ledger->accounts[event->unique_id], *attacker = &ledger->accounts[hit->instigator_id];
    REQUIRE(hit->damage_dealt >= 0 && hit->is_kill == (hit->health == 0), event->unique_id);
    REQUIRE(victim->killing_hits == 0 && victim->deaths == 0, event->unique_id);
    victim->lost_this_tick += hit->damage_dealt;
    victim->sums.total_damage_taken += hit->damage_dealt;
    victim->killing_hits += hit->is_kill;
    attacker->sums.total_damage += hit->damage_dealt;
    attacker->sums.total_kills += hit->is_kill;
    if (hit->is_kill)
        attacker->sums.total_score += llround(
            muster_world_scenario(ledger->tick->world)->archetypes.items[event->archetype].score * MUSTER_POINT);
    if (hit->damage_dealt > 0) victim->changed_tick = attacker->changed_tick = ledger->tick->events->tick;
    ledger->damage += hit->damage_dealt;
    ledger->kills += hit->is_kill;
    ledger->agent_hits += hit->causer_kind == MUSTER_CAUSER_AGENT;
}

static bool are_equal(const MusterStatistics *a, const MusterStatistics *b) {
    return a->total_damage == b->total_damage && a->total_damage_taken == b->total_damage_taken &&
           a->total_kills == b->total_kills && a->total_score == b->total_score;
}

static void enter(void *context, MusterEventType type, const MusterEvent *event) {
    Ledger *ledger = context;
    if (type == MUSTER_EVENT_FX || type == MUSTER_EVENT_TERRAIN) return;
    Account *account = &ledger->accounts[event->unique_id];
    int32_t now = ledger->tick->events->tick;
    if (type == MUSTER_EVENT_ATTACK) ledger->swing_results += ((const MusterAttackEvent *)event)->result_count;
    if (type == MUSTER_EVENT_HIT) enter_hit(ledger, event, &((const MusterHitEvent *)event)->hit);
    if (type == MUSTER_EVENT_STATISTICS_CHANGE) {
        REQUIRE(account->changed_tick == now && account->reported_tick != now, event->unique_id);
        REQUIRE(are_equal(&((const MusterStatisticsEvent *)event)->statistics, &account->sums), event->unique_id);
        account->reported_tick = now;
    }
    if (type == MUSTER_EVENT_DEATH) {
        REQUIRE(++account->deaths == 1 && account->killing_hits == (event->state == MUSTER_DEATH_OUT_OF_HEALTH),
                event->unique_id);
        ledger->deaths++;
    }
}

static void check_agent(Ledger *ledger, const MusterAgent *agent) {
    Account *account = &ledger->accounts[agent->unique_id];
    const MusterAgent *before = census_find(ledger->tick->before, agent->unique_id);
    int64_t had = before ? before->health : llround(archetype_of(ledger->tick, agent)->health.max * MUSTER_POINT);
    REQUIRE(had - agent->health == account->lost_this_tick, agent->unique_id);
    REQUIRE(are_equal(&agent->statistics, &account->sums) && account->changed_tick == account->reported_tick,
            agent->unique_id);
    REQUIRE(agent->alive == (account->deaths == 0) && account->killing_hits <= account->deaths, agent->unique_id);
    account->lost_this_tick = 0;
}

static void check_teams(const Ledger *ledger) {
    MusterSummary summary = muster_world_summary(ledger->tick->world);
    double damage = 0;
    int64_t kills = 0, dead = 0, alive[MUSTER_TEAM_COUNT] = {0}, health[MUSTER_TEAM_COUNT] = {0};
    for (const MusterAgent *agent = ledger->tick->after.items;
         agent < ledger->tick->after.items + ledger->tick->after.count; agent++) {
        alive[agent->team] += agent->alive;
        health[agent->team] += agent->alive ? agent->health : 0;
    }
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        REQUIRE(summary.teams[i].alive == alive[i] && llround(summary.teams[i].health * MUSTER_POINT) == health[i], i);
        damage += summary.teams[i].damage;
        kills += summary.teams[i].kills;
        dead += summary.teams[i].dead;
    }
    REQUIRE(llround(damage * MUSTER_POINT) == ledger->damage && kills == ledger->kills && dead == ledger->deaths, 0);
}

void ledger_check(Ledger *ledger, const Tick *tick) {
    ledger->tick = tick;
    check_each_event(tick->events, enter, ledger);
    REQUIRE(ledger->swing_results == ledger->agent_hits, 0);
    for (int32_t i = 0; i < tick->after.count; i++) check_agent(ledger, &tick->after.items[i]);
    check_teams(ledger);
}
