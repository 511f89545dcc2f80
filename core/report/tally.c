/* The report's cohorts, engagements and deaths. Each is a sorted table that gets a row when it is first needed. */
#include "muster/bisect.h"
#include "report/report.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* Opens a zeroed row at `index`, and gives false if memory runs out. */
#define INSERT_ROW(world, table, index)                                                                                \
    (ARRAY_ADD(&(world)->memory, table) &&                                                                             \
     memset(open_gap((table)->items + (index), (table)->count - 1 - (index), sizeof *(table)->items), 0,               \
            sizeof *(table)->items))
/* NOLINTEND(bugprone-macro-parentheses) */

static void *open_gap(void *row, int32_t rows_after, size_t size) {
    memmove((char *)row + size, row, (size_t)rows_after * size);
    return row;
}

/* Each of these three returns NULL if the row cannot be made. */

static MusterCohort *cohort_at(MusterWorld *world, int32_t key) {
    Report *report = &world->report;
    int32_t index = MUSTER_BISECT(i, 0, report->cohorts.count, report->cohorts.items[i].key < key);
    bool exists = index < report->cohorts.count && report->cohorts.items[index].key == key;
    if (!exists && !INSERT_ROW(world, &report->cohorts, index)) return NULL;
    report->cohorts.items[index].key = key;
    return &report->cohorts.items[index];
}

static int64_t key_of_engagement(const MusterEngagement *engagement) {
    return (int64_t)engagement->source << 32 | engagement->victim;
}

static MusterEngagement *engagement_like(MusterWorld *world, const MusterEngagement *part) {
    Report *report = &world->report;
    int64_t key = key_of_engagement(part);
    int32_t count = report->engagements.count,
            index = MUSTER_BISECT(i, 0, count, key_of_engagement(&report->engagements.items[i]) < key);
    bool exists = index < count && key_of_engagement(&report->engagements.items[index]) == key;
    if (!exists && (count >= MUSTER_MAX_ENGAGEMENTS || !INSERT_ROW(world, &report->engagements, index))) return NULL;
    report->engagements.items[index].source = part->source;
    report->engagements.items[index].victim = part->victim;
    return &report->engagements.items[index];
}

static MusterDeathCell *death_cell_at(MusterWorld *world, int32_t team, Vec point) {
    Report *report = &world->report;
    float cells_per_metre = MUSTER_DEATH_GRID_SIDE / max_float(world->size.x, world->size.y);
    int32_t key =
        (team * MUSTER_DEATH_GRID_SIDE + clamp_to_index(point.y * cells_per_metre, MUSTER_DEATH_GRID_SIDE - 1)) *
            MUSTER_DEATH_GRID_SIDE +
        clamp_to_index(point.x * cells_per_metre, MUSTER_DEATH_GRID_SIDE - 1);
    int32_t index = MUSTER_BISECT(i, 0, report->death_cells.count, report->death_cells.items[i].key < key);
    bool exists = index < report->death_cells.count && report->death_cells.items[index].key == key;
    if (!exists && !INSERT_ROW(world, &report->death_cells, index)) return NULL;
    report->death_cells.items[index].key = key;
    return &report->death_cells.items[index];
}

bool report_reserve(MusterWorld *world, int64_t agents) {
    int64_t most = (int64_t)(MUSTER_TEAM_COUNT + 1) * (world->scenario.archetypes.count + 1),
            wanted = world->report.cohorts.count + agents;
    return ARRAY_RESERVE_TOTAL(&world->memory, &world->report.cohorts, wanted < most ? wanted : most);
}

void report_spawns(MusterWorld *world, int32_t key, int32_t count) {
    MusterCohort *cohort = cohort_at(world, key);
    if (!cohort) return;
    cohort->spawned += count;
    cohort->alive += count;
}

void report_transfer(MusterWorld *world, int32_t from_key, int32_t to_key) {
    MusterCohort *cohort = cohort_at(world, from_key);
    if (cohort) cohort->alive--;
    cohort = cohort_at(world, to_key);
    if (cohort) cohort->alive++;
}

MusterEngagement *add_chunk_engagement(const Agent *victim, int32_t source_key, int32_t victim_key, uint8_t *hint) {
    Chunk *chunk = victim->chunk;
    *hint = (uint8_t)chunk->engagements.count;
    MusterEngagement *entry = ARRAY_ADD(&victim->world->memory, &chunk->engagements);
    if (!entry) entry = &chunk->lost_engagement;
    *entry = (MusterEngagement){source_key, .victim = victim_key};
    return entry;
}

static void add_to(int64_t *sum, int64_t amount) {
    *sum = add_saturating(*sum, amount);
}

