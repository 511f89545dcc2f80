/* Settling the blows on one victim. */
#include "behaviour/animation.h"
#include "behaviour/life.h"
#include "behaviour/sleep.h"
#include "combat/combat.h"

static Blow *merge(Blow *first, Blow *second) {
    Blow *merged = NULL, **tail = &merged;
    while (first && second) {
        Blow **least = second->hit.instigator_id < first->hit.instigator_id ? &second : &first;
        *tail = *least;
        tail = &(*least)->next;
        *least = (*least)->next;
    }
    *tail = first ? first : second;
    return merged;
}

/* Stable, so that one instigator's swing, projectiles and debuffs keep that order. */
static Blow *sort_by_instigator(Blow *blows) {
    if (!blows->next) return blows;
    Blow *middle = blows;
    for (const Blow *ahead = blows->next; ahead && ahead->next; ahead = ahead->next->next) middle = middle->next;
    Blow *second = middle->next;
    middle->next = NULL;
    return merge(sort_by_instigator(blows), sort_by_instigator(second));
}

static bool rolls_critical(const Agent *victim, const MusterHit *hit, double probability) {
    if (probability == 0) return false;
    Purpose purpose = hit->causer_kind == MUSTER_CAUSER_AGENT ? FOR_CRITICAL : FOR_PROJECTILE_CRITICAL;
    /* A projectile's id counts hidden shots too, which under fog must change nothing that is seen. */
    int32_t subject = victim->world->scenario.fog ? hit->instigator_id : hit->causer_id;
    uint64_t bits = random_bits(victim->world->scenario.seed, purpose, subject, victim->tick, hit->damaged_id);
    return fraction_of_bits(bits) < probability;
}

static int64_t damage_of(const Agent *victim, Blow *blow) {
    if (blow->hit.causer_kind == MUSTER_CAUSER_DEBUFF) return blow->hit.damage_dealt;
    const MusterDamageConfig *damage = &victim->world->kinds[blow->kind].config->damage;
    const MusterArchetype *own = victim->kind->config;
    const MusterImmunityConfig *immunity = &own->defence.immunity;
    double amount = damage->amount * (1 - immunity->by_type[damage->type]) +
                    own->health.max * damage->percent * (1 - immunity->percent) - own->defence.armor;
    blow->hit.is_critical = rolls_critical(victim, &blow->hit, damage->crit_probability);
    return amount > 0 ? to_points(amount * blow->falloff * (blow->hit.is_critical ? damage->crit_multiplier : 1)) : 0;
}

static void wound(const Agent *victim, Blow *blow) {
    Vitals *vitals = agent_vitals(victim);
    MusterHit *hit = &blow->hit;
    int64_t damage = damage_of(victim, blow);
    hit->damage_dealt = victim->kind->config->health.locked ? 0 : damage < vitals->health ? damage : vitals->health;
    hit->health = vitals->health -= hit->damage_dealt;
    hit->is_kill = vitals->health == 0;
    blow->has_landed = true;
    if (hit->damage_dealt == 0) return;

    vitals->damage_taken = add_saturating(vitals->damage_taken, hit->damage_dealt);
    row_set_add(&victim->chunk->changed_statistics, victim->row);
    chunk_tally(victim->chunk, agent_team(victim))->health -= hit->damage_dealt;
    Tally *attackers = chunk_tally(victim->chunk, blow->team);
    attackers->damage += hit->damage_dealt;
    attackers->kills += hit->is_kill;
    if (hit->is_kill) attackers->score += victim->kind->score;
}

static void react(const Agent *victim) {
    Mind *mind = victim->mind;
    mind->flinch_end_tick = victim->tick + victim->kind->flinch_ticks;
    if (mind->is_asleep && victim->kind->config->sleep.wake_on_hit) {
        wake_up(victim);
        victim->all->think_due[victim->row] = victim->tick;
    }
    mind_animation(victim);
}

void take_blows(const Agent *victim, Blow *blows) {
    if (victim->world->reinforce_radius >= 0) leave_note(victim, NOTE_HURT, (Note){0});
    for (Blow *blow = sort_by_instigator(blows); blow; blow = blow->next) {
        wound(victim, blow);
        if (!blow->hit.is_kill && blow->hit.causer_kind != MUSTER_CAUSER_DEBUFF &&
            victim->world->kinds[blow->kind].has_debuffs) {
            inflict_debuffs(victim, blow);
        }
        MusterHitEvent *event = raise_record(victim, MUSTER_EVENT_HIT, sizeof *event, 0, blow->hit.instigator_id);
        if (event) event->hit = blow->hit;
        trigger_effects(victim, ON_HIT);
        if (blow->hit.is_kill) {
            die(victim, MUSTER_DEATH_OUT_OF_HEALTH, blow->hit.instigator_id);
            return;
        }
    }
    react(victim);
}
