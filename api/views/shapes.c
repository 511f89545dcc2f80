/* These tables describe the JSON that views.c and results.c write. A test fails when they and the writers disagree. */
#include "api/views/shapes.h"

#include "api/events/shapes.h"
#include "muster/world.h"

static const ApiMember team[] = {
    {"team", API_INTEGER, .help = "From 0 to 15."},
    {"alive", API_INTEGER, .help = "Its living agents."},
    {"dead", API_INTEGER, .help = "How many of its agents have died."},
    {"health", API_NUMBER, .help = "Of its living agents together."},
    {"kills", API_INTEGER, .help = "By its agents, living or not."},
    {"damage", API_NUMBER, .help = "Dealt by its agents, living or not."},
    {"score", API_NUMBER, .help = "For those kills."},
    {"friendlyKills", API_INTEGER, API_OPTIONAL,
     .help = "The part of kills that was of its own side. This and the rest need rules 2."},
    {"friendlyDamage", API_NUMBER, API_OPTIONAL, .help = "The part of damage that was to its own side."},
    {"damageTaken", API_NUMBER, API_OPTIONAL, .help = "The health that its agents lost to hits, as in its report."},
    {"fallKills", API_INTEGER, API_OPTIONAL,
     .help = "Enemies who fell to their death after its launch. They are no part of kills."},
    {"shieldDamage", API_NUMBER, API_OPTIONAL,
     .help = "What its agents took from shields, which is no part of damage."},
    {"healing", API_NUMBER, API_OPTIONAL, .help = "The health that its agents' effects gave."},
    {"counters", API_NUMBER, API_MAP | API_OPTIONAL,
     .help = "By name, if the scenario has any. A list of worlds lacks this and the next."},
    {"powerReadyTicks", API_INTEGER, API_MAP | API_OPTIONAL,
     .help = "Each of its powers can be used once the world is at this tick."},
};
const ApiShape api_team_shape = {"Team", "The totals of one team.", API_MEMBERS(team)};

static const ApiMember skipped[] = {
    {"agents", API_INTEGER, .help = "Past maxAgents."},
    {"fxHosts", API_INTEGER, .help = "Past maxFxHosts."},
    {"projectiles", API_INTEGER, .help = "Past maxProjectiles."},
};
static const ApiShape skipped_shape = {"Skipped", "What ticks did not add, because of a limit.", API_MEMBERS(skipped)};

static const ApiMember seat[] = {
    {"name", API_TEXT, .help = "As in the scenario."},
    {"teams", API_INTEGER, API_LIST, .help = "Those that it orders."},
};
static const ApiShape seat_shape = {"OwnSeat", "The seat that is asking.", API_MEMBERS(seat)};

static const ApiMember world[] = {
    {"id", API_TEXT, .help = "Its name in paths."},
    {"description", API_TEXT, .help = "Free text."},
    {"epoch", API_INTEGER, .help = "Starts at 1, and rises with each reset or resync."},
    {"tick", API_INTEGER, .help = "The last tick that ran; 0 in a new world."},
    {"running", API_BOOLEAN, .help = "Whether ticks follow the clock."},
    {"speed", API_NUMBER, .help = "Of a running world, as a multiple of real time."},
    {"rules", API_INTEGER, .help = "The version of the simulation's rules that it runs under."},
    {"tickRate", API_INTEGER, .help = "Ticks in a simulated second."},
    {"seed", API_INTEGER, API_OPTIONAL, .help = "All randomness comes from it. A seat gets none."},
    {"size", API_VECTOR, .length = 2, .help = "Of the field, in metres."},
    {"terrainRevision", API_INTEGER, .help = "How many edits its terrain has had."},
    {"outcome", API_SHAPE, API_NULLABLE, .shape = &api_outcome_shape, .help = "Null while the battle is open."},
    {"teams", API_SHAPE, API_LIST, .shape = &api_team_shape,
     .help = "Those that have had agents, or have a part in its game. A seat gets those of its own side."},
    {"seat", API_SHAPE, API_OPTIONAL, .shape = &seat_shape, .help = "For a seat: itself."},
    {"agentCount", API_INTEGER, .help = "The living."},
    {"fxHostCount", API_INTEGER, .help = "Networked and local, delayed or active."},
    {"skipped", API_SHAPE, API_OPTIONAL, .shape = &skipped_shape, .help = "A seat gets none."},
    {"warnings", API_TEXT, API_LIST | API_OPTIONAL, .help = "The values of the request that were adjusted."},
};
const ApiShape api_world_shape = {"World", "One battle.", API_MEMBERS(world)};

static const ApiMember pool[] = {
    {"active", API_INTEGER, .help = "Slots in use."},
    {"idle", API_INTEGER, .help = "Slots that wait to be reused."},
};
static const ApiShape pool_shape = {"Pool", "The slots of one pool.", API_MEMBERS(pool)};

