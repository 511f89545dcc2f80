/* Applying a tick's hits to one victim: the damage formula, the statistics, the events, and its death or its flinch. */
#include "behaviour/animation.h"
#include "behaviour/life.h"
#include "behaviour/sleep.h"
#include "behaviour/trace.h"
#include "combat/combat.h"

static PendingHit *merge(PendingHit *first, PendingHit *second) {
    PendingHit *merged = NULL, **tail = &merged;
    while (first && second) {
        PendingHit **least = second->result.instigator_id < first->result.instigator_id ? &second : &first;
        *tail = *least;
        tail = &(*least)->next;
        *least = (*least)->next;
    }
    *tail = first ? first : second;
    return merged;
}

/* This merge sort is stable, so that one instigator's swing, projectiles and debuffs keep that order. */
static PendingHit *sort_by_instigator(PendingHit *hits) {
    if (!hits->next) return hits;
    PendingHit *middle = hits;
    for (const PendingHit *ahead = hits->next; ahead && ahead->next; ahead = ahead->next->next) middle = middle->next;
    PendingHit *second = middle->next;
    middle->next = NULL;
    return merge(sort_by_instigator(hits), sort_by_instigator(second));
}

static bool rolls_critical(const Agent *victim, const MusterHit *hit, double probability) {
    if (probability == 0) return false;
    RandomStream stream = hit->causer_kind == MUSTER_CAUSER_AGENT ? RANDOM_CRITICAL : RANDOM_PROJECTILE_CRITICAL;
    /* Projectile ids also count hidden shots, so under fog a roll by that id would reveal them. */
    int32_t subject = victim->world->scenario.fog ? hit->instigator_id : hit->causer_id;
    uint64_t bits = random_bits(victim->world->scenario.seed, stream, subject, victim->tick, hit->damaged_id);
    return fraction_of_bits(bits) < probability;
}

/* Returns the hit's damage in MUSTER_POINTs, after immunity, armour, falloff and the roll for a critical hit. */
static int64_t damage_of(const Agent *victim, PendingHit *hit) {
    if (hit->result.causer_kind == MUSTER_CAUSER_DEBUFF) return hit->result.damage_dealt;
    const MusterDamageConfig *damage = &victim->world->archetypes[hit->archetype].config->damage;
    const MusterArchetype *own = victim->archetype->config;
    const MusterImmunityConfig *immunity = &own->defence.immunity;
    double amount = damage->amount * (1 - immunity->by_type[damage->type]) +
                    own->health.max * damage->percent * (1 - immunity->percent) - own->defence.armor;
    hit->result.is_critical = rolls_critical(victim, &hit->result, damage->crit_probability);
    return amount > 0 ? to_points(amount * hit->falloff * (hit->result.is_critical ? damage->crit_multiplier : 1)) : 0;
}

static void apply_damage(const Agent *victim, PendingHit *hit) {
    Vitals *vitals = agent_vitals(victim);
    MusterHit *result = &hit->result;
    int64_t damage = damage_of(victim, hit);
    if (victim->archetype->config->health.locked) damage = 0;
    result->damage_dealt = damage < vitals->health ? damage : vitals->health;
    result->health = vitals->health -= result->damage_dealt;
    result->is_kill = vitals->health == 0;
    hit->has_landed = true;
    if (result->damage_dealt == 0) return;

    vitals->damage_taken = add_saturating(vitals->damage_taken, result->damage_dealt);
    row_set_add(&victim->chunk->changed_statistics, victim->row);
    chunk_team_delta(victim->chunk, agent_team(victim))->health -= result->damage_dealt;
    TeamDelta *attackers = chunk_team_delta(victim->chunk, hit->team);
    attackers->damage += result->damage_dealt;
    attackers->kills += result->is_kill;
    if (result->is_kill) attackers->score += victim->archetype->score;
}

/* A victim that survives its hits flinches, and may wake up. */
static void react(const Agent *victim) {
    AiState *ai = victim->ai;
    ai->flinch_end_tick = victim->tick + victim->archetype->flinch_ticks;
    if (ai->is_asleep && victim->archetype->config->sleep.wake_on_hit) {
        wake_up(victim);
        victim->agents->think_due[victim->row] = victim->tick;
    }
    request_animation(victim);
}

void apply_hits(const Agent *victim, PendingHit *hits) {
    if (victim->world->reinforce_radius >= 0) defer(victim, DEFERRED_REINFORCE_CALL, (Deferred){0});
    for (PendingHit *hit = sort_by_instigator(hits); hit; hit = hit->next) {
        apply_damage(victim, hit);
        if (!hit->result.is_kill && hit->result.causer_kind != MUSTER_CAUSER_DEBUFF &&
            victim->world->archetypes[hit->archetype].has_debuffs) {
            inflict_debuffs(victim, hit);
        }
        if (victim->archetype->retaliates && hit->team != agent_team(victim) &&
            hit->result.causer_kind != MUSTER_CAUSER_DEBUFF)
            note_provocation(victim, hit->result.instigator_id);
        MusterHitEvent *event = raise_record(victim, MUSTER_EVENT_HIT, sizeof *event, 0, hit->result.instigator_id);
        if (event) event->hit = hit->result;
        cue_fx(victim, FX_CUE_HIT);
        if (hit->result.is_kill) {
            die(victim, MUSTER_DEATH_OUT_OF_HEALTH, hit->result.instigator_id);
            return;
        }
    }
    react(victim);
}
