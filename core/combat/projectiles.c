/* Flying all projectiles in parallel. Each goes with the chunk of its shooter, which keeps neighbours together for the
 * cache, and one shooter's hits in the order of their ids. What the chunks produce is then merged in that order too. */
#include "combat/combat.h"
#include "combat/flight.h"
#include "support/prefetch.h"
#include "world/pool.h"

static bool append_ids(Memory *memory, Ids *to, const Ids *from, int32_t first, int32_t count) {
    if (!ARRAY_RESERVE_TOTAL(memory, to, (int64_t)to->count + count)) return false;
    for (int32_t i = first; i < first + count; i++) to->items[to->count++] = from->items[i];
    return true;
}

/* Projectiles can outlast every agent, and still need one chunk. */
static int32_t home_count(const MusterWorld *world) {
    return max_int(chunk_count(world), 1);
}

/* The shooter may have been recycled. Then any chunk will do that is the same for all its projectiles. */
static int32_t home_chunk(MusterWorld *world, int32_t index) {
    AgentHandle shooter = world->projectiles.items[index].instigator;
    int32_t row = row_of(world, shooter);
    return (int32_t)(row != NO_ROW ? (uint32_t)row / CHUNK_ROWS : (uint32_t)shooter.id % (uint32_t)home_count(world));
}

/* The world's `pierced` has the victims of one projectile after another. */
static void locate_victims(MusterWorld *world) {
    for (int32_t i = 0, first = 0; i < world->projectiles.count; i++) {
        world->flight_plans.items[i].first_pierced = first;
        first += world->projectiles.items[i].pierced_count;
    }
}

static void fly_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    Chunk *chunk = &world->chunks.items[index];
    Bucket own = bucket_at(&world->buckets, index);
    chunk->pierced.count = chunk->flight_reports.count = 0;
    for (int32_t i = 0; i < own.count && !should_abort_at(world, i); i++) {
        if (i + HALF_WAY < own.count) {
            prefetch(&world->projectiles.items[own.indices[i + HALF_WAY]], sizeof(Projectile));
            prefetch(&world->flight_plans.items[own.indices[i + HALF_WAY]], sizeof(FlightPlan));
        }
        Projectile *projectile = &world->projectiles.items[own.indices[i]];
        FlightPlan *plan = &world->flight_plans.items[own.indices[i]];
        if (!append_ids(&world->memory, &chunk->pierced, &world->pierced, plan->first_pierced,
                        projectile->pierced_count))
            return;
        plan->chunk = index;
        plan->first_pierced = chunk->pierced.count - projectile->pierced_count;
        plan->first_report = chunk->flight_reports.count;
        plan->flies_on = fly_projectile(world, projectile, chunk);
        plan->report_count = chunk->flight_reports.count - plan->first_report;
    }
}

static void merge_flights(MusterWorld *world) {
    int32_t kept = world->pierced.count = 0;
    for (int32_t i = 0; i < world->projectiles.count; i++) {
        const FlightPlan *plan = &world->flight_plans.items[i];
        const Chunk *chunk = &world->chunks.items[plan->chunk];
        for (int32_t report = plan->first_report; report < plan->first_report + plan->report_count; report++) {
            FlightReport *entry = ARRAY_ADD(&world->memory, &world->flight_reports);
            if (entry) *entry = chunk->flight_reports.items[report];
        }
        if (!plan->flies_on) continue;
        const Projectile *projectile = &world->projectiles.items[i];
        append_ids(&world->memory, &world->pierced, &chunk->pierced, plan->first_pierced, projectile->pierced_count);
        world->projectiles.items[kept++] = *projectile;
    }
    world->projectiles.count = kept;
}

void projectiles_fly(MusterWorld *world) {
    if (world->projectiles.count == 0) return;
    if (world->chunks.count == 0 && !pool_reserve(world, 1)) return;
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->flight_plans, world->projectiles.count) ||
        !buckets_fill(world, &world->buckets, home_count(world), world->projectiles.count, home_chunk))
        return;
    locate_victims(world);
    run_in_parallel(world, home_count(world), fly_chunk, world);
    if (!world->memory.has_run_out) merge_flights(world);
}
