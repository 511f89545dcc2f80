/* The usual selector of a trigger names teams or archetypes, and at most one rectangle or circle. That one is counted
 * straight from the grid's entries and the agents' tags, and any other by gathering its agents. */
#include "game/count.h"

#include "kernels/kernels.h"
#include "world/selector.h"

static bool is_plain(const MusterSelector *selector) {
    int places = (selector->zone != NULL) + !isnan(selector->area[0]) + !isnan(selector->circle[0]);
    return places <= 1 && isnan(selector->sector[0]) && isnan(selector->beam[0]) && isnan(selector->health_below) &&
           !selector->agents.given && !selector->statuses.given && !selector->without_statuses.given &&
           selector->limit == MUSTER_UNSET;
}

static void set_place(const MusterWorld *world, const MusterSelector *selector, Census *census) {
    const MusterShape *zone = selector->zone ? find_zone(world, selector->zone) : NULL;
    const double *area = zone ? zone->rect : selector->area, *circle = zone ? zone->circle : selector->circle;
    census->box = isnan(area[0]) ? (Box){{-FAR, -FAR}, {FAR, FAR}} : (Box){vec_from(area), vec_from(area + 2)};
    census->centre = (Vec){0, 0};
    census->radius_squared = INFINITY;
    if (isnan(circle[0])) return;
    census->centre = vec_from(circle);
    census->radius_squared = square((float)circle[2]);
    census->box = box_widened((Box){census->centre, census->centre}, (float)circle[2] + SEARCH_MARGIN);
}

static void set_kinds(const MusterWorld *world, const MusterSelector *selector, Census *census) {
    census->teams = selector->teams.given ? mask_of_teams(selector->teams.items, selector->teams.count) : ALL_TEAMS;
    census->keeps_all = true;
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        census->keeps[i] = selector_keeps_archetype(selector, &world->scenario.archetypes.items[i]);
        census->keeps_all &= census->keeps[i];
    }
}

static bool is_inside(const Census *census, Vec point) {
    return box_holds(census->box, point) && distance_squared(census->centre, point) <= census->radius_squared;
}

/* This uses & and not &&, since a branch on each agent would be mispredicted half of the time. */
static inline int32_t is_of_kind(const Census *census, int32_t tag) {
    return census->keeps[tag_archetype(tag)] & (int32_t)(census->teams >> tag_team(tag));
}

static int32_t count_in_grid(const MusterWorld *world, const Census *census, int32_t enough) {
    const Grid *grid = &world->grid;
    int32_t count = 0;
    for (const GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        int32_t end = strip_at(layer, census->box.high.y) + 1;
        for (int32_t strip = strip_at(layer, census->box.low.y); strip < end && count < enough;
             strip += CENSUS_STRIPS) {
            IndexRange strips = {strip, end - strip < CENSUS_STRIPS ? end : strip + CENSUS_STRIPS};
            count += world->kernels->count(world, census, strips);
        }
    }
    return count;
}

static int32_t count_present(const Agents *agents, const Census *census, IndexRange rows) {
    int32_t count = 0;
    for (int32_t row = rows.begin; row < rows.end; row++)
        count += is_of_kind(census, agents->tag[row]) & ((agents->tag[row] & TAG_PRESENT) != 0);
    return count;
}

static int32_t count_newcomers(const Agents *agents, const Census *census, IndexRange rows) {
    int32_t count = 0;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        if (!is_present(agents, row) && has_yet_to_appear(&agents->ai_states[row]))
            count += is_of_kind(census, agents->tag[row]) && is_inside(census, position_of(agents, row));
    }
    return count;
}

static int32_t count_plainly(const MusterWorld *world, const MusterSelector *selector, int32_t enough) {
    Census census;
    set_kinds(world, selector, &census);
    set_place(world, selector, &census);
    bool has_place = selector_has_place(selector);
    int32_t count = has_place ? count_in_grid(world, &census, enough) : 0;
    for (int32_t chunk = 0; chunk < chunk_count(world) && count < enough; chunk++) {
        IndexRange rows = chunk_rows(world, chunk);
        if (!has_place) count += count_present(&world->agents, &census, rows);
        if (!world->chunks.items[chunk].is_all_active) count += count_newcomers(&world->agents, &census, rows);
    }
    return count;
}

int32_t count_agents(MusterWorld *world, const MusterSelector *selector, int32_t enough, bool may_be_despawning) {
    if (is_plain(selector) && !may_be_despawning && !world->grid.is_stale && world->grid.keys.count > 0)
        return count_plainly(world, selector, enough);
    Selection selection = selection_from_outside(selector);
    gather_agents(world, &selection, &world->memory, &world->candidates);
    return world->candidates.count;
}
