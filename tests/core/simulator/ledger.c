#include "muster/report.h"
#include "tests/core/simulator/checks.h"

enum { MOST_TRANSFORMS = 256 };

typedef struct {
    MusterStatistics sums;
    int32_t deaths, killing_hits;
    int32_t changed_tick, reported_tick;
    uint32_t statuses; /* This has a bit for each that has entered and not exited. */
    bool has_changed_sides;
    /* The rest is of this tick alone. */
    int64_t lost, healed, shield_lost;
    int32_t transform_count;
    uint8_t archetypes[MOST_TRANSFORMS]; /* It had these in turn before its present one. */
} Account;

struct Ledger {
    const Tick *tick;
    int64_t damage, shield_damage, healing, kills, deaths, swing_results, agent_hits;
    Account accounts[MOST_IDS];
};

Ledger *ledger_create(void) {
    return calloc(1, sizeof(Ledger));
}

static bool are_allied(const MusterScenario *scenario, int32_t team, int32_t other) {
    return team == other || (scenario->alliances.count > 0 && team + other == 2 && team != 1);
}

/* A shot belongs to the side and the weapon that fired it, so one who has changed since is passed over. */
static void check_sides(const Ledger *ledger, const MusterEvent *event, const MusterHit *hit) {
    const MusterAgent *attacker = census_find(ledger->tick->before, hit->instigator_id);
    bool is_weapon =
        hit->causer_kind == MUSTER_CAUSER_AGENT ||
        (hit->causer_kind == MUSTER_CAUSER_PROJECTILE && !ledger->accounts[hit->instigator_id].has_changed_sides);
    if (attacker && is_weapon && are_allied(muster_world_scenario(ledger->tick->world), attacker->team, event->team))
        REQUIRE(archetype_of(ledger->tick, attacker)->damage.friendly_fire, event->unique_id);
}

/* Account 0 takes what has no instigator. */
static void enter_hit(Ledger *ledger, const MusterEvent *event, const MusterHit *hit) {
    Account *victim = &ledger->accounts[event->unique_id],
            *attacker = &ledger->accounts[hit->instigator_id > 0 ? hit->instigator_id : 0];
    check_sides(ledger, event, hit);
    victim->shield_lost += hit->shield_dealt;
    REQUIRE(hit->damage_dealt >= 0 && hit->is_kill == (hit->health == 0), event->unique_id);
    REQUIRE(victim->killing_hits == 0 && victim->deaths == 0, event->unique_id);
    victim->lost += hit->damage_dealt;
    victim->sums.total_damage_taken += hit->damage_dealt;
    victim->killing_hits += hit->is_kill;
    attacker->sums.total_damage += hit->damage_dealt;
    attacker->sums.total_kills += hit->is_kill;
    if (hit->is_kill)
        attacker->sums.total_score += llround(
            muster_world_scenario(ledger->tick->world)->archetypes.items[event->archetype].score * MUSTER_POINT);
    if (hit->damage_dealt > 0) victim->changed_tick = attacker->changed_tick = ledger->tick->events->tick;
    ledger->damage += hit->damage_dealt;
    ledger->shield_damage += hit->shield_dealt;
    ledger->kills += hit->is_kill;
    ledger->agent_hits += hit->causer_kind == MUSTER_CAUSER_AGENT;
}

static bool are_equal(const MusterStatistics *a, const MusterStatistics *b) {
    return a->total_damage == b->total_damage && a->total_damage_taken == b->total_damage_taken &&
           a->total_kills == b->total_kills && a->total_score == b->total_score;
}

static void enter_heal(Ledger *ledger, Account *account, const MusterHealEvent *event) {
    REQUIRE(event->amount > 0 && account->killing_hits == 0, event->base.unique_id);
    account->healed += event->amount;
    ledger->healing += event->amount;
}

/* The statuses of the generator are s0, s1 and s2. */
static void enter_status(Account *account, const MusterStatusEvent *event) {
    uint32_t bit = 1U << (event->name[1] - '0');
    REQUIRE(!(account->statuses & bit) == (event->base.state == MUSTER_STATUS_ENTER), event->base.unique_id);
    account->statuses ^= bit;
}

static void enter_transform(Account *account, const MusterTransformEvent *event) {
    REQUIRE(account->deaths == 0 && account->transform_count < MOST_TRANSFORMS - 1, event->base.unique_id);
    account->archetypes[account->transform_count++] = (uint8_t)event->previous_archetype;
    account->has_changed_sides = true;
}