static const ApiMember host_pool[] = {
    {"nextExpiryTick", API_INTEGER, API_NULLABLE, .help = "When the next idle slot is freed; null when none is idle."},
};
static const ApiShape host_pool_shape = {"FxHostPool", "The slots of one pool of FX hosts.", API_MEMBERS(host_pool),
                                         .base = &pool_shape};

static const ApiMember pools[] = {
    {"agents", API_SHAPE, .shape = &pool_shape},
    {"networkedFxHosts", API_SHAPE, .shape = &host_pool_shape},
    {"localFxHosts", API_SHAPE, .shape = &host_pool_shape},
};
const ApiShape api_pools_shape = {"Pools", "The pools of a world.", API_MEMBERS(pools)};

static const ApiMember hash[] = {
    {"tick", API_INTEGER, .help = "The last tick that had run."},
    {"hash", API_HASH, .help = "The same on every machine."},
};
const ApiShape api_hash_shape = {"StateHash", "The hash of a world's state.", API_MEMBERS(hash)};

static const ApiMember debuffs[] = {
    {"isLaunched", API_BOOLEAN, .help = "Whether a launch is still carrying it."},
    {"slowStacks", API_INTEGER, .help = "How many slows it has."},
    {"speedFactor", API_NUMBER, .help = "What they and its statuses make of its speed; 1 with none."},
    {"damageOverTimeStacks", API_INTEGER, .help = "How many stacks of damage over time it has."},
    {"damageOverTimeLeft", API_NUMBER, .help = "What they have yet to deal."},
};
static const ApiShape debuffs_shape = {"AgentDebuffs", "The debuffs that an agent suffers.", API_MEMBERS(debuffs)};

static const ApiMember held_status[] = {
    {"name", API_TEXT, .help = "One of the scenario's statuses."},
    {"stacks", API_INTEGER, .help = "From 1 to its maxStacks."},
    {"endTick", API_INTEGER, API_NULLABLE, .help = "It ends in this tick; null if it is unlimited."},
};
static const ApiShape held_status_shape = {"AgentStatus", "A status that an agent has.", API_MEMBERS(held_status)};

static const ApiMember cooldown[] = {
    {"name", API_TEXT, .help = "One of its archetype's abilities."},
    {"readyTick", API_INTEGER, .help = "The first tick in which it could begin to cast it, energy permitting."},
};
static const ApiShape cooldown_shape = {"AgentCooldown", "When an ability is ready.", API_MEMBERS(cooldown)};

static const ApiMember agent[] = {
    {"uniqueId", API_INTEGER, .help = "From 1, in spawn order, and never reused."},
    {"slot", API_INTEGER, API_OPTIONAL, .help = "In the pool. A later agent may reuse it. A seat gets none."},
    {"team", API_INTEGER, .help = "Different teams are enemies, unless they are allied."},
    {"archetype", API_TEXT, .help = "Its name."},
    {"alive", API_BOOLEAN, .help = "False for a corpse."},
    {"position", API_VECTOR, .length = 3, .help = "In metres; z is up."},
    {"velocity", API_VECTOR, .length = 3, .help = "In metres a second."},
    {"facing", API_NUMBER, .help = "Degrees counter-clockwise from +x."},
    {"health", API_NUMBER, .help = "What is left."},
    {"shield", API_NUMBER, API_OPTIONAL, .help = "What is left, if its archetype has one."},
    {"energy", API_NUMBER, API_OPTIONAL, .help = "What is left, if its archetype has any."},
    {"statuses", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &held_status_shape,
     .help = "If the scenario defines any."},
    {"cooldowns", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &cooldown_shape,
     .help = "If its archetype has abilities."},
    {"targetId", API_INTEGER, .help = "-1 for none."},
    {"order", API_CONFIG, API_NULLABLE, .schema = &muster_order_schema, .help = "Null for none."},
    {"queuedOrders", API_INTEGER, API_OPTIONAL, .help = "How many orders wait behind that one, if any do."},
    {"animState", API_ENUM, .names = &muster_anim_state_names, .help = "What a renderer should play."},
    {"attackState", API_ENUM, .names = &muster_swing_state_names, .help = "How far its attack has come."},
    {"readyTick", API_INTEGER, .help = "The first tick in which it could begin a swing."},
    {"receiver", API_TEXT, API_NULLABLE, .help = "The receiver that it is bound to."},
    {"debuffs", API_SHAPE, .shape = &debuffs_shape},
    {"statistics", API_SHAPE, API_OPTIONAL, .shape = &api_statistics_shape, .help = "A seat gets none of an enemy."},
};
const ApiShape api_agent_shape = {"Agent", "One agent, or its corpse.", API_MEMBERS(agent)};

static const ApiMember projectile[] = {
    {"id", API_INTEGER, .help = "The projectileId of the attack that fired it."},
    {"instigatorId", API_INTEGER, .help = "Who fired it."},
    {"team", API_INTEGER, .help = "The instigator's."},
    {"position", API_VECTOR, .length = 3, .help = "In metres."},
    {"velocity", API_VECTOR, .length = 3, .help = "In metres a second."},
};
const ApiShape api_projectile_shape = {"Projectile", "One projectile in flight.", API_MEMBERS(projectile)};

