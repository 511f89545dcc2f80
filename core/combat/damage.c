/* What one hit takes from its victim. It is mitigated, then absorbed by the shield, and what is left is applied to
 * health. */
#include "combat/combat.h"
#include "report/report.h"
#include "world/modifiers.h"

/* No more than this counts of one hit, which is far beyond any health, and fits a count of MUSTER_POINTs. */
static const double most_damage = 4e12;

/* The victim's health takes `(amount - armor) * scale`, and its shield `amount * scale`. */
typedef struct {
    double amount, armor, falloff, scale;
} Blow;

static bool rolls_critical(const Agent *victim, const PendingHit *pending) {
    const MusterHit *hit = &pending->result;
    if (pending->damage->crit_probability == 0) return false;
    RandomStream stream = hit->causer_kind == MUSTER_CAUSER_AGENT ? RANDOM_CRITICAL : RANDOM_PROJECTILE_CRITICAL;
    /* Projectile ids also count hidden shots, so under fog a roll by that id would reveal them. */
    int64_t subject =
        (victim->world->scenario.fog ? hit->instigator_id : hit->causer_id) + ((int64_t)pending->strike << 32);
    uint64_t bits = random_bits(victim->world->scenario.seed, stream, subject, victim->tick, hit->damaged_id);
    return fraction_of_bits(bits) < pending->damage->crit_probability;
}

static double bonus_against(const MusterDamageConfig *damage, const MusterArchetype *victim) {
    double sum = 0;
    for (int32_t i = 0; i < damage->bonus.count; i++) {
        if (muster_archetype_has_tag(victim, damage->bonus.items[i].tag)) sum += damage->bonus.items[i].amount;
    }
    return sum;
}

static double factor_of_side(const Agent *victim, const PendingHit *hit) {
    const float eighth_turn = 0.70711f;
    const MusterDamageConfig *damage = hit->damage;
    if (hit->result.causer_kind == MUSTER_CAUSER_EFFECT ||
        (damage->flank_multiplier == 1 && damage->rear_multiplier == 1))
        return 1;
    float from_behind = vec_dot(direction_of_hit(hit), facing_of(victim->agents, victim->row));
    return from_behind > eighth_turn    ? damage->rear_multiplier
           : from_behind > -eighth_turn ? damage->flank_multiplier
                                        : 1;
}

float closing_speed(const Agent *victim, const PendingHit *hit) {
    if (hit->approach_speed <= 0) return 0;
    float speed = hit->approach_speed - vec_dot((Vec){victim->agents->vx[victim->row], victim->agents->vy[victim->row]},
                                                direction_of_hit(hit));
    return speed >= hit->damage->charge.min_speed ? speed : 0;
}

static Blow mitigate(const Agent *victim, PendingHit *hit) {
    const MusterDamageConfig *damage = hit->damage;
    const MusterArchetype *own = victim->archetype->config;
    const MusterImmunityConfig *immunity = &own->defence.immunity;
    double flat = damage->amount + bonus_against(damage, own) + damage->charge.amount * closing_speed(victim, hit);
    double amount =
        flat * (1 - immunity->by_type[damage->type]) + own->health.max * damage->percent * (1 - immunity->percent);
    hit->result.is_critical = rolls_critical(victim, hit);
    double scale = (hit->result.is_critical ? damage->crit_multiplier : 1) *
                   modifier_of(victim->world, victim->row, MUSTER_MODIFIER_DAMAGE_TAKEN);
    return (Blow){amount * hit->power * factor_of_side(victim, hit), armor_of(victim->world, victim->row), hit->falloff,
                  scale};
}

static int64_t points_of(double amount, Blow blow) {
    double scaled = amount * blow.falloff * blow.scale;
    return amount > 0 ? to_points(scaled < most_damage ? scaled : most_damage) : 0;
}

/* Takes what it can from the victim's shield, and returns that. */
static int64_t absorb(const Agent *victim, int64_t damage) {
    if (victim->archetype->max_shield == 0 || damage == 0) return 0;
    Gauges *gauges = gauges_of(victim->world, victim->row);
    int64_t absorbed = damage < gauges->shield ? damage : gauges->shield;
    gauges->shield -= absorbed;
    gauges->hurt_tick = victim->tick;
    return absorbed;
}

/* Each of these returns the damage to health in MUSTER_POINTs, after the shield has taken its part. */

static int64_t damage_of_blow(const Agent *victim, PendingHit *hit) {
    Blow blow = mitigate(victim, hit);
    if (victim->archetype->config->health.locked) return 0;
    if (victim->archetype->max_shield == 0) return blow.amount > 0 ? points_of(blow.amount - blow.armor, blow) : 0;
    int64_t whole = points_of(blow.amount, blow), absorbed = hit->result.shield_dealt = absorb(victim, whole);
    if (absorbed > 0) blow.amount *= (double)(whole - absorbed) / (double)whole;
    return blow.amount > 0 ? points_of(blow.amount - blow.armor, blow) : 0;
}

static int64_t damage_of_segment(const Agent *victim, PendingHit *hit) {
    if (victim->archetype->config->health.locked) return 0;
    int64_t damage = hit->result.damage_dealt;
    if (victim->ai->has_statuses)
        damage = llround((double)damage * modifier_of(victim->world, victim->row, MUSTER_MODIFIER_DAMAGE_TAKEN));
    hit->result.shield_dealt = absorb(victim, damage);
    return damage - hit->result.shield_dealt;
}

static void credit_team(const Agent *victim, const PendingHit *hit) {
    const MusterHit *result = &hit->result;
    TeamDelta *attackers = chunk_team_delta(victim->chunk, hit->team);
    attackers->damage += result->damage_dealt;
    attackers->shield_damage += result->shield_dealt;
    attackers->kills += result->is_kill;
    if (result->is_kill) attackers->score += victim->archetype->score;
    if (agent_enemies(victim) >> hit->team & 1) return;
    attackers->friendly_damage += result->damage_dealt;
    attackers->friendly_kills += result->is_kill;
}

void apply_damage(const Agent *victim, PendingHit *hit) {
    Vitals *vitals = agent_vitals(victim);
    MusterHit *result = &hit->result;
    int64_t damage = hit->damage ? damage_of_blow(victim, hit) : damage_of_segment(victim, hit);
    result->damage_dealt = damage < vitals->health ? damage : vitals->health;
    result->health = vitals->health -= result->damage_dealt;
    result->is_kill = vitals->health == 0;
    result->has_shield = victim->archetype->max_shield > 0;
    hit->has_landed = true;
    if (victim->archetype->regenerates) victim->agents->effect_due[victim->row] = victim->tick;
    if (hit->team != MUSTER_NO_TEAM) credit_team(victim, hit);
    MusterEngagement *engagement = report_engagement(victim, hit);
    engagement->damage += result->damage_dealt;
    engagement->shield_damage += result->shield_dealt;
    engagement->kills += result->is_kill;
    if (result->damage_dealt == 0) return;

    vitals->damage_taken = add_saturating(vitals->damage_taken, result->damage_dealt);
    row_set_add(&victim->chunk->changed_statistics, victim->row);
    chunk_team_delta(victim->chunk, agent_team(victim))->health -= result->damage_dealt;
}
