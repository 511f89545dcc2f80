/* These tables describe each event that writer.c and fx_writer.c write, for the OpenAPI document. */
#include "api/events/shapes.h"

#include "muster/events.h"

static const ApiMember self[] = {
    {"slot", API_INTEGER, API_OPTIONAL, .help = "In the pool. A later agent may reuse it. A seat gets none."},
    {"team", API_INTEGER, .help = "From 0 to 15."},
    {"archetype", API_TEXT, .help = "Its name."},
    {"position", API_VECTOR, .length = 3, .help = "In metres."},
};
static const ApiShape self_shape = {"SelfEntity", "The agent that raised an event.", API_MEMBERS(self)};

static const ApiMember agent_event[] = {
    {"tick", API_INTEGER, .help = "When it happened."},
    {"uniqueId", API_INTEGER, .help = "To whom."},
    {"selfEntity", API_SHAPE, .shape = &self_shape},
};
static const ApiShape agent_event_shape = {"AgentEvent", "What every agent event has.", API_MEMBERS(agent_event)};

static const ApiMember launch[] = {
    {"speed", API_NUMBER, .help = "Away from the source, in metres a second."},
    {"upSpeed", API_NUMBER, .help = "Upwards."},
};
static const ApiShape launch_shape = {"LaunchInfo", "A launch that was applied.", API_MEMBERS(launch)};

static const ApiMember slow[] = {
    {"strength", API_NUMBER, .help = "The part of its speed that the victim loses."},
    {"duration", API_NUMBER, .help = "In seconds."},
};
static const ApiShape slow_shape = {"SlowInfo", "A slow that was applied.", API_MEMBERS(slow)};

static const ApiMember over_time[] = {
    {"total", API_NUMBER, .help = "Over all segments."},
    {"segments", API_INTEGER, .help = "How many hits it comes in."},
    {"interval", API_NUMBER, .help = "Seconds before each."},
};
static const ApiShape over_time_shape = {"DamageOverTimeInfo", "A stack that was applied.", API_MEMBERS(over_time)};

static const ApiMember debuffs[] = {
    {"launch", API_SHAPE, API_OPTIONAL, .shape = &launch_shape},
    {"slow", API_SHAPE, API_OPTIONAL, .shape = &slow_shape},
    {"damageOverTime", API_SHAPE, API_OPTIONAL, .shape = &over_time_shape},
};
static const ApiShape debuffs_shape = {"DebuffInfo", "The debuffs of a hit, after immunity.", API_MEMBERS(debuffs)};

static const ApiMember hit[] = {
    {"instigatorId", API_INTEGER, .help = "The agent that is credited; -1 for none."},
    {"causerKind", API_ENUM, .names = &muster_causer_kind_names, .help = "What dealt it."},
    {"causerId", API_INTEGER, .help = "The agent or projectile; for a debuff or effect, the agent that it came from."},
    {"isCritical", API_BOOLEAN, .help = "Whether the critical roll succeeded."},
    {"isKill", API_BOOLEAN, .help = "Whether it took the last of the victim's health."},
    {"dmgDealt", API_NUMBER, .help = "The health that it took."},
    {"shieldDealt", API_NUMBER, API_OPTIONAL, .help = "What it took from the shield, of a victim who has one."},
    {"health", API_NUMBER, .help = "What the victim has left."},
    {"hitDirection", API_VECTOR, .length = 3, .help = "From the source to the victim."},
    {"hitLocation", API_VECTOR, .length = 3, .help = "Where it landed."},
    {"debuffInfo", API_SHAPE, .shape = &debuffs_shape},
};
static const ApiShape hit_shape = {"Hit", "One hit on one victim.", API_MEMBERS(hit)};
static const ApiShape agent_hit_shape = {"AgentHit", "A hit as an event.", API_MEMBERS(hit),
                                         .base = &agent_event_shape};

static const ApiMember damage_result[] = {{"damagedId", API_INTEGER, .help = "The victim."}};
static const ApiShape damage_result_shape = {"DamageResult", "What an attack did to one victim.",
                                             API_MEMBERS(damage_result), .base = &hit_shape};

static const ApiMember clip[] = {
    {"index", API_INTEGER, .help = "The renderer's number for the clip."},
    {"length", API_NUMBER, .help = "In seconds, at a play rate of 1."},
    {"startFrame", API_INTEGER, .help = "From the archetype."},
    {"endFrame", API_INTEGER, .help = "From the archetype."},
};
static const ApiShape clip_shape = {"AnimData", "The clip that was drawn.", API_MEMBERS(clip)};

