/* Calls for reinforcements. Each agent that is free answers the hurt ally with the lowest id within its radius. */
#include "behaviour/idle_task.h"
#include "behaviour/move_mode.h"
#include "combat/combat.h"

enum { NO_CALL = INT32_MAX };

static bool is_free_helper(const Agent *agent) {
    return agent->archetype->config->reinforce.enable && is_present(agent->agents, agent->row) &&
           is_free_to_reinforce(agent);
}

static float reach_squared(const Agent *helper) {
    return square((float)helper->archetype->config->reinforce.radius);
}

static void answer(const Agent *helper, int32_t ally_row) {
    begin_reinforcing(helper, ally_row);
    choose_move_mode(helper, helper->tick + 1);
}

/* The calls of a tick, in tiles that are at least as wide as any helper's radius. */
typedef struct {
    MusterWorld *world;
    Deferred *const *calls; /* These are by rising id. */
    Box audible;            /* Nobody outside this box hears any of them. */
    int32_t side;           /* The box is cut into this many tiles each way. */
    float tiles_per_metre;
    int32_t *first, *next; /* Each tile has a linked list of its calls, in their order. */
} CallMap;

static int32_t tile_along(const CallMap *map, float offset) {
    return clamp_to_index(offset * map->tiles_per_metre, map->side - 1);
}

static bool map_calls(CallMap *map, int32_t count) {
    MusterWorld *world = map->world;
    Vec low = {FAR, FAR}, high = {-FAR, -FAR};
    for (int32_t i = 0; i < count; i++) {
        Vec place = map->calls[i]->call.place;
        low = (Vec){min_float(low.x, place.x), min_float(low.y, place.y)};
        high = (Vec){max_float(high.x, place.x), max_float(high.y, place.y)};
    }
    float reach = world->reinforce_radius + SEARCH_MARGIN;
    map->audible = (Box){{low.x - reach, low.y - reach}, {high.x + reach, high.y + reach}};
    map->side = (int32_t)sqrtf((float)count);
    float width = max_float(high.x - low.x, high.y - low.y) + 2 * reach;
    map->tiles_per_metre = 1 / max_float(reach, width / (float)map->side);
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->spare_ids, (int64_t)map->side * map->side + count)) return false;
    map->next = world->spare_ids.items;
    map->first = map->next + count;
    for (int32_t tile = 0; tile < map->side * map->side; tile++) map->first[tile] = NO_CALL;
    for (int32_t i = count - 1; i >= 0; i--) {
        Vec offset = vec_subtract(map->calls[i]->call.place, map->audible.low);
        int32_t *first = &map->first[tile_along(map, offset.y) * map->side + tile_along(map, offset.x)];
        map->next[i] = *first;
        *first = i;
    }
    return true;
}

static bool hears(const Agent *helper, const Deferred *call) {
    return distance_squared(agent_position(helper), call->call.place) <= reach_squared(helper) &&
           call->row != helper->row && agent_allies(helper) >> call->call.team & 1;
}

static int32_t first_call_heard(const CallMap *map, const Agent *helper) {
    Vec offset = vec_subtract(agent_position(helper), map->audible.low);
    float reach = (float)helper->archetype->config->reinforce.radius + SEARCH_MARGIN;
    int32_t best = NO_CALL;
    for (int32_t y = tile_along(map, offset.y - reach); y <= tile_along(map, offset.y + reach); y++) {
        for (int32_t x = tile_along(map, offset.x - reach); x <= tile_along(map, offset.x + reach); x++) {
            for (int32_t call = map->first[y * map->side + x]; call < best; call = map->next[call]) {
                if (hears(helper, map->calls[call])) best = call;
            }
        }
    }
    return best;
}

static void listen_in_chunk(void *argument, int32_t chunk) {
    const CallMap *map = argument;
    MusterWorld *world = map->world;
    /* Only those without a target are free, and their column is at most NO_ROW, like a timer that is due. */
    int32_t rows[CHUNK_ROWS];
    int32_t count = world->kernels->list_due(world->agents.target_row, chunk_rows(world, chunk), NO_ROW, rows);
    for (int32_t i = 0; i < count && !should_abort_at(world, i); i++) {
        Agent helper = agent_at(world, rows[i]);
        if (!helper.archetype->config->reinforce.enable ||
            box_distance_squared(map->audible, agent_position(&helper)) > 0)
            continue;
        int32_t call = is_free_helper(&helper) ? first_call_heard(map, &helper) : NO_CALL;
        if (call != NO_CALL) answer(&helper, map->calls[call]->row);
    }
}

/* A call is the search for allies who will reinforce the agent in the row `ally`. */
typedef struct {
    GridSearch search;
    MusterWorld *world;
    int32_t ally;
} Call;

static void try_helper(GridSearch *search, int32_t row, float squared) {
    const Call *call = (const Call *)search;
    Agent helper = agent_at(call->world, row);
    if (row != call->ally && is_free_helper(&helper) && squared <= reach_squared(&helper)) answer(&helper, call->ally);
}

static void search_from_each_call(MusterWorld *world, const DeferredRefs *hurt) {
    for (int32_t i = 0; i < hurt->count && !should_abort_at(world, i); i++) {
        int32_t row = hurt->items[i]->row;
        uint32_t allies = world->relations.allies[team_of(world, row)];
        Call call = {
            {position_of(&world->agents, row), square(world->reinforce_radius), allies, try_helper, false}, world, row};
        world->kernels->search(&world->grid, &call.search);
    }
}

void call_reinforcements(MusterWorld *world) {
    const DeferredRefs *hurt = gather_deferred(world, DEFERRED_REINFORCE_CALL);
    CallMap map = {world, .calls = hurt->items};
    if (!world->rules->helpers_listen_for_calls) {
        search_from_each_call(world, hurt);
    } else if (hurt->count > 0 && map_calls(&map, hurt->count)) {
        run_in_parallel(world, chunk_count(world), listen_in_chunk, &map);
    }
}
