/* Throwing a victim. Its flight is then part of its terrain step. */
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "crowd/station.h"

MusterLaunchConfig launch(const Agent *victim, const PendingHit *hit, MusterLaunchConfig config) {
    double share = victim->archetype->speed > 0 ? 1 - victim->archetype->config->defence.immunity.launch : 0;
    float speed = (float)(config.speed * share),
          up_speed = victim->archetype->flies ? 0 : (float)(config.up_speed * share);
    if (speed == 0 && up_speed == 0) return (MusterLaunchConfig){0};

    const Agents *agents = victim->agents;
    DebuffState *debuff_state = &agents->debuff_states[victim->row];
    debuff_state->thrown_velocity = vec_scale(direction_of_hit(hit), speed);
    if (up_speed > 0) debuff_state->vz = up_speed;
    if (victim->world->rules->keeps_team_details)
        debuff_state->blamed_team = hit->team == MUSTER_NO_TEAM ? 0 : hit->team + 1;
    agent_vitals(victim)->launcher_id = hit->result.instigator_id;
    take_station_if_holding(victim);
    victim->ai->is_thrown = true;
    agents->vx[victim->row] = agents->vy[victim->row] = agents->clearance[victim->row] = 0;
    update_desired_speed(victim);
    return (MusterLaunchConfig){true, speed, up_speed};
}

void launch_by_weapon(const Agent *victim, PendingHit *hit) {
    MusterLaunchConfig config =
        hit->debuffs && hit->debuffs->launch.enable ? hit->debuffs->launch : (MusterLaunchConfig){0};
    if (hit->approach_speed > 0) config.speed += hit->damage->charge.launch * closing_speed(victim, hit);
    config = launch(victim, hit, config);
    hit->result.debuffs.launch_speed = (float)config.speed;
    hit->result.debuffs.launch_up_speed = (float)config.up_speed;
}