static const ApiMember playback[] = {
    {"index", API_INTEGER, .help = "The clip."},
    {"playRate", API_NUMBER, .help = "How fast to play it."},
    {"progress", API_NUMBER, .help = "Where to start it, from 0 to 1."},
    {"looping", API_BOOLEAN, .help = "Whether it repeats."},
};
static const ApiShape playback_shape = {"AnimInfo", "How to play a clip.", API_MEMBERS(playback)};

#define TYPE(name) "type", API_CONSTANT, .text = (name)
#define STATE(type) "state", API_EVENT_STATE, .event_type = (type), .help = "What changed."

static const ApiMember pool[] = {{TYPE("pool")}, {STATE(MUSTER_EVENT_POOL)}};
static const ApiMember appear[] = {{TYPE("appear")}};
static const ApiMember sleeping[] = {{TYPE("sleep")}, {STATE(MUSTER_EVENT_SLEEP)}};
static const ApiMember patrol[] = {{TYPE("patrol")}, {STATE(MUSTER_EVENT_PATROL)}};
static const ApiMember move[] = {{TYPE("move")},
                                 {STATE(MUSTER_EVENT_MOVE)},
                                 {"blocked", API_BOOLEAN, API_OPTIONAL,
                                  .help = "Only on an ARRIVED short of the goal, because no way leads there."}};
static const ApiMember trace[] = {
    {TYPE("trace")}, {STATE(MUSTER_EVENT_TRACE)}, {"traceResultId", API_INTEGER, .help = "The target; -1 for none."}};
static const ApiMember chase[] = {
    {TYPE("chase")}, {STATE(MUSTER_EVENT_CHASE)}, {"targetId", API_INTEGER, .help = "Whom it chases."}};
static const ApiMember reinforce[] = {
    {TYPE("reinforce")}, {STATE(MUSTER_EVENT_REINFORCE)}, {"allyId", API_INTEGER, .help = "Whom it comes to help."}};
static const ApiMember attack[] = {
    {TYPE("attack")},
    {STATE(MUSTER_EVENT_ATTACK)},
    {"attackTargetId", API_INTEGER, .help = "Whom it attacks."},
    {"projectileId", API_INTEGER, .help = "What this HIT fired; otherwise -1."},
    {"dmgResults", API_SHAPE, API_LIST, .shape = &damage_result_shape, .help = "Empty but for a HIT that landed."},
};
static const ApiMember hit_taken[] = {{TYPE("hit")}};
static const ApiMember statistics_change[] = {{TYPE("statisticsChange")},
                                              {"statistics", API_SHAPE, .shape = &api_statistics_shape}};
static const ApiMember death[] = {
    {TYPE("death")},
    {STATE(MUSTER_EVENT_DEATH)},
    {"instigatorId", API_INTEGER, .help = "The killer; for a fall, who launched it; -1 for none."},
};
static const ApiMember anim_state_change[] = {
    {TYPE("animStateChange")},
    {"previousState", API_ENUM, .names = &muster_anim_state_names, .help = "At first IDLE."},
    {"newState", API_ENUM, .names = &muster_anim_state_names, .help = "What to play now."},
    {"animData", API_SHAPE, .shape = &clip_shape},
    {"currentAnimInfo", API_SHAPE, .shape = &playback_shape},
};
static const ApiMember fx[] = {
    {TYPE("fx")},
    {"tick", API_INTEGER, .help = "When it happened."},
    {"operation", API_EVENT_STATE, .event_type = MUSTER_EVENT_FX, .help = "What a renderer should do."},
    {"hostId", API_INTEGER, .help = "The host."},
    {"ownerUniqueId", API_INTEGER, .help = "The agent that it belongs to; -1 for none."},
    {"reason", API_ENUM, API_OPTIONAL, .names = &muster_fx_end_reason_names, .help = "Of a DESTROY."},
};
static const ApiMember terrain[] = {
    {TYPE("terrain")},
    {"tick", API_INTEGER, .help = "The first tick after the edits."},
    {"revision", API_INTEGER, .help = "How many edits the terrain has now had."},
    {"area", API_VECTOR, .length = 4, .help = "All that changed is within this rectangle x0, y0, x1, y1."},
};
static const ApiMember heal[] = {
    {TYPE("heal")},
    {"instigatorId", API_INTEGER, .help = "The healer; -1 for none."},
    {"amount", API_NUMBER, .help = "The health that it gained."},
    {"health", API_NUMBER, .help = "What it has now."},
};
static const ApiMember status[] = {
    {TYPE("status")},
    {STATE(MUSTER_EVENT_STATUS)},
    {"instigatorId", API_INTEGER, .help = "Who last gave it; -1 for none."},
    {"name", API_TEXT, .help = "Of the status."},
};
static const ApiMember transform[] = {
    {TYPE("transform")},
    {"instigatorId", API_INTEGER, .help = "Who changed it; -1 for none."},
    {"previousArchetype", API_TEXT, .help = "Its new archetype is in selfEntity."},
    {"previousTeam", API_INTEGER, .help = "So is its new team."},
};
static const ApiMember ability[] = {
    {TYPE("ability")},
    {STATE(MUSTER_EVENT_ABILITY)},
    {"targetId", API_INTEGER, .help = "Whom it is aimed at; -1 for a point or the caster."},
    {"name", API_TEXT, .help = "Of the ability."},
    {"to", API_VECTOR, API_OPTIONAL, .length = 2, .help = "The point of aim. A seat gets none that it cannot see."},
};
static const ApiMember trigger[] = {
    {TYPE("trigger")},
    {"tick", API_INTEGER, .help = "It fired at the end of this tick."},
    {"name", API_TEXT, .help = "As in the scenario."},
};
static const ApiMember counter[] = {
    {TYPE("counter")},
    {"tick", API_INTEGER, .help = "One event covers all changes up to the end of this tick."},
    {"name", API_TEXT, .help = "Of the counter."},
    {"team", API_INTEGER, .help = "Whose."},
    {"value", API_NUMBER, .help = "What it is now."},
};
static const ApiMember outcome[] = {{TYPE("outcome")}};

