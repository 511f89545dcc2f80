/* Making the world of an episode. Where armies or places are drawn, each of the first agents gets a spawn of its own.
 * The n-th agents of all teams take the same draws, so that no side is favoured. */
#include "env/battle.h"

#include "game/create.h"
#include "support/random.h"

#include <stdlib.h>

/* A cluster gives each of its agents a disc of about this radius, in metres. */
static const float cluster_spacing = 0.9f;
static const float jitter_metres = 0.75f;
enum { MOST_SURROUNDING_GROUPS = 4 };
typedef enum {
    DRAW_TYPE,
    DRAW_ANGLE,
    DRAW_RADIUS,
    DRAW_STYLE,
    DRAW_GROUPS,
    DRAW_BEARING,
    DRAW_DISTANCE,
    DRAW_JITTER
} Draw;

typedef struct {
    const MusterEnv *env;
    int64_t seed;
    uint32_t teams; /* Those that have first agents. */
    int32_t counts[MUSTER_TEAM_COUNT], placed[MUSTER_TEAM_COUNT];
    MusterSpawn *spawns;
    MusterPoint *points;
    int32_t spawn_count, agent_count;
} Drawing;

static float draw(const Drawing *drawing, Draw purpose, int32_t subject) {
    return fraction_of_bits(random_bits(drawing->seed, RANDOM_EPISODE, subject, 0, (int32_t)purpose));
}

static char *draw_archetype(const Drawing *drawing, int32_t index) {
    const MusterArmyShare *shares = drawing->env->config.armies.items;
    int32_t count = drawing->env->config.armies.count, picked = 0;
    double total = 0;
    for (int32_t i = 0; i < count; i++) total += shares[i].weight;
    double left = total * draw(drawing, DRAW_TYPE, index);
    while (picked < count - 1 && left >= shares[picked].weight) left -= shares[picked++].weight;
    return shares[picked].archetype;
}

static Vec point_of_field(const Drawing *drawing, float degrees, float share_of_half) {
    Vec half = vec_scale(vec_from(drawing->env->scenario.size), 0.5f), way = direction_of_degrees(degrees);
    return (Vec){half.x * (1 + way.x * share_of_half), half.y * (1 + way.y * share_of_half)};
}

/* Each team has a sector of the field, and they all stand in theirs nearly alike. In exact mirror images, one policy
 * that played all teams would only ever draw. */
static Vec opposite_place(const Drawing *drawing, int32_t rank, int32_t index) {
    float sector = 360.0f / (float)__builtin_popcount(drawing->teams);
    float degrees = 180 + sector * ((float)rank + 0.7f * (draw(drawing, DRAW_ANGLE, index) - 0.5f));
    Vec place = point_of_field(drawing, degrees, 0.2f + 0.75f * sqrtf(draw(drawing, DRAW_RADIUS, index)));
    Vec aside = direction_of_degrees(360 * draw(drawing, DRAW_JITTER, index * MUSTER_TEAM_COUNT + rank));
    return vec_along(place, aside, jitter_metres);
}

/* The first team stands in the middle, and each other comes in up to four groups around it. */
static Vec surrounded_place(const Drawing *drawing, int32_t rank, int32_t index, int32_t count) {
    int32_t groups = rank == 0 ? 1 : 1 + clamp_to_index(MOST_SURROUNDING_GROUPS * draw(drawing, DRAW_GROUPS, rank), 3);
    int32_t group = index % groups, subject = rank * MOST_SURROUNDING_GROUPS + group;
    float degrees = 360 * (draw(drawing, DRAW_BEARING, rank) + (float)group / (float)groups);
    Vec centre = point_of_field(drawing, degrees, rank == 0 ? 0 : 0.4f + 0.4f * draw(drawing, DRAW_DISTANCE, subject));
    float radius = cluster_spacing * sqrtf((float)count / (float)groups * draw(drawing, DRAW_RADIUS, index));
    return vec_along(centre, direction_of_degrees(360 * draw(drawing, DRAW_ANGLE, index)), radius);
}