static const MusterEnum host_states = {(const char *const[]){"DELAYED", "ACTIVE"}, 2};
static const ApiMember fx_host[] = {
    {"id", API_INTEGER, .help = "Those of local hosts start at 2^30."},
    {"state", API_ENUM, .names = &host_states, .help = "DELAYED until its SPAWN."},
    {"ownerId", API_INTEGER, .help = "The agent that it belongs to; -1 for none."},
    {"pairedFxEntityActive", API_BOOLEAN, .help = "Whether the paired entity is switched on."},
};
const ApiShape api_fx_host_shape = {"FxHost", "A pooled entity that owns one visual effect.", API_MEMBERS(fx_host),
                                    .base = &api_fx_placement_shape};

static const ApiMember command_reply[] = {
    {"tick", API_INTEGER, .help = "The command was applied after this tick. Its events belong to the next."},
    {"warnings", API_TEXT, API_LIST, .help = "The values of the request that were adjusted."},
};
static const ApiShape command_reply_shape = {"CommandReply", "What every command answers.", API_MEMBERS(command_reply)};

static const ApiMember group[] = {
    {"firstId", API_INTEGER, .help = "The others follow it. -1 when none was made, as with a wave yet to come."},
    {"count", API_INTEGER, .help = "How many were made."},
};
static const ApiShape group_shape = {"SpawnedGroup", "The agents of one spawn.", API_MEMBERS(group)};

static const ApiMember spawn_reply[] = {
    {"groups", API_SHAPE, API_LIST, .shape = &group_shape, .help = "One for each spawn."}};
const ApiShape api_spawn_reply_shape = {"SpawnReply", "The agents that were made.", API_MEMBERS(spawn_reply),
                                        .base = &command_reply_shape};

static const ApiMember rejection[] = {
    {"uniqueId", API_INTEGER, .help = "The agent."},
    {"reason", API_ENUM, .names = &muster_reject_reason_names, .help = "Why."},
};
static const ApiShape rejection_shape = {"Rejection", "An agent that a command left out.", API_MEMBERS(rejection)};

static const ApiMember applied[] = {
    {"applied", API_INTEGER, .help = "To how many agents."},
    {"rejected", API_SHAPE, API_LIST, .shape = &rejection_shape, .help = "The others."},
};
const ApiShape api_order_result_shape = {"OrderResult", "What became of one order.", API_MEMBERS(applied)};
const ApiShape api_despawn_reply_shape = {"DespawnReply", "The agents that will be recycled.", API_MEMBERS(applied),
                                          .base = &command_reply_shape};

static const ApiMember apply_reply[] = {{"applied", API_INTEGER, .help = "How many agents were picked."}};
const ApiShape api_apply_reply_shape = {"ApplyReply", "The effects will land in the next tick.",
                                        API_MEMBERS(apply_reply), .base = &command_reply_shape};

static const ApiMember query_reply[] = {
    {"tick", API_INTEGER, .help = "The last tick that ran."},
    {"agents", API_INTEGER, API_LIST, .help = "Their uniqueIds: rising, or with limit or sortMode in that order."},
};
const ApiShape api_query_reply_shape = {"QueryReply", "The agents that a selector picks.", API_MEMBERS(query_reply)};

static const ApiMember terrain_reply[] = {{"revision", API_INTEGER, .help = "How many edits the terrain has now had."}};
const ApiShape api_terrain_reply_shape = {"TerrainReply", "The terrain was edited.", API_MEMBERS(terrain_reply),
                                          .base = &command_reply_shape};

static const ApiMember order_reply[] = {
    {"results", API_SHAPE, API_LIST, .shape = &api_order_result_shape, .help = "One for each order."}};
const ApiShape api_order_reply_shape = {"OrderReply", "What became of the orders.", API_MEMBERS(order_reply),
                                        .base = &command_reply_shape};

static const ApiMember fx_spawn_reply[] = {
    {"ids", API_INTEGER, API_LIST, .help = "Of the hosts that were made, in the order of the request."}};
const ApiShape api_fx_spawn_reply_shape = {"FxSpawnReply", "The hosts that were made.", API_MEMBERS(fx_spawn_reply),
                                           .base = &command_reply_shape};

static const ApiMember host_rejection[] = {
    {"id", API_INTEGER, .help = "The host."},
    {"reason", API_ENUM, .names = &muster_reject_reason_names, .help = "Why."},
};
static const ApiShape host_rejection_shape = {"FxHostRejection", "A host that a command left out.",
                                              API_MEMBERS(host_rejection)};

static const ApiMember fx_despawn_reply[] = {
    {"applied", API_INTEGER, .help = "To how many hosts."},
    {"rejected", API_SHAPE, API_LIST, .shape = &host_rejection_shape, .help = "The others."},
};
const ApiShape api_fx_despawn_reply_shape = {"FxDespawnReply", "The hosts that will end.",
                                             API_MEMBERS(fx_despawn_reply), .base = &command_reply_shape};
