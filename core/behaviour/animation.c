/* Choosing an agent's animation state by priority, and drawing a clip for it. */
#include "behaviour/animation.h"

MusterAnimState wanted_animation(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (ai->life == LIFE_CORPSE) return MUSTER_ANIM_DYING;
    if (ai->montage_end_tick > agent->tick) return MUSTER_ANIM_MONTAGE;
    if (ai->life == LIFE_APPEARING) return MUSTER_ANIM_APPEARING;
    if (is_swinging(ai) && ai->swing != MUSTER_SWING_AIMING) return MUSTER_ANIM_ATTACKING;
    if (ai->is_thrown &&
        (agent->agents->z[agent->row] != agent_ground(agent) || !is_present(agent->agents, agent->row)))
        return MUSTER_ANIM_FALLING;
    if (ai->flinch_end_tick > agent->tick) return MUSTER_ANIM_BEING_HIT;
    if (ai->is_asleep) return MUSTER_ANIM_SLEEPING;
    return agent->agents->desired_speed[agent->row] > 0 ? MUSTER_ANIM_MOVE : MUSTER_ANIM_IDLE;
}

static MusterClip draw_clip(const Agent *agent, MusterAnimState state) {
    if (state == MUSTER_ANIM_MONTAGE) return find_clip(agent->archetype, state, agent_nav(agent)->subject);
    const MusterClipList *clips = &agent->archetype->config->animations.clips[state];
    if (clips->count == 0) return agent->archetype->default_clip;
    return clips->items[index_of_bits(agent_random(agent, RANDOM_CLIP, 0), clips->count)];
}

/* Returns the rate that stretches a clip to fill a state of known length, or 1 for other states. */
static float play_rate(const Agent *agent, MusterAnimState state, double clip_seconds) {
    double seconds = state_seconds(agent->world, agent->row, state);
    return seconds >= 1e-6 && clip_seconds > 0 ? (float)(clip_seconds / seconds) : 1;
}

static void play(const Agent *agent, MusterAnimState state) {
    MusterClip clip = draw_clip(agent, state);
    MusterAnimEvent *event =
        raise_record(agent, MUSTER_EVENT_ANIM_STATE_CHANGE, sizeof *event, (int)state, MUSTER_NOBODY);
    if (event) {
        event->previous_state = agent->ai->animation;
        event->looping = muster_animation_loops(state);
        event->index = clip.index;
        event->start_frame = clip.start_frame;
        event->end_frame = clip.end_frame;
        event->length = (float)clip.length;
        event->play_rate = play_rate(agent, state, clip.length);
    }
    agent->ai->animation = (uint8_t)state;
    agent->ai->clip = clip.index;
    agent->ai->clip_tick = agent->tick;
}

void animate(const Agent *agent) {
    const AiState *ai = agent->ai;
    MusterAnimState state = wanted_animation(agent);
    bool is_other_montage = state == MUSTER_ANIM_MONTAGE && ai->clip != agent_nav(agent)->subject;
    bool is_other_swing = state == MUSTER_ANIM_ATTACKING && has_unshown_swing(agent);
    if (state != ai->animation || is_other_montage || is_other_swing) play(agent, state);
    agent->agents->animation_due[agent->row] = state == MUSTER_ANIM_BEING_HIT ? ai->flinch_end_tick : NEVER_TICK;
}