static Vec draw_place(const Drawing *drawing, int32_t team, int32_t index) {
    int32_t places = drawing->env->config.places, rank = __builtin_popcount(drawing->teams & ((1U << team) - 1));
    bool is_opposite =
        places == MUSTER_PLACES_OPPOSITE || (places == MUSTER_PLACES_EITHER && draw(drawing, DRAW_STYLE, 0) < 0.5f);
    Vec place = is_opposite ? opposite_place(drawing, rank, index)
                            : surrounded_place(drawing, rank, index, drawing->counts[team]);
    return vec_clamp(place, (Vec){0, 0}, vec_scale(vec_from(drawing->env->scenario.size), 0.999999f));
}

/* The spawn is a shallow copy. An order that was meant for the scenario's places goes with them. */
static void add_agent(Drawing *drawing, MusterSpawn spawn, Vec place) {
    const MusterEnv *env = drawing->env;
    int32_t index = drawing->placed[spawn.team]++;
    if (env->config.armies.count > 0) spawn.archetype = draw_archetype(drawing, index);
    if (env->config.places != MUSTER_PLACES_SCENARIO) {
        place = draw_place(drawing, spawn.team, index);
        spawn.order = env->blank_order.order;
    }
    MusterPoint *point = &drawing->points[drawing->spawn_count];
    *point = (MusterPoint){{place.x, place.y}};
    spawn.positions.items = point;
    spawn.count = spawn.positions.count = 1;
    spawn.positions.given = true;
    spawn.formation = MUSTER_UNSET;
    spawn.at[0] = spawn.area[0] = NAN;
    drawing->spawns[drawing->spawn_count++] = spawn;
}

/* `plain` is the world as the scenario has it. Its agents are in the order of their spawns. */
static void draw_spawns(Drawing *drawing, const MusterWorld *plain) {
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        drawing->counts[team] = plain->teams[team].alive;
        drawing->teams |= (uint32_t)(plain->teams[team].alive > 0) << team;
    }
    const MusterSpawnList *given = &plain->scenario.spawns;
    for (const MusterSpawn *spawn = given->items; spawn < given->items + given->count; spawn++) {
        bool is_wave = spawn->at_tick > 0 || spawn->every_ticks != MUSTER_UNSET;
        if (is_wave) drawing->spawns[drawing->spawn_count++] = *spawn;
        for (int32_t i = 0; i < spawn->count && spawn->at_tick <= 0; i++, drawing->agent_count++) {
            if (!is_wave) add_agent(drawing, *spawn, position_of(&plain->agents, drawing->agent_count));
        }
    }
}

static MusterWorld *create_drawn_world(const MusterEnv *env, const MusterWorld *plain, MusterError *error) {
    size_t most = (size_t)plain->agents.count + (size_t)plain->scenario.spawns.count + 1;
    Drawing drawing = {env, plain->scenario.seed, .spawns = malloc(most * sizeof(MusterSpawn)),
                       malloc(most * sizeof(MusterPoint))};
    MusterWorld *world = NULL;
    if (drawing.spawns && drawing.points) {
        draw_spawns(&drawing, plain);
        MusterScenario scenario = plain->scenario;
        scenario.spawns = (MusterSpawnList){drawing.spawns, drawing.spawn_count, true};
        world = world_create(&scenario, &env->runtime, error);
    } else {
        muster_fail_memory(error);
    }
    free(drawing.spawns);
    free(drawing.points);
    return world;
}

MusterWorld *episode_create_world(const MusterEnv *env, int64_t seed, MusterError *error) {
    MusterScenario scenario = env->scenario;
    scenario.seed = seed;
    MusterWorld *plain = world_create(&scenario, &env->runtime, error);
    if (!plain || (env->config.armies.count == 0 && env->config.places == MUSTER_PLACES_SCENARIO)) return plain;
    MusterWorld *drawn = create_drawn_world(env, plain, error);
    muster_world_destroy(plain);
    return drawn;
}
