/* The columns of the smaller state tables, and the list of all tables. Their quoted names are part of the snapshot
 * format and of the hash. A column may be added if zero is what it should hold in every older world: it is then zero
 * when an older snapshot is loaded, and changes no hash. */
#include "lockstep/tables.h"

#include "world/bounds.h"
#include "world/pool.h"

typedef ARRAY(char) AnyArray;
#define MEMBER_COLUMN(Record, member, label) RECORD_COLUMN(AnyArray, items, Record, member, label)
#define LAYOUT(columns)                                                                                                \
    &(const TableLayout) {                                                                                             \
        columns, MUSTER_COUNT_OF(columns)                                                                              \
    }
#define OPTIONAL_SCALAR(member, label) MEMBER_COLUMN(Scalars, member, label), .is_optional = true
/* NOLINTBEGIN(bugprone-macro-parentheses): a member and a text cannot stand in parentheses. */
#define ITEM_COLUMN(Record, member, label, index)                                                                      \
    { MEMBER_COLUMN(Record, member[index], label #index) }
/* NOLINTEND(bugprone-macro-parentheses) */
#define FOUR_COLUMNS(Record, member, label, a, b, c, d)                                                                \
    ITEM_COLUMN(Record, member, label, a), ITEM_COLUMN(Record, member, label, b),                                      \
        ITEM_COLUMN(Record, member, label, c), ITEM_COLUMN(Record, member, label, d)
#define TEAM_DETAIL(member, label) MEMBER_COLUMN(Team, member, label), .is_optional = true
#define TEAM UP_TO(MUSTER_TEAM_COUNT - 1)

static const TableColumn scalars[] = {
    {MEMBER_COLUMN(Scalars, tick, "tick"), UP_TO(MUSTER_LAST_TICK)},
    {MEMBER_COLUMN(Scalars, next_agent_id, "nextAgentId"), BETWEEN(1, INT32_MAX)},
    {MEMBER_COLUMN(Scalars, next_projectile_id, "nextProjectileId"), BETWEEN(1, INT32_MAX)},
    {MEMBER_COLUMN(Scalars, outcome.tick, "outcomeTick"), TICK},
    {MEMBER_COLUMN(Scalars, outcome.winner, "outcomeWinner"), BETWEEN(MUSTER_NOBODY, MUSTER_TEAM_COUNT - 1)},
    {MEMBER_COLUMN(Scalars, outcome.reason, "outcomeReason"), UP_TO(MUSTER_DECLARED)},
    {MEMBER_COLUMN(Scalars, skipped_agents, "skippedAgents"), LONG_COUNTER},
    {MEMBER_COLUMN(Scalars, skipped_projectiles, "skippedProjectiles"), LONG_COUNTER},
    {MEMBER_COLUMN(Scalars, unsorted_rows, "unsortedRows"), .role = SAVED, COUNTER},
    {OPTIONAL_SCALAR(terrain_revision, "terrainRevision"), COUNTER},
    {OPTIONAL_SCALAR(added_shape_count, "addedShapeCount"), UP_TO(1.1e9)},
    {OPTIONAL_SCALAR(last_building_number, "lastBuildingNumber"), UP_TO(2e9)},
    {OPTIONAL_SCALAR(edited.low.x, "editedX0"), COORDINATE},
    {OPTIONAL_SCALAR(edited.low.y, "editedY0"), COORDINATE},
    {OPTIONAL_SCALAR(edited.high.x, "editedX1"), COORDINATE},
    {OPTIONAL_SCALAR(edited.high.y, "editedY1"), COORDINATE},
    {OPTIONAL_SCALAR(rerouting_teams, "reroutingTeams")},
    {OPTIONAL_SCALAR(has_new_terrain, "hasNewTerrain")},
    {OPTIONAL_SCALAR(has_had_walls, "hasHadWalls")},
    {OPTIONAL_SCALAR(first_free_order, "firstFreeOrder"), COUNTER},
};

static const TableColumn queued_orders[] = {
    {MEMBER_COLUMN(QueuedOrder, order.to.x, "toX"), COORDINATE},
    {MEMBER_COLUMN(QueuedOrder, order.to.y, "toY"), COORDINATE},
    {MEMBER_COLUMN(QueuedOrder, order.goal.x, "goalX"), COORDINATE},
    {MEMBER_COLUMN(QueuedOrder, order.goal.y, "goalY"), COORDINATE},
    {MEMBER_COLUMN(QueuedOrder, order.subject, "subject"), ID},
    {MEMBER_COLUMN(QueuedOrder, order.options.direction.x, "directionX"), UNIT},
    {MEMBER_COLUMN(QueuedOrder, order.options.direction.y, "directionY"), UNIT},
    {MEMBER_COLUMN(QueuedOrder, order.options.top_speed, "topSpeed"), UP_TO(FAR)},
    {MEMBER_COLUMN(QueuedOrder, order.options.pass_radius, "passRadius"), UP_TO(FAR)},
    {MEMBER_COLUMN(QueuedOrder, order.options.ability, "ability")},
    {MEMBER_COLUMN(QueuedOrder, order.options.signature, "signature")},
    {MEMBER_COLUMN(QueuedOrder, order.type, "type"), UP_TO(MUSTER_ORDER_TYPE_COUNT - 1)},
    {MEMBER_COLUMN(QueuedOrder, order.keeps_formation, "keepsFormation")},
    {MEMBER_COLUMN(QueuedOrder, next, "next"), COUNTER},
};

static const TableColumn added_shapes[] = {
    {MEMBER_COLUMN(AddedShape, id, "id"), UP_TO(2e9)},  {MEMBER_COLUMN(AddedShape, is_pit, "isPit")},
    {MEMBER_COLUMN(AddedShape, is_circle, "isCircle")}, FOUR_COLUMNS(AddedShape, numbers, "number", 0, 1, 2, 3),
    FOUR_COLUMNS(AddedShape, name, "name", 0, 1, 2, 3), FOUR_COLUMNS(AddedShape, name, "name", 4, 5, 6, 7),
};

static const TableColumn removed_shapes[] = {{ARRAY_COLUMN(Ids, items, "id"), COUNTER}};

static const TableColumn edited_blocks[] = {
    {MEMBER_COLUMN(EditedBlock, block, "block"), COUNTER},
    FOUR_COLUMNS(EditedBlock, rows, "row", 0, 1, 2, 3),
    FOUR_COLUMNS(EditedBlock, rows, "row", 4, 5, 6, 7),
};

static const TableColumn buildings[] = {
    {MEMBER_COLUMN(Building, number, "number"), COUNTER},
    {MEMBER_COLUMN(Building, agent.id, "uniqueId"), ID},
    {MEMBER_COLUMN(Building, agent.slot, "slot"), ID},
    {MEMBER_COLUMN(Building, position.x, "x"), COORDINATE},
    {MEMBER_COLUMN(Building, position.y, "y"), COORDINATE},
    {MEMBER_COLUMN(Building, radius, "radius"), BETWEEN(0.001, 1e4)},
    {MEMBER_COLUMN(Building, known_by, "knownBy")},
    {MEMBER_COLUMN(Building, team, "team"), TEAM},
};

static const TableColumn teams[] = {
    {MEMBER_COLUMN(Team, has_played, "hasPlayed")},
    {MEMBER_COLUMN(Team, alive, "alive"), UP_TO(MUSTER_HIGHEST_LIMIT)},
    {MEMBER_COLUMN(Team, dead, "dead"), LONG_COUNTER},
    {MEMBER_COLUMN(Team, kills, "kills"), LONG_COUNTER},
    {MEMBER_COLUMN(Team, health.whole, "health")},
    {MEMBER_COLUMN(Team, health.millionths, "healthMillionths"), UP_TO(MUSTER_POINT - 1)},
    {MEMBER_COLUMN(Team, damage.whole, "damage")},
    {MEMBER_COLUMN(Team, damage.millionths, "damageMillionths"), UP_TO(MUSTER_POINT - 1)},
    {MEMBER_COLUMN(Team, score.whole, "score")},
    {MEMBER_COLUMN(Team, score.millionths, "scoreMillionths"), UP_TO(MUSTER_POINT - 1)},
    {TEAM_DETAIL(friendly_kills, "friendlyKills"), LONG_COUNTER},
    {TEAM_DETAIL(fall_kills, "fallKills"), LONG_COUNTER},
    {TEAM_DETAIL(friendly_damage.whole, "friendlyDamage")},
    {TEAM_DETAIL(friendly_damage.millionths, "friendlyDamageMillionths"), UP_TO(MUSTER_POINT - 1)},
    {TEAM_DETAIL(shield_damage.whole, "shieldDamage")},
    {TEAM_DETAIL(shield_damage.millionths, "shieldDamageMillionths"), UP_TO(MUSTER_POINT - 1)},
    {TEAM_DETAIL(healing.whole, "healing")},
    {TEAM_DETAIL(healing.millionths, "healingMillionths"), UP_TO(MUSTER_POINT - 1)},
};

#define READY_TICK(index)                                                                                              \
    { MEMBER_COLUMN(Gauges, ready_ticks[index], "readyTick" #index), TICK }

static const TableColumn gauges[] = {
    {MEMBER_COLUMN(Gauges, shield, "shield"), POINTS},
    {MEMBER_COLUMN(Gauges, energy, "energy"), POINTS},
    {MEMBER_COLUMN(Gauges, hurt_tick, "hurtTick"), TICK},
    READY_TICK(0),
    READY_TICK(1),
    READY_TICK(2),
    READY_TICK(3),
    READY_TICK(4),
    READY_TICK(5),
    READY_TICK(6),
    READY_TICK(7),
    {MEMBER_COLUMN(Gauges, cast_ability, "castAbility")},
    {MEMBER_COLUMN(Gauges, cast_tick, "castTick"), TICK},
    {MEMBER_COLUMN(Gauges, cast_subject, "castSubject"), ID},
    {MEMBER_COLUMN(Gauges, cast_to.x, "castToX"), COORDINATE},
    {MEMBER_COLUMN(Gauges, cast_to.y, "castToY"), COORDINATE},
};

static const TableColumn statuses[] = {
    {MEMBER_COLUMN(HeldStatus, source.id, "sourceId"), ID},
    {MEMBER_COLUMN(HeldStatus, source.slot, "sourceSlot"), ID},
    {MEMBER_COLUMN(HeldStatus, end_tick, "endTick"), COUNTER},
    {MEMBER_COLUMN(HeldStatus, effects_tick, "effectsTick"), COUNTER},
    {MEMBER_COLUMN(HeldStatus, away.x, "awayX"), UNIT},
    {MEMBER_COLUMN(HeldStatus, away.y, "awayY"), UNIT},
    {MEMBER_COLUMN(HeldStatus, stacks, "stacks")},
    {MEMBER_COLUMN(HeldStatus, archetype, "archetype")},
    {MEMBER_COLUMN(HeldStatus, index, "status")},
    {MEMBER_COLUMN(HeldStatus, team, "team")},
};

#define COUNTER_VALUE BETWEEN(-1e18, 1e18), .is_points = true
#define COHORT_KEY UP_TO((MUSTER_TEAM_COUNT << 16) + MUSTER_MAX_ARCHETYPES)
#define SUM UP_TO(1e19)

static const TableColumn counters[] = {
    {MEMBER_COLUMN(CounterState, value, "value"), COUNTER_VALUE},
    {MEMBER_COLUMN(CounterState, announced, "announced"), COUNTER_VALUE},
};
static const TableColumn ready_ticks[] = {{ARRAY_COLUMN(Ids, items, "readyTick"), COUNTER}};
static const TableColumn held_ticks[] = {{ARRAY_COLUMN(Ids, items, "heldTicks"), UP_TO(MUSTER_LAST_TICK)}};

static const TableColumn report_clock[] = {
    {MEMBER_COLUMN(MusterReportClock, first_tick, "firstTick"), UP_TO(MUSTER_LAST_TICK)},
    {MEMBER_COLUMN(MusterReportClock, interval, "interval"), BETWEEN(1, MUSTER_LAST_TICK)},
};
static const TableColumn event_counts[] = {{"count", COLUMN_I64, .stride = sizeof(int64_t), LONG_COUNTER}};

static const TableColumn cohorts[] = {
    {MEMBER_COLUMN(MusterCohort, key, "key"), COHORT_KEY},
    {MEMBER_COLUMN(MusterCohort, spawned, "spawned"), UP_TO(1e12)},
    {MEMBER_COLUMN(MusterCohort, alive, "alive"), BETWEEN(-1e12, 1e12)},
    {MEMBER_COLUMN(MusterCohort, lost, "lost"), UP_TO(1e12)},
    {MEMBER_COLUMN(MusterCohort, despawned, "despawned"), UP_TO(1e12)},
    {MEMBER_COLUMN(MusterCohort, kills, "kills"), UP_TO(1e12)},
    {MEMBER_COLUMN(MusterCohort, damage_dealt, "damageDealt"), SUM},
    {MEMBER_COLUMN(MusterCohort, friendly_damage, "friendlyDamage"), SUM},
    {MEMBER_COLUMN(MusterCohort, damage_taken, "damageTaken"), SUM},
    {MEMBER_COLUMN(MusterCohort, shield_dealt, "shieldDealt"), SUM},
    {MEMBER_COLUMN(MusterCohort, shield_taken, "shieldTaken"), SUM},
    {MEMBER_COLUMN(MusterCohort, healing, "healing"), SUM},
    {MEMBER_COLUMN(MusterCohort, healed, "healed"), SUM},
};

static const TableColumn engagements[] = {
    {MEMBER_COLUMN(MusterEngagement, source, "source"), COHORT_KEY},
    {MEMBER_COLUMN(MusterEngagement, victim, "victim"), COHORT_KEY},
    {MEMBER_COLUMN(MusterEngagement, kills, "kills"), UP_TO(1e12)},
    {MEMBER_COLUMN(MusterEngagement, damage, "damage"), SUM},
    {MEMBER_COLUMN(MusterEngagement, shield_damage, "shieldDamage"), SUM},
    {MEMBER_COLUMN(MusterEngagement, healing, "healing"), SUM},
};

static const TableColumn samples[] = {
    {MEMBER_COLUMN(MusterSample, value, "value")},
    {MEMBER_COLUMN(MusterSample, tick, "tick"), TICK},
    {MEMBER_COLUMN(MusterSample, kind, "kind"), UP_TO(MUSTER_TRACK_COUNTER)},
    {MEMBER_COLUMN(MusterSample, team, "team"), TEAM},
    {MEMBER_COLUMN(MusterSample, index, "index")},
};

static const TableColumn death_cells[] = {
    {MEMBER_COLUMN(MusterDeathCell, key, "key"),
     UP_TO(MUSTER_TEAM_COUNT *MUSTER_DEATH_GRID_SIDE *MUSTER_DEATH_GRID_SIDE - 1)},
    {MEMBER_COLUMN(MusterDeathCell, count, "count"), UP_TO(1e12)},
};

static const TableColumn seat_records[] = {
    {MEMBER_COLUMN(MusterSeatRecord, overtime_microseconds, "overtime"), SUM},
    {MEMBER_COLUMN(MusterSeatRecord, late_turns, "lateTurns"), UP_TO(MUSTER_LAST_TICK)},
};

static const TableColumn free_slots[] = {{ARRAY_COLUMN(Ids, items, "slot"), COUNTER}};
static const TableColumn pierced[] = {{ARRAY_COLUMN(Ids, items, "uniqueId"), COUNTER}};

static const TableColumn projectiles[] = {
    {MEMBER_COLUMN(Projectile, id, "id"), COUNTER},
    {MEMBER_COLUMN(Projectile, instigator.id, "instigatorId"), ID},
    {MEMBER_COLUMN(Projectile, instigator.slot, "instigatorSlot"), ID},
    {MEMBER_COLUMN(Projectile, target.id, "targetId"), ID},
    {MEMBER_COLUMN(Projectile, target.slot, "targetSlot"), ID},
    {MEMBER_COLUMN(Projectile, position.x, "x"), COORDINATE},
    {MEMBER_COLUMN(Projectile, position.y, "y"), COORDINATE},
    {MEMBER_COLUMN(Projectile, z, "z"), BETWEEN(-1e20, 1e20)},
    {MEMBER_COLUMN(Projectile, direction.x, "directionX"), UNIT},
    {MEMBER_COLUMN(Projectile, direction.y, "directionY"), UNIT},
    {MEMBER_COLUMN(Projectile, vz, "vz"), QUANTITY},
    {MEMBER_COLUMN(Projectile, distance_left, "wayLeft"), COORDINATE},
    {MEMBER_COLUMN(Projectile, extra_power, "extraPower"), .is_optional = true, BETWEEN(-MUSTER_POINT, 1e9)},
    {MEMBER_COLUMN(Projectile, end_tick, "endTick"), TICK},
    {MEMBER_COLUMN(Projectile, pierced_count, "piercedCount"), COUNTER},
    {MEMBER_COLUMN(Projectile, archetype, "archetype")},
    {MEMBER_COLUMN(Projectile, team, "team"), TEAM},
    {MEMBER_COLUMN(Projectile, motion, "motion"), UP_TO(MUSTER_BALLISTIC)},
    {MEMBER_COLUMN(Projectile, is_at_flier, "isAtFlier"), .is_optional = true},
};

static const TableColumn debuffs[] = {
    {MEMBER_COLUMN(Debuff, damage_left, "damageLeft"), POINTS},
    {MEMBER_COLUMN(Debuff, victim.id, "victimId"), ID},
    {MEMBER_COLUMN(Debuff, victim.slot, "victimSlot"), ID},
    {MEMBER_COLUMN(Debuff, instigator.id, "instigatorId"), ID},
    {MEMBER_COLUMN(Debuff, instigator.slot, "instigatorSlot"), ID},
    {MEMBER_COLUMN(Debuff, due_tick, "dueTick"), TICK},
    {MEMBER_COLUMN(Debuff, interval_ticks, "intervalTicks"), BETWEEN(1, MUSTER_LAST_TICK / 2)},
    {MEMBER_COLUMN(Debuff, segments_left, "segmentsLeft"), COUNTER},
    {MEMBER_COLUMN(Debuff, strength, "strength"), UP_TO(1)},
    {MEMBER_COLUMN(Debuff, archetype, "archetype"), .role = REPORTED},
    {MEMBER_COLUMN(Debuff, is_slow, "isSlow")},
    {MEMBER_COLUMN(Debuff, team, "team"), TEAM},
};

static const TableColumn pool_counters[] = {
    {MEMBER_COLUMN(FxPoolCounters, next_id, "nextId"), LONG_COUNTER},
    {MEMBER_COLUMN(FxPoolCounters, next_paired_entity, "nextPairedFxEntity"), LONG_COUNTER},
    {MEMBER_COLUMN(FxPoolCounters, skipped, "skipped"), LONG_COUNTER},
    {MEMBER_COLUMN(FxPoolCounters, needs_refresh, "needsRefresh"), .role = CHECKPOINT},
};

static const TableColumn idle_slots[] = {
    {MEMBER_COLUMN(IdleSlot, paired_entity, "pairedFxEntity"), LONG_COUNTER},
    {MEMBER_COLUMN(IdleSlot, expiry_tick, "expiryTick"), TICK},
};

static bool is_live_agent(const void *table, int32_t row) {
    return ((const Agents *)table)->id[row] != 0;
}

static bool is_live_projectile(const void *table, int32_t row) {
    return row < ((const Projectiles *)table)->count;
}

static bool is_live_host(const void *table, int32_t row) {
    return ((const FxHosts *)table)->items[row].state != HOST_GONE;
}

#define IN_WORLD(member) .offset = offsetof(MusterWorld, member)

const StateTable state_tables[] = {
    {"agents", IN_WORLD(agents), &agents_layout, .is_live_row = is_live_agent},
    {"projectiles", IN_WORLD(projectiles), LAYOUT(projectiles), .is_live_row = is_live_projectile},
    {"pierced", IN_WORLD(pierced), LAYOUT(pierced)},
    {"debuffs", IN_WORLD(debuffs), LAYOUT(debuffs)},
    {"freeSlots", IN_WORLD(free_slots), LAYOUT(free_slots)},
    {"teams", IN_WORLD(teams), LAYOUT(teams), .fixed_rows = MUSTER_TEAM_COUNT},
    {"world", IN_WORLD(scalars), LAYOUT(scalars), .fixed_rows = 1},
    {"fxHosts", IN_WORLD(host_pools[FX_POOL_NETWORKED].hosts), &hosts_layout, .is_live_row = is_live_host},
    {"idleFxHosts", IN_WORLD(host_pools[FX_POOL_NETWORKED].idle), LAYOUT(idle_slots)},
    {"fxPool", IN_WORLD(host_pools[FX_POOL_NETWORKED].counters), LAYOUT(pool_counters), .fixed_rows = 1},
    {"localFxHosts", IN_WORLD(host_pools[FX_POOL_LOCAL].hosts), &hosts_layout, .is_local = true,
     .is_live_row = is_live_host},
    {"idleLocalFxHosts", IN_WORLD(host_pools[FX_POOL_LOCAL].idle), LAYOUT(idle_slots), .is_local = true},
    {"localFxPool", IN_WORLD(host_pools[FX_POOL_LOCAL].counters), LAYOUT(pool_counters), .fixed_rows = 1,
     .is_local = true},
    {"addedShapes", IN_WORLD(edits.added_shapes), LAYOUT(added_shapes)},
    {"removedShapes", IN_WORLD(edits.removed_shapes), LAYOUT(removed_shapes)},
    {"editedCells", IN_WORLD(edits.blocks), LAYOUT(edited_blocks)},
    {"buildings", IN_WORLD(buildings), LAYOUT(buildings)},
    {"queuedOrders", IN_WORLD(queued_orders), LAYOUT(queued_orders)},
    {"gauges", IN_WORLD(gauges), LAYOUT(gauges)},
    {"statuses", IN_WORLD(statuses), LAYOUT(statuses)},
    {"counters", IN_WORLD(counters), LAYOUT(counters)},
    {"powers", IN_WORLD(power_ready_ticks), LAYOUT(ready_ticks)},
    {"triggers", IN_WORLD(trigger_ready_ticks), LAYOUT(ready_ticks)},
    {"conditions", IN_WORLD(held_ticks), LAYOUT(held_ticks)},
    {"report", IN_WORLD(report.clock), LAYOUT(report_clock), .fixed_rows = 1, .is_report = true},
    {"eventCounts", IN_WORLD(report.event_counts), LAYOUT(event_counts), .fixed_rows = MOST_EVENT_TYPES,
     .is_report = true},
    {"cohorts", IN_WORLD(report.cohorts), LAYOUT(cohorts), .is_report = true},
    {"engagements", IN_WORLD(report.engagements), LAYOUT(engagements), .is_report = true},
    {"samples", IN_WORLD(report.samples), LAYOUT(samples), .is_report = true},
    {"deathCells", IN_WORLD(report.death_cells), LAYOUT(death_cells), .is_report = true},
    {"seats", IN_WORLD(seat_records), LAYOUT(seat_records), .is_report = true},
};
const int32_t state_table_count = MUSTER_COUNT_OF(state_tables);

bool resize_table(MusterWorld *world, const StateTable *table, int32_t rows) {
    if (table->fixed_rows > 0) return true;
    ArrayHeader *header = table_in(world, table);
    bool has_room = table->layout == &agents_layout ? pool_reserve(world, rows)
                                                    : table_reserve(&world->memory, table->layout, header, rows);
    if (has_room) header->count = rows;
    return has_room;
}
