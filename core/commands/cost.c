/* Refusing spawns that are sure to make a tick take minutes. The cost is estimated as the number of pairs of agents
 * that collisions, scans or splashes must visit. The estimate spreads agents evenly over their box, which gives the
 * fewest pairs, so it errs towards accepting. */
#include "commands/commands.h"
#include "commands/formation.h"
#include "world/archetypes.h"

static const double most_pairs = 1e10;

/* A crowd is a run of spawns in the list that all come in the same tick. */
typedef struct {
    const MusterSpawn *first, *end;
    double count, team_counts[MUSTER_TEAM_COUNT];
    Box bounds;
    float least_radius;
} Crowd;

/* Copies and fills in a spawn, and returns its archetype. Returns NULL if the spawn is empty, or will be refused for
 * another reason. */
static const CompiledArchetype *fill_in(const MusterWorld *world, const MusterSpawn *given, MusterSpawn *spawn) {
    *spawn = *given;
    spawn_fill_in(spawn);
    int32_t archetype = find_archetype(&world->scenario.archetypes, spawn->archetype);
    bool has_places = spawn->count > 0 && (!spawn->positions.given || spawn->positions.count > 0);
    return archetype >= 0 && has_places && spawn->count <= world->scenario.max_agents ? &world->archetypes[archetype]
                                                                                      : NULL;
}

static Crowd gather(const MusterWorld *world, const MusterSpawn *first, const MusterSpawn *end) {
    Crowd crowd = {first, first, .bounds = NO_BOX, .least_radius = FAR};
    for (; crowd.end < end && crowd.end->at_tick == first->at_tick; crowd.end++) {
        MusterSpawn spawn;
        const CompiledArchetype *archetype = fill_in(world, crowd.end, &spawn);
        if (!archetype) continue;
        Formation formation = formation_of(world, &spawn);
        Vec centre = vec_from(formation.centre), half = vec_scale(vec_from(formation.extent), 0.5f);
        crowd.bounds = box_union(crowd.bounds, (Box){vec_subtract(centre, half), vec_add(centre, half)});
        crowd.least_radius = min_float(crowd.least_radius, archetype->radius);
        crowd.team_counts[spawn.team] += spawn.count;
        crowd.count += spawn.count;
    }
    return crowd;
}

/* Estimates the fraction of the crowd that is within `reach` of one of its agents. */
static double share_within(const Crowd *crowd, double reach) {
    Vec extent = vec_subtract(crowd->bounds.high, crowd->bounds.low);
    return reach > 0 ? reach * reach / ((extent.x + reach) * (extent.y + reach)) : 0;
}

/* Returns the radius within which an agent visits every enemy. A scan for the nearest enemy does not count, because it
 * narrows as it finds them. */
static double sweeping_radius(const MusterArchetype *config) {
    double trace = config->trace.enable && config->trace.sort_mode != MUSTER_NEAREST ? config->trace.radius : 0;
    double splash = config->attack.enable ? config->damage.radius : 0;
    return trace > splash ? trace : splash;
}

static bool check_crowd(const MusterWorld *world, const Crowd *crowd, MusterError *error) {
    if (crowd->count * crowd->count <= most_pairs) return true;
    if (crowd->count * crowd->count * share_within(crowd, 4 * crowd->least_radius) > most_pairs) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "spawns",
                           "%.0f agents are too many for %g by %g m; give them more room", crowd->count,
                           crowd->bounds.high.x - crowd->bounds.low.x, crowd->bounds.high.y - crowd->bounds.low.y);
    }
    double pairs = 0;
    for (const MusterSpawn *given = crowd->first; given < crowd->end; given++) {
        MusterSpawn spawn;
        const CompiledArchetype *archetype = fill_in(world, given, &spawn);
        if (!archetype) continue;
        double radius = sweeping_radius(archetype->config), enemies = crowd->count - crowd->team_counts[spawn.team];
        pairs += spawn.count * enemies * share_within(crowd, radius);
        if (pairs <= most_pairs) continue;
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "spawns",
                           "too many agents would each go through all enemies within %g m; spawn fewer, or give "
                           "\"%s\" a smaller damage.radius or trace.radius, or the sortMode NEAREST",
                           radius, archetype->config->name);
    }
    return true;
}

bool muster_world_check_cost(const MusterWorld *world, const MusterSpawnList *spawns, MusterError *error) {
    for (int32_t done = 0; done < spawns->count;) {
        Crowd crowd = gather(world, spawns->items + done, spawns->items + spawns->count);
        if (!check_crowd(world, &crowd, error)) return false;
        done = (int32_t)(crowd.end - spawns->items);
    }
    return true;
}
