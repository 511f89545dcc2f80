/* The names of tables and columns are part of the snapshot format and of the hash. A column may be added if zero is
 * what it should hold in every older world: it is then zero when an older snapshot is loaded, and changes no hash. */
#include "lockstep/tables.h"

#include "world/bounds.h"
#include "world/pool.h"

typedef ARRAY(char) AnyArray;
#define FIELD(Record, member, label) RECORD_COLUMN(AnyArray, items, Record, member, label)
#define LAYOUT(columns)                                                                                                \
    &(const Layout) {                                                                                                  \
        columns, MUSTER_COUNT_OF(columns)                                                                              \
    }
#define TEAM UP_TO(MUSTER_TEAM_COUNT - 1)

static const Column facts[] = {
    {FIELD(Facts, tick, "tick"), UP_TO(MUSTER_LAST_TICK)},
    {FIELD(Facts, next_agent_id, "nextAgentId"), BETWEEN(1, INT32_MAX)},
    {FIELD(Facts, next_projectile_id, "nextProjectileId"), BETWEEN(1, INT32_MAX)},
    {FIELD(Facts, outcome.tick, "outcomeTick"), TICK},
    {FIELD(Facts, outcome.winner, "outcomeWinner"), BETWEEN(MUSTER_NOBODY, MUSTER_TEAM_COUNT - 1)},
    {FIELD(Facts, outcome.reason, "outcomeReason"), UP_TO(MUSTER_TIME_LIMIT)},
    {FIELD(Facts, skipped_agents, "skippedAgents"), LONG_COUNTER},
    {FIELD(Facts, skipped_projectiles, "skippedProjectiles"), LONG_COUNTER},
    {FIELD(Facts, unsorted_rows, "unsortedRows"), .role = SAVED, COUNTER},
};

static const Column teams[] = {
    {FIELD(Team, has_played, "hasPlayed")},
    {FIELD(Team, alive, "alive"), UP_TO(MUSTER_HIGHEST_LIMIT)},
    {FIELD(Team, dead, "dead"), LONG_COUNTER},
    {FIELD(Team, kills, "kills"), LONG_COUNTER},
    {FIELD(Team, health.whole, "health")},
    {FIELD(Team, health.millionths, "healthMillionths"), UP_TO(MUSTER_POINT - 1)},
    {FIELD(Team, damage.whole, "damage")},
    {FIELD(Team, damage.millionths, "damageMillionths"), UP_TO(MUSTER_POINT - 1)},
    {FIELD(Team, score.whole, "score")},
    {FIELD(Team, score.millionths, "scoreMillionths"), UP_TO(MUSTER_POINT - 1)},
};

static const Column free_slots[] = {{ARRAY_COLUMN(Ids, items, "slot"), COUNTER}};
static const Column pierced[] = {{ARRAY_COLUMN(Ids, items, "uniqueId"), COUNTER}};

static const Column projectiles[] = {
    {FIELD(Projectile, id, "id"), COUNTER},
    {FIELD(Projectile, instigator.id, "instigatorId"), ID},
    {FIELD(Projectile, instigator.slot, "instigatorSlot"), ID},
    {FIELD(Projectile, target.id, "targetId"), ID},
    {FIELD(Projectile, target.slot, "targetSlot"), ID},
    {FIELD(Projectile, position.x, "x"), COORDINATE},
    {FIELD(Projectile, position.y, "y"), COORDINATE},
    {FIELD(Projectile, z, "z"), BETWEEN(0, 1e20)},
    {FIELD(Projectile, direction.x, "directionX"), UNIT},
    {FIELD(Projectile, direction.y, "directionY"), UNIT},
    {FIELD(Projectile, vz, "vz"), QUANTITY},
    {FIELD(Projectile, way_left, "wayLeft"), COORDINATE},
    {FIELD(Projectile, end_tick, "endTick"), TICK},
    {FIELD(Projectile, pierced_count, "piercedCount"), COUNTER},
    {FIELD(Projectile, kind, "archetype")},
    {FIELD(Projectile, team, "team"), TEAM},
    {FIELD(Projectile, motion, "motion"), UP_TO(MUSTER_BALLISTIC)},
};

