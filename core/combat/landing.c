/* Landing a tick's hits on one victim: their order, their events, and its death or its flinch. */
#include "behaviour/animation.h"
#include "behaviour/life.h"
#include "behaviour/sleep.h"
#include "behaviour/trace.h"
#include "combat/combat.h"

static bool comes_before(const PendingHit *a, const PendingHit *b) {
    return a->result.instigator_id != b->result.instigator_id ? a->result.instigator_id < b->result.instigator_id
                                                              : a->origin < b->origin;
}

static PendingHit *merge(PendingHit *first, PendingHit *second) {
    PendingHit *merged = NULL, **tail = &merged;
    while (first && second) {
        PendingHit **least = comes_before(second, first) ? &second : &first;
        *tail = *least;
        tail = &(*least)->next;
        *least = (*least)->next;
    }
    *tail = first ? first : second;
    return merged;
}

/* This merge sort is stable, so that a list of effects keeps its order. */
static PendingHit *sort_by_instigator(PendingHit *hits) {
    if (!hits->next) return hits;
    PendingHit *middle = hits;
    for (const PendingHit *ahead = hits->next; ahead && ahead->next; ahead = ahead->next->next) middle = middle->next;
    PendingHit *second = middle->next;
    middle->next = NULL;
    return merge(sort_by_instigator(hits), sort_by_instigator(second));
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

static void land_damage(const Agent *victim, PendingHit *hit) {
    apply_damage(victim, hit);
    if (!hit->result.is_kill && (hit->debuffs || hit->approach_speed > 0)) launch_by_weapon(victim, hit);
    if (!hit->result.is_kill && hit->debuffs) inflict_debuffs(victim, hit);
    bool provokes = hit->origin != FROM_DEBUFF && hit->origin != FROM_STATUS && hit->team != MUSTER_NO_TEAM &&
                    agent_enemies(victim) >> hit->team & 1;
    if (victim->archetype->retaliates && provokes) note_provocation(victim, hit->result.instigator_id);
    MusterHitEvent *event = raise_record(victim, MUSTER_EVENT_HIT, sizeof *event, 0, hit->result.instigator_id);
    if (event) event->hit = hit->result;
    cue_fx(victim, FX_CUE_HIT);
    if (hit->result.is_kill) die(victim, MUSTER_DEATH_OUT_OF_HEALTH, hit->result.instigator_id, hit->team);
}

void apply_hits(const Agent *victim, PendingHit *hits) {
    bool is_hurt = false;
    hits = sort_by_instigator(hits);
    for (PendingHit *hit = hits; hit && victim->ai->life == LIFE_ACTIVE; hit = hit->next) {
        if (!hit->effect) land_damage(victim, hit);
        is_hurt |= !hit->effect;
    }
    if (is_hurt && victim->world->reinforce_radius >= 0)
        defer(victim, DEFERRED_REINFORCE_CALL, (Deferred){.call = {agent_position(victim), agent_team(victim)}});
    if (is_hurt && is_alive(victim->ai)) react(victim);
    for (const PendingHit *hit = hits; hit; hit = hit->next) {
        if (hit->effect) apply_effect(victim, hit);
    }
}