static void enter(void *context, MusterEventType type, const MusterEvent *event) {
    Ledger *ledger = context;
    if (type == MUSTER_EVENT_FX || event->unique_id == MUSTER_NOBODY) return;
    Account *account = &ledger->accounts[event->unique_id];
    int32_t now = ledger->tick->events->tick;
    if (type == MUSTER_EVENT_ATTACK) ledger->swing_results += ((const MusterAttackEvent *)event)->result_count;
    if (type == MUSTER_EVENT_HIT) enter_hit(ledger, event, &((const MusterHitEvent *)event)->hit);
    if (type == MUSTER_EVENT_HEAL) enter_heal(ledger, account, (const MusterHealEvent *)event);
    if (type == MUSTER_EVENT_STATUS) enter_status(account, (const MusterStatusEvent *)event);
    if (type == MUSTER_EVENT_TRANSFORM) enter_transform(account, (const MusterTransformEvent *)event);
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

static int64_t points(double value) {
    return llround(value * MUSTER_POINT);
}

/* A gauge is an agent's health or its shield. */
typedef struct {
    bool is_shield;
    int64_t had, change, has;
} Gauge;

static int64_t most_of(const Ledger *ledger, int32_t archetype, Gauge gauge) {
    const MusterArchetype *config = &muster_world_scenario(ledger->tick->world)->archetypes.items[archetype];
    return points(gauge.is_shield ? config->shield.max : config->health.max);
}

/* Applies the tick's events to what the gauge had, and then keeps its share through each change of archetype. */
static bool ends_right(const Ledger *ledger, const Account *account, Gauge gauge) {
    int64_t value = gauge.had + gauge.change;
    for (int32_t i = 0; i < account->transform_count; i++) {
        int64_t from = most_of(ledger, account->archetypes[i], gauge),
                to = most_of(ledger, account->archetypes[i + 1], gauge);
        value = from == 0 ? to : llround((double)value / (double)from * (double)to);
        if (!gauge.is_shield && value == 0) value = 1;
    }
    return value == gauge.has;
}

/* Regeneration raises no event. An agent gets all of one tick's part, or none while it is out of play or has been hurt.
 */
static bool is_explained(const Ledger *ledger, const Account *account, Gauge gauge) {
    const MusterScenario *scenario = muster_world_scenario(ledger->tick->world);
    const MusterArchetype *config = &scenario->archetypes.items[account->archetypes[0]];
    int64_t rate = points(gauge.is_shield ? config->shield.regen : config->health.regen),
            phase = ledger->tick->events->tick % scenario->tick_rate;
    int64_t part = rate * (phase + 1) / scenario->tick_rate - rate * phase / scenario->tick_rate,
            most = most_of(ledger, account->archetypes[0], gauge);
    if (ends_right(ledger, account, gauge)) return true;
    gauge.had = gauge.had + part < most ? gauge.had + part : most;
    return ends_right(ledger, account, gauge);
}

/* The generator spawns agents with all or half of their health. */
static void check_gauges(const Ledger *ledger, Account *account, const MusterAgent *agent) {
    const MusterAgent *before = census_find(ledger->tick->before, agent->unique_id);
    account->archetypes[account->transform_count] = (uint8_t)agent->archetype;
    Gauge health = {false, 0, account->healed - account->lost, agent->health},
          shield = {true, 0, -account->shield_lost, agent->shield};
    health.had = before ? before->health : most_of(ledger, account->archetypes[0], health);
    shield.had = before ? before->shield : most_of(ledger, account->archetypes[0], shield);
    if (!before && !is_explained(ledger, account, health)) health.had = llround((double)health.had / 2);
    REQUIRE(is_explained(ledger, account, health) && is_explained(ledger, account, shield), agent->unique_id);
    REQUIRE(agent->shield >= 0 && agent->energy >= 0, agent->unique_id);
    account->lost = account->healed = account->shield_lost = account->transform_count = 0;
}

static void check_agent(Ledger *ledger, const MusterAgent *agent) {
    Account *account = &ledger->accounts[agent->unique_id];
    uint32_t statuses = 0;
    for (int32_t i = 0; i < agent->status_count; i++) statuses |= 1U << agent->statuses[i].index;
    REQUIRE(statuses == account->statuses && (agent->alive || !statuses), agent->unique_id);
    check_gauges(ledger, account, agent);
    REQUIRE(are_equal(&agent->statistics, &account->sums) && account->changed_tick == account->reported_tick,
            agent->unique_id);
    REQUIRE(agent->alive == (account->deaths == 0) && account->killing_hits <= account->deaths, agent->unique_id);
}

static void check_teams(const Ledger *ledger) {
    MusterSummary summary = muster_world_summary(ledger->tick->world);
    double damage = 0, shield_damage = 0, healing = 0;
    int64_t kills = 0, dead = 0, alive[MUSTER_TEAM_COUNT] = {0}, health[MUSTER_TEAM_COUNT] = {0};
    for (const MusterAgent *agent = ledger->tick->after.items;
         agent < ledger->tick->after.items + ledger->tick->after.count; agent++) {
        alive[agent->team] += agent->alive;
        health[agent->team] += agent->alive ? agent->health : 0;
    }
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        REQUIRE(summary.teams[i].alive == alive[i] && llround(summary.teams[i].health * MUSTER_POINT) == health[i], i);
        damage += summary.teams[i].damage;
        shield_damage += summary.teams[i].shield_damage;
        healing += summary.teams[i].healing;
        kills += summary.teams[i].kills;
        dead += summary.teams[i].dead;
    }
    /* What no team did is in the report alone. */
    MusterReport report = muster_world_report(ledger->tick->world);
    MusterCohort rest = report.cohort_count > 0 && report.cohorts[0].key == 0 ? report.cohorts[0] : (MusterCohort){0};
    REQUIRE(points(damage) + rest.damage_dealt == ledger->damage && kills + rest.kills == ledger->kills &&
                dead == ledger->deaths,
            0);
    REQUIRE(points(shield_damage) + rest.shield_dealt == ledger->shield_damage &&
                points(healing) + rest.healing == ledger->healing,
            0);
}

void ledger_check(Ledger *ledger, const Tick *tick) {
    ledger->tick = tick;
    check_each_event(tick->events, enter, ledger);
    REQUIRE(ledger->swing_results == ledger->agent_hits, 0);
    for (int32_t i = 0; i < tick->after.count; i++) check_agent(ledger, &tick->after.items[i]);
    for (const MusterAgent *agent = tick->before.items; agent < tick->before.items + tick->before.count; agent++)
        REQUIRE(!ledger->accounts[agent->unique_id].statuses || census_find(tick->after, agent->unique_id),
                agent->unique_id);
    check_teams(ledger);
}
