/* The effects that change only their subject, and so land in its own chunk. */
#include "behaviour/animation.h"
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "report/report.h"
#include "world/statuses.h"

static void heal(const Agent *subject, const PendingHit *hit) {
    const MusterHealConfig *config = hit->effect->heal.items;
    Vitals *vitals = agent_vitals(subject);
    int64_t amount =
                to_points((config->amount + config->percent * subject->archetype->config->health.max) * hit->power),
            lack = subject->archetype->max_health - vitals->health;
    if (amount > lack) amount = lack;
    if (amount == 0) return;
    vitals->health += amount;
    report_engagement(subject, hit)->healing += amount;
    chunk_team_delta(subject->chunk, agent_team(subject))->health += amount;
    if (hit->team != MUSTER_NO_TEAM) chunk_team_delta(subject->chunk, hit->team)->healing += amount;
    MusterHealEvent *event = raise_record(subject, MUSTER_EVENT_HEAL, sizeof *event, 0, hit->result.instigator_id);
    if (!event) return;
    event->amount = amount;
    event->health = vitals->health;
}

/* Its life timer is made due, so that it plans again before it next moves. */
void follow_statuses(const Agent *agent) {
    agent->agents->life_due[agent->row] = 0;
    const HeldStatus *disabling = disabling_status(agent->world, agent->row);
    if (disabling && config_of_status(agent->world, disabling)->stun)
        agent->agents->vx[agent->row] = agent->agents->vy[agent->row] = 0;
}

static void add_status(const Agent *subject, const PendingHit *hit) {
    int32_t index = find_status(&subject->world->scenario, hit->effect->status);
    if (index < 0) return;
    HeldStatus given = {instigator_of_hit(subject->world, hit), .away = direction_of_hit(hit), .index = (uint8_t)index,
                        .archetype = hit->archetype, .team = hit->team};
    /* One who takes fright by itself turns its back on what it faces. */
    if (given.source.id == agent_id(subject)) given.away = vec_scale(facing_of(subject->agents, subject->row), -1);
    if (status_add(subject, given)) follow_statuses(subject);
    subject->agents->effect_due[subject->row] = subject->tick;
}

static void cleanse(const Agent *subject, const PendingHit *hit) {
    HeldStatus *held =
        find_held_status(subject->world, subject->row, find_status(&subject->world->scenario, hit->effect->cleanse));
    if (!held) return;
    status_remove(subject, held);
    follow_statuses(subject);
}

void apply_effect(const Agent *subject, const PendingHit *hit) {
    const MusterEffect *effect = hit->effect;
    if (!is_present(subject->agents, subject->row) && !muster_effect_needs_no_subject(effect)) return;
    if (effect->heal.items) {
        heal(subject, hit);
    } else if (effect->status) {
        add_status(subject, hit);
    } else if (effect->cleanse) {
        cleanse(subject, hit);
    } else if (effect->launch.items) {
        launch(subject, hit, *effect->launch.items);
        request_animation(subject);
    } else {
        defer(subject, DEFERRED_EFFECT, (Deferred){.landed.hit = hit});
    }
}