static const Column debuffs[] = {
    {FIELD(Debuff, damage_left, "damageLeft"), POINTS},
    {FIELD(Debuff, victim.id, "victimId"), ID},
    {FIELD(Debuff, victim.slot, "victimSlot"), ID},
    {FIELD(Debuff, instigator.id, "instigatorId"), ID},
    {FIELD(Debuff, instigator.slot, "instigatorSlot"), ID},
    {FIELD(Debuff, due_tick, "dueTick"), TICK},
    {FIELD(Debuff, interval_ticks, "intervalTicks"), BETWEEN(1, MUSTER_LAST_TICK / 2)},
    {FIELD(Debuff, segments_left, "segmentsLeft"), COUNTER},
    {FIELD(Debuff, strength, "strength"), UP_TO(1)},
    {FIELD(Debuff, is_slow, "isSlow")},
    {FIELD(Debuff, team, "team"), TEAM},
};

static const Column pool_facts[] = {
    {FIELD(PoolFacts, next_id, "nextId"), LONG_COUNTER},
    {FIELD(PoolFacts, next_paired_entity, "nextPairedFxEntity"), LONG_COUNTER},
    {FIELD(PoolFacts, skipped, "skipped"), LONG_COUNTER},
    {FIELD(PoolFacts, needs_refresh, "needsRefresh"), .role = CHECKPOINT},
};

static const Column idle_slots[] = {
    {FIELD(IdleSlot, paired_entity, "pairedFxEntity"), LONG_COUNTER},
    {FIELD(IdleSlot, expiry_tick, "expiryTick"), TICK},
};

static bool holds_agent(const void *table, int32_t row) {
    return ((const Agents *)table)->id[row] != 0;
}

static bool holds_projectile(const void *table, int32_t row) {
    return row < ((const Projectiles *)table)->count;
}

static bool holds_host(const void *table, int32_t row) {
    return ((const Hosts *)table)->items[row].state != HOST_GONE;
}

#define AT(member) .offset = offsetof(MusterWorld, member)

const StateTable state_tables[] = {
    {"agents", AT(agents), &agents_layout, .holds = holds_agent},
    {"projectiles", AT(projectiles), LAYOUT(projectiles), .holds = holds_projectile},
    {"pierced", AT(pierced), LAYOUT(pierced)},
    {"debuffs", AT(debuffs), LAYOUT(debuffs)},
    {"freeSlots", AT(free_slots), LAYOUT(free_slots)},
    {"teams", AT(teams), LAYOUT(teams), .fixed_rows = MUSTER_TEAM_COUNT},
    {"world", AT(facts), LAYOUT(facts), .fixed_rows = 1},
    {"fxHosts", AT(host_pools[POOL_NETWORKED].hosts), &hosts_layout, .holds = holds_host},
    {"idleFxHosts", AT(host_pools[POOL_NETWORKED].idle), LAYOUT(idle_slots)},
    {"fxPool", AT(host_pools[POOL_NETWORKED].facts), LAYOUT(pool_facts), .fixed_rows = 1},
    {"localFxHosts", AT(host_pools[POOL_LOCAL].hosts), &hosts_layout, .is_local = true, .holds = holds_host},
    {"idleLocalFxHosts", AT(host_pools[POOL_LOCAL].idle), LAYOUT(idle_slots), .is_local = true},
    {"localFxPool", AT(host_pools[POOL_LOCAL].facts), LAYOUT(pool_facts), .fixed_rows = 1, .is_local = true},
};
const int32_t state_table_count = MUSTER_COUNT_OF(state_tables);

bool resize_table(MusterWorld *world, const StateTable *table, int32_t rows) {
    if (table->fixed_rows > 0) return true;
    Extent *extent = table_in(world, table);
    bool has_room = table->layout == &agents_layout ? pool_reserve(world, rows)
                                                    : table_reserve(&world->memory, table->layout, extent, rows);
    if (has_room) extent->count = rows;
    return has_room;
}