static const ApiShape variants[] = {
    {"PoolEvent", "An agent took a slot, or gave it back.", API_MEMBERS(pool), .base = &agent_event_shape},
    {"AppearEvent", "An agent began to appear.", API_MEMBERS(appear), .base = &agent_event_shape},
    {"SleepEvent", "An agent fell asleep or woke.", API_MEMBERS(sleeping), .base = &agent_event_shape},
    {"PatrolEvent", "A patrol changed its state.", API_MEMBERS(patrol), .base = &agent_event_shape},
    {"MoveEvent", "An agent set out for a goal, or arrived.", API_MEMBERS(move), .base = &agent_event_shape},
    {"TraceEvent", "A search for a target changed its state.", API_MEMBERS(trace), .base = &agent_event_shape},
    {"ChaseEvent", "A chase changed its state.", API_MEMBERS(chase), .base = &agent_event_shape},
    {"ReinforceEvent", "An agent set out to help an ally, or stopped.", API_MEMBERS(reinforce),
     .base = &agent_event_shape},
    {"AttackEvent", "An attack changed its state.", API_MEMBERS(attack), .base = &agent_event_shape},
    {"HitEvent", "An agent was hit.", API_MEMBERS(hit_taken), .base = &agent_hit_shape},
    {"StatisticsChangeEvent", "An agent's totals changed.", API_MEMBERS(statistics_change), .base = &agent_event_shape},
    {"DeathEvent", "An agent died.", API_MEMBERS(death), .base = &agent_event_shape},
    {"AnimStateChangeEvent", "An agent's animation changed.", API_MEMBERS(anim_state_change),
     .base = &agent_event_shape},
    {"FxEvent", "A command for renderers.", API_MEMBERS(fx), .base = &api_fx_placement_shape},
    {"TerrainEvent", "The terrain was edited.", API_MEMBERS(terrain)},
    {"HealEvent", "An agent was healed.", API_MEMBERS(heal), .base = &agent_event_shape},
    {"StatusEvent", "A status began or ended.", API_MEMBERS(status), .base = &agent_event_shape},
    {"TransformEvent", "An agent changed its archetype or team.", API_MEMBERS(transform), .base = &agent_event_shape},
    {"AbilityEvent", "A cast changed its state.", API_MEMBERS(ability), .base = &agent_event_shape},
    {"TriggerEvent", "A trigger fired.", API_MEMBERS(trigger)},
    {"CounterEvent", "A team's counter changed.", API_MEMBERS(counter)},
    {"OutcomeEvent", "The battle was decided.", API_MEMBERS(outcome), .base = &api_outcome_shape},
};
const ApiShape api_event_shape = {"Event", "Something that happened in a tick.", .variants = variants,
                                  .variant_count = MUSTER_COUNT_OF(variants)};