static void credit_source(MusterWorld *world, const MusterEngagement *part) {
    MusterCohort *source = cohort_at(world, part->source);
    int32_t team = muster_cohort_team(part->source);
    if (!source) return;
    source->kills += part->kills;
    add_to(&source->damage_dealt, part->damage);
    add_to(&source->shield_dealt, part->shield_damage);
    add_to(&source->healing, part->healing);
    if (team >= 0 && are_allied(&world->relations, team, muster_cohort_team(part->victim)))
        add_to(&source->friendly_damage, part->damage);
}

static void collect_engagement(MusterWorld *world, const MusterEngagement *part) {
    credit_source(world, part);
    MusterCohort *victim = cohort_at(world, part->victim);
    MusterEngagement *whole = engagement_like(world, part);
    if (!victim) return;
    add_to(&victim->damage_taken, part->damage);
    add_to(&victim->shield_taken, part->shield_damage);
    add_to(&victim->healed, part->healing);
    if (!whole) return;
    whole->kills += part->kills;
    add_to(&whole->damage, part->damage);
    add_to(&whole->shield_damage, part->shield_damage);
    add_to(&whole->healing, part->healing);
}

static void collect_departure(MusterWorld *world, int32_t row) {
    MusterCohort *cohort = cohort_at(world, cohort_of_tag(world->agents.tag[row]));
    bool has_died = world->agents.ai_states[row].life == LIFE_CORPSE;
    MusterDeathCell *cell =
        has_died ? death_cell_at(world, team_of(world, row), position_of(&world->agents, row)) : NULL;
    if (cell) cell->count++;
    if (!cohort) return;
    cohort->alive--;
    ++*(has_died ? &cohort->lost : &cohort->despawned);
}

void report_collect(MusterWorld *world) {
    for (Chunk *chunk = world->chunks.items; chunk && chunk < world->chunks.items + chunk_count(world); chunk++) {
        const DeferredList *departures = &chunk->deferred[DEFERRED_DEPARTURE];
        for (int32_t i = 0; i < chunk->engagements.count; i++) collect_engagement(world, &chunk->engagements.items[i]);
        for (int32_t i = 0; i < departures->count; i++) collect_departure(world, departures->items[i].row);
    }
}

bool report_begin(MusterWorld *world) {
    Report *report = &world->report;
    report->clock = (MusterReportClock){world->scalars.tick, world->scenario.tick_rate};
    report->cohorts.count = report->engagements.count = report->samples.count = report->death_cells.count = 0;
    memset(report->event_counts, 0, sizeof report->event_counts);
    if (!report_reserve(world, world->agents.count)) return false;
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (is_alive(&world->agents.ai_states[row])) report_spawns(world, cohort_of_tag(world->agents.tag[row]), 1);
    }
    return report_sample(world);
}

bool muster_world_restart_report(MusterWorld *world) {
    return report_begin(world);
}

static bool is_cohort(const MusterWorld *world, int32_t key, bool is_of_agents) {
    return muster_cohort_archetype(key) < world->scenario.archetypes.count &&
           (muster_cohort_archetype(key) >= 0 ? muster_cohort_team(key) >= 0 : !is_of_agents);
}

static bool is_sample(const MusterWorld *world, const MusterSample *sample) {
    MusterReportClock clock = world->report.clock;
    int32_t indices = sample->kind == MUSTER_TRACK_COUNTER  ? world->scenario.counters.count
                      : sample->kind == MUSTER_TRACK_EVENTS ? MUSTER_EVENT_TYPE_COUNT
                                                            : 1;
    return sample->index < indices && sample->tick >= clock.first_tick && sample->tick <= world->scalars.tick &&
           (sample->tick - clock.first_tick) % clock.interval == 0;
}

bool report_is_sound(const MusterWorld *world) {
    const Report *report = &world->report;
    int32_t span = world->scalars.tick - report->clock.first_tick;
    bool is_sound = span >= 0 && span / report->clock.interval <= MUSTER_MAX_SAMPLE_TIMES;
    for (int32_t i = 0; i < report->cohorts.count; i++)
        is_sound &= is_cohort(world, report->cohorts.items[i].key, false);
    for (int32_t i = 0; i < report->engagements.count; i++)
        is_sound &= is_cohort(world, report->engagements.items[i].source, false) &&
                    is_cohort(world, report->engagements.items[i].victim, true);
    for (int32_t i = 0; i < report->samples.count; i++) is_sound &= is_sample(world, &report->samples.items[i]);
    for (int32_t i = 0; i < world->debuffs.count; i++)
        is_sound &= world->debuffs.items[i].archetype <= world->scenario.archetypes.count;
    for (int32_t i = 0; i < world->statuses.count; i++)
        is_sound &= world->statuses.items[i].archetype <= world->scenario.archetypes.count;
    return is_sound;
}

MusterReport muster_world_report(const MusterWorld *world) {
    const Report *report = &world->report;
    return (MusterReport){report->clock,
                          report->cohorts.items,
                          report->engagements.items,
                          report->samples.items,
                          report->death_cells.items,
                          report->cohorts.count,
                          report->engagements.count,
                          report->samples.count,
                          report->death_cells.count};
}
