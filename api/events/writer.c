/* Events are written straight from their records, because a stream may carry millions of them and building jansson's
 * values would take many times as long. Each writer reserves room for the longest possible text, and then fills it with
 * no further checks. shapes.c describes the same JSON, and must change with it. */
#include "api/events/writer.h"

#include "api/events/fx_writer.h"
#include "api/json/put.h"
#include "api/support/text.h"

#include <math.h>

/* These bound the text of an event and of each hit in it, with every number and second name at its longest. */
enum { EVENT_BYTES = 1536, HIT_BYTES = 1024 };

/* Each debuff is written with a comma after it, and the last comma becomes the closing brace. */
static char *put_debuffs(char *out, const MusterDebuffInfo *debuffs) {
    out = put(out, ",\"debuffInfo\":{");
    if (debuffs->launch_speed > 0 || debuffs->launch_up_speed > 0) {
        out = put_float(out, "\"launch\":{\"speed\":", debuffs->launch_speed);
        out = put(put_float(out, ",\"upSpeed\":", debuffs->launch_up_speed), "},");
    }
    if (debuffs->slow_strength > 0) {
        out = put_float(out, "\"slow\":{\"strength\":", debuffs->slow_strength);
        out = put(put_float(out, ",\"duration\":", debuffs->slow_duration), "},");
    }
    if (debuffs->over_time_total > 0) {
        out = put_float(out, "\"damageOverTime\":{\"total\":", debuffs->over_time_total);
        out = put_integer(out, ",\"segments\":", debuffs->over_time_segments);
        out = put(put_float(out, ",\"interval\":", debuffs->over_time_interval), "},");
    }
    return put(out - (out[-1] == ','), "}");
}

static char *put_hit(char *out, const MusterHit *hit) {
    out = put_integer(out, ",\"instigatorId\":", hit->instigator_id);
    out = put_name(out, ",\"causerKind\":", &muster_causer_kind_names, hit->causer_kind);
    out = put_integer(out, ",\"causerId\":", hit->causer_id);
    out = put_bool(out, ",\"isCritical\":", hit->is_critical);
    out = put_bool(out, ",\"isKill\":", hit->is_kill);
    out = put_points(out, ",\"dmgDealt\":", hit->damage_dealt);
    if (hit->has_shield) out = put_points(out, ",\"shieldDealt\":", hit->shield_dealt);
    out = put_points(out, ",\"health\":", hit->health);
    out = put_floats(out, ",\"hitDirection\":", hit->direction, 3);
    out = put_floats(out, ",\"hitLocation\":", hit->location, 3);
    return put_debuffs(out, &hit->debuffs);
}

static char *put_attack(char *out, const MusterAttackEvent *event) {
    out = put_integer(out, ",\"projectileId\":", event->projectile_id);
    out = put(out, ",\"dmgResults\":[");
    for (int32_t i = 0; i < event->result_count; i++) {
        if (i > 0) out = put(out, ",");
        out = put_integer(out, "{\"damagedId\":", event->results[i].damaged_id);
        out = put(put_hit(out, &event->results[i]), "}");
    }
    return put(out, "]");
}

static char *put_statistics(char *out, const MusterStatistics *statistics) {
    out = put_points(out, ",\"statistics\":{\"totalDamage\":", statistics->total_damage);
    out = put_points(out, ",\"totalDamageTaken\":", statistics->total_damage_taken);
    out = put_integer(out, ",\"totalKills\":", statistics->total_kills);
    out = put_points(out, ",\"totalScore\":", statistics->total_score);
    return put(put_float(out, ",\"totalTime\":", statistics->total_time), "}");
}

static char *put_animation(char *out, const MusterAnimEvent *event) {
    out = put_name(out, ",\"previousState\":", &muster_anim_state_names, event->previous_state);
    out = put_name(out, ",\"newState\":", &muster_anim_state_names, event->base.state);
    out = put_integer(out, ",\"animData\":{\"index\":", event->index);
    out = put_float(out, ",\"length\":", event->length);
    out = put_integer(out, ",\"startFrame\":", event->start_frame);
    out = put_integer(out, ",\"endFrame\":", event->end_frame);
    out = put_integer(out, "},\"currentAnimInfo\":{\"index\":", event->index);
    out = put_float(out, ",\"playRate\":", event->play_rate);
    return put(put_bool(out, ",\"progress\":0,\"looping\":", event->looping), "}");
}

static char *put_heal(char *out, const MusterHealEvent *event) {
    return put_points(put_points(out, ",\"amount\":", event->amount), ",\"health\":", event->health);
}

static char *put_transform(char *out, const MusterEvents *events, const MusterTransformEvent *event) {
    out = put_text(out, ",\"previousArchetype\":", events->archetype_names[event->previous_archetype]);
    return put_integer(out, ",\"previousTeam\":", event->previous_team);
}

static char *put_ability(char *out, const MusterAbilityEvent *event) {
    out = put_text(out, ",\"name\":", event->name);
    return isnan(event->to[0]) ? out : put_floats(out, ",\"to\":", event->to, 2);
}

