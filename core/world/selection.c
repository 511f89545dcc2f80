/* Gathering those whom a selector picks, by the quickest of three ways: its list of ids, a search of the grid, or a
 * pass over all rows. */
#include "world/pool.h"
#include "world/selector.h"

#include <stdlib.h>

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const MusterWorld *world;
    const Selection *selection;
    MusterSelector filter; /* This is the selector without its `agents`, which are gone through by themselves. */
    bool is_ranked;
    Memory *memory;
    Candidates *picked;
} Gathering;

static bool is_in_play(const Gathering *gathering, int32_t row) {
    const Agents *agents = &gathering->world->agents;
    if (!gathering->selection->is_between_ticks) return is_present(agents, row);
    return (is_present(agents, row) || has_yet_to_appear(&agents->ai_states[row])) &&
           !agents->ai_states[row].is_despawning &&
           muster_sight_has_agent(gathering->selection->sight, agents->id[row]);
}

static void consider(Gathering *gathering, int32_t row) {
    const MusterWorld *world = gathering->world;
    Source source = gathering->selection->source;
    if (row == NO_ROW || !is_in_play(gathering, row) || !selector_keeps(world, &gathering->filter, source, row)) return;
    double score =
        gathering->is_ranked ? selector_score(world, &gathering->filter, source, gathering->search.centre, row) : 0;
    Candidate *candidate = ARRAY_ADD(gathering->memory, gathering->picked);
    if (candidate) *candidate = (Candidate){score, world->agents.id[row], row};
}

static void consider_found(GridSearch *search, int32_t row, float unused_distance_squared) {
    (void)unused_distance_squared;
    if (is_present(&((Gathering *)search)->world->agents, row)) consider((Gathering *)search, row);
}

/* The grid lists only those who are present. */
static void consider_newcomers(Gathering *gathering) {
    const MusterWorld *world = gathering->world;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        IndexRange rows = chunk_rows(world, chunk);
        for (int32_t row = rows.begin; !world->chunks.items[chunk].is_all_active && row < rows.end; row++) {
            if (!is_present(&world->agents, row)) consider(gathering, row);
        }
    }
}

static void gather(Gathering *gathering) {
    const MusterWorld *world = gathering->world;
    const Selection *selection = gathering->selection;
    const MusterSelector *selector = selection->selector;
    if (selector->agents.given) {
        for (int32_t i = 0; i < selector->agents.count; i++)
            consider(gathering, pool_find(world, selector->agents.items[i]));
    } else if (selector->relation == MUSTER_SELF) {
        consider(gathering, pool_find(world, selection->source.id));
    } else if (selector_has_place(selector) && !world->grid.is_stale && world->grid.keys.count > 0) {
        world->kernels->search(&world->grid, &gathering->search);
        if (selection->is_between_ticks) consider_newcomers(gathering);
    } else {
        for (int32_t row = 0; row < world->agents.count; row++) consider(gathering, row);
    }
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->score != b->score ? (a->score > b->score) - (a->score < b->score) : (a->id > b->id) - (a->id < b->id);
}

/* A list of ids may name an agent twice. */
static void sort_and_limit(Candidates *picked, int32_t limit) {
    if (picked->count > 1) qsort(picked->items, (size_t)picked->count, sizeof *picked->items, compare_candidates);
    int32_t kept = 0;
    for (int32_t i = 0; i < picked->count && kept != limit; i++) {
        if (kept == 0 || picked->items[kept - 1].id != picked->items[i].id) picked->items[kept++] = picked->items[i];
    }
    picked->count = kept;
}

static MusterSelector aimed_by_source(const MusterWorld *world, const Selection *selection) {
    if (!selector_starts_at_source(selection->selector)) return *selection->selector;
    int32_t row = pool_find(world, selection->source.id);
    if (row == NO_ROW) return *selection->selector; /* Only a forged snapshot gets past the checks. */
    Vec from = position_of(&world->agents, row);
    return selector_aimed(selection->selector, from,
                          vec_unit(vec_subtract(selection->source.aim, from), facing_of(&world->agents, row)));
}