static char *put_payload(char *out, const MusterEvents *events, MusterEventType type, const MusterEvent *event) {
    if (type == MUSTER_EVENT_HIT) return put_hit(out, &((const MusterHitEvent *)event)->hit);
    if (type == MUSTER_EVENT_ANIM_STATE_CHANGE) return put_animation(out, (const MusterAnimEvent *)event);
    if (type == MUSTER_EVENT_STATISTICS_CHANGE)
        return put_statistics(out, &((const MusterStatisticsEvent *)event)->statistics);
    const MusterEventKind *kind = &muster_event_kinds[type];
    if (kind->states) out = put_name(out, ",\"state\":", kind->states, event->state);
    if (kind->other_key) out = put_integer(stpcpy(put(out, ",\""), kind->other_key), "\":", event->other_id);
    switch (type) {
    case MUSTER_EVENT_MOVE: return ((const MusterMoveEvent *)event)->blocked ? put(out, ",\"blocked\":true") : out;
    case MUSTER_EVENT_ATTACK: return put_attack(out, (const MusterAttackEvent *)event);
    case MUSTER_EVENT_HEAL: return put_heal(out, (const MusterHealEvent *)event);
    case MUSTER_EVENT_STATUS: return put_text(out, ",\"name\":", ((const MusterStatusEvent *)event)->name);
    case MUSTER_EVENT_TRANSFORM: return put_transform(out, events, (const MusterTransformEvent *)event);
    case MUSTER_EVENT_ABILITY: return put_ability(out, (const MusterAbilityEvent *)event);
    default: return out;
    }
}

static char *put_world_payload(char *out, MusterEventType type, const MusterEvent *event) {
    const MusterTerrainEvent *terrain = (const MusterTerrainEvent *)event;
    const MusterCounterEvent *counter = (const MusterCounterEvent *)event;
    switch (type) {
    case MUSTER_EVENT_TERRAIN:
        return put_floats(put_integer(out, ",\"revision\":", terrain->revision), ",\"area\":", terrain->area, 4);
    case MUSTER_EVENT_TRIGGER: return put_text(out, ",\"name\":", ((const MusterTriggerEvent *)event)->name);
    default:
        out = put_integer(put_text(out, ",\"name\":", counter->name), ",\"team\":", event->team);
        return put_points(out, ",\"value\":", counter->value);
    }
}

static void write_world_event(ApiBuffer *buffer, int32_t tick, MusterEventType type, const MusterEvent *event) {
    char *out = api_buffer_reserve(buffer, EVENT_BYTES);
    if (!out) return;
    out = put_integer(put_name(out, "{\"type\":", &muster_event_type_names, type), ",\"tick\":", tick);
    finish_at(buffer, put(put_world_payload(out, type, event), "}"));
}

void api_write_event(ApiBuffer *buffer, const MusterEvents *events, MusterEventType type, const MusterEvent *event) {
    if (type == MUSTER_EVENT_FX) {
        api_write_fx_event(buffer, events->tick, (const MusterFxEvent *)event);
        return;
    }
    if (event->unique_id == MUSTER_NOBODY) {
        write_world_event(buffer, events->tick, type, event);
        return;
    }
    const char *archetype = events->archetype_names[event->archetype];
    size_t archetype_length = strlen(archetype);
    size_t hit_count = type == MUSTER_EVENT_ATTACK ? (size_t)((const MusterAttackEvent *)event)->result_count
                                                   : type == MUSTER_EVENT_HIT;
    size_t bound = EVENT_BYTES + api_quoted_size_bound(archetype_length) + hit_count * HIT_BYTES;
    char *out = api_buffer_reserve(buffer, bound);
    if (!out) return;
    out = put_name(out, "{\"type\":", &muster_event_type_names, type);
    out = put_integer(out, ",\"tick\":", events->tick);
    out = put_integer(out, ",\"uniqueId\":", event->unique_id);
    out = put(out, ",\"selfEntity\":{");
    if (event->slot != MUSTER_NOBODY) out = put(put_integer(out, "\"slot\":", event->slot), ",");
    out = put_integer(out, "\"team\":", event->team);
    out = api_put_quoted(put(out, ",\"archetype\":"), archetype, archetype_length);
    out = put(put_floats(out, ",\"position\":", event->position, 3), "}");
    finish_at(buffer, put(put_payload(out, events, type, event), "}"));
}

void api_write_outcome(ApiBuffer *buffer, const MusterOutcome *outcome) {
    char *out = api_buffer_reserve(buffer, EVENT_BYTES);
    if (!out) return;
    out = put_integer(out, "{\"type\":\"outcome\",\"tick\":", outcome->tick);
    out = put(out, ",\"winner\":");
    out = outcome->winner == MUSTER_NOBODY ? put(out, "null") : api_put_integer(out, outcome->winner);
    if (outcome->has_alliances) {
        out = put(out, ",\"winners\":[");
        for (uint32_t teams = outcome->winners; teams; teams &= teams - 1)
            out = put_integer(out, out[-1] == '[' ? "" : ",", __builtin_ctz(teams));
        out = put(out, "]");
    }
    finish_at(buffer, put(put_name(out, ",\"reason\":", &muster_outcome_reason_names, outcome->reason), "}"));
}