void gather_agents(const MusterWorld *world, const Selection *selection, Memory *memory, Candidates *picked) {
    const MusterSelector aimed = aimed_by_source(world, selection), *selector = &aimed;
    bool has_side = selector->relation != MUSTER_UNSET && selection->source.team != MUSTER_NOBODY;
    uint32_t teams =
        has_side ? teams_in_relation(&world->relations, selection->source.team, selector->relation) : ALL_TEAMS;
    GridSearch search = {selector_centre(world, selector, selection->source.aim),
                         square(selector_extent(world, selector) * 1.0001f + SEARCH_MARGIN), teams, consider_found,
                         false};
    bool is_ranked = selector->limit != MUSTER_UNSET || selector->sort_mode != MUSTER_UNSET;
    Gathering gathering = {search, world, selection, *selector, is_ranked, memory, picked};
    gathering.filter.agents = (MusterIntegers){0};
    picked->count = 0;
    gather(&gathering);
    if (is_ranked || selector->agents.given) sort_and_limit(picked, selector->limit);
}

void select_agents(const MusterWorld *world, const Selection *selection, Memory *memory, Candidates *picked) {
    gather_agents(world, selection, memory, picked);
    if (selection->is_between_ticks) sort_and_limit(picked, MUSTER_UNSET);
}

static bool check_source(const Selection *selection, MusterError *error) {
    const MusterSelector *selector = selection->selector;
    bool has_relation = selector->relation != MUSTER_UNSET && selector->relation != MUSTER_ANY;
    if (has_relation &&
        (selector->relation == MUSTER_SELF ? selection->source.id : selection->source.team) == MUSTER_NOBODY)
        return muster_refuse(error, "relation",
                             "needs a source to be seen from; give sourceId where that is taken, or use teams");
    if (!isnan(selector->radius) && isnan(selection->source.aim.x))
        return muster_refuse(error, "radius", "needs a point of aim; give sourceId where that is taken, or use circle");
    if (selector_starts_at_source(selector) && selection->source.id == MUSTER_NOBODY)
        return muster_refuse(error, isnan(selector->cone[0]) ? "line" : "cone",
                             "needs a source; give sourceId where that is taken, or use sector or beam");
    return true;
}

bool check_selection(const MusterWorld *world, const Selection *selection, const char *key, MusterError *error) {
    MusterNameScope scope = {.scenario = &world->scenario, .checks_tags = true};
    return (check_source(selection, error) &&
            muster_value_check_names(&muster_selector_schema, selection->selector, scope, error)) ||
           muster_fail_within(error, "%s", key);
}

bool check_outside_selector(const MusterWorld *world, const MusterSelector *selector, const char *key,
                            MusterError *error) {
    Selection selection = selection_from_outside(selector);
    return !selector || check_selection(world, &selection, key, error);
}

bool selection_of_query(const MusterWorld *world, const MusterQuery *query, MusterAsker asker, Selection *selection,
                        MusterError *error) {
    *selection = (Selection){query->select.items, {MUSTER_NOBODY, asker.team, {NAN, NAN}}, asker.sight, true};
    if (query->source_id != MUSTER_NOBODY) {
        int32_t row = pool_find(world, query->source_id);
        if (row == NO_ROW || !muster_sight_has_agent(asker.sight, query->source_id))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "sourceId",
                               "there is no agent %d; give one that exists, or leave it out", query->source_id);
        selection->source = source_of_row(world, row);
    }
    return check_selection(world, selection, "select", error);
}

int32_t *muster_world_query(const MusterWorld *world, const MusterQuery *query, MusterAsker asker, int32_t *count,
                            MusterError *error) {
    Selection selection;
    if (!selection_of_query(world, query, asker, &selection, error)) return NULL;
    Memory memory = {0};
    Candidates picked = {0};
    select_agents(world, &selection, &memory, &picked);
    int32_t *ids = memory.has_run_out ? NULL : malloc(((size_t)picked.count + 1) * sizeof *ids);
    for (int32_t i = 0; ids && i < picked.count; i++) ids[i] = picked.items[i].id;
    *count = picked.count;
    ARRAY_FREE(&memory, &picked);
    if (!ids) muster_fail_memory(error);
    return ids;
}
