/* Keeps the proof, which lets recovery tell a tick that may have been seen from one that cannot have been.
 *
 * The high-water mark of a running world is ahead of its ticks, so after a crash some of the reserved ticks may never
 * have run, and one of them may be too slow or too large ever to run. So a tick that is slow, or that needs much more
 * memory than those before it, is shown only once a proof of it is stored. Any tick after the proof that was seen was
 * therefore quick and small, and one that is not may be given up. */
#include "service/runner/turn.h"

#include <string.h>

#define PROOF_NAME "proof"
#define SLOW_TICK_NANOSECONDS (100 * MILLISECOND)
/* A tick without a proof can run again within the time limit on a machine that is this many times slower. */
enum { LEAST_TIME_MARGIN = 50 };
enum { UNPROVED_GROWTH_DIVISOR = 16, UNPROVED_GROWTH_BYTES = 256 << 10 };

/* The entry's value is these little-endian numbers. */
typedef struct {
    int32_t epoch, tick;
    uint64_t memory_bytes, ceiling_bytes;
} StoredProof;

/* The ceiling stays within the budget, so that recovery can always afford the ticks that may have been seen. */
static size_t ceiling_above(const LiveWorld *world, size_t proved_bytes) {
    size_t ceiling = proved_bytes + proved_bytes / UNPROVED_GROWTH_DIVISOR + UNPROVED_GROWTH_BYTES;
    size_t limit = world->worlds->budget->limit_bytes;
    return ceiling <= limit ? ceiling : proved_bytes > limit ? proved_bytes : limit;
}

bool is_slow_tick(const LiveWorld *world, int64_t nanoseconds) {
    return nanoseconds >=
           min_int64(SLOW_TICK_NANOSECONDS, world->worlds->runtime.time_limit.nanoseconds / LEAST_TIME_MARGIN);
}

/* A world that is not durable never has to recover from a crash. */
void owe_proof(LiveWorld *world) {
    if (!world->is_durable) return;
    world->proof.is_owed = true;
    if (world->peak_bytes > world->proof.memory_bytes) world->proof.memory_bytes = world->peak_bytes;
    world->proof.ceiling_bytes = ceiling_above(world, world->proof.memory_bytes);
    mark_dirty(world);
}

void note_memory_use(LiveWorld *world) {
    world->peak_bytes = memory_account_take_use(&world->memory).peak_bytes;
    if (world->peak_bytes > world->proof.ceiling_bytes) owe_proof(world);
}

void gather_proof(LiveWorld *world) {
    if (!world->proof.is_owed) return;
    Proof *proof = &world->proof;
    proof->is_stored = true;
    proof->is_owed = false;
    proof->tick = world->now.tick;
    StoredProof stored = {world->now.epoch, proof->tick, proof->memory_bytes, proof->ceiling_bytes};
    live_world_put_metadata(world, METADATA_RUNNER, PROOF_NAME, &stored, sizeof stored);
}

void load_proof(LiveWorld *world) {
    const Blob *value = live_world_metadata(world, METADATA_RUNNER, PROOF_NAME);
    StoredProof stored = {0};
    if (value && value->size == sizeof stored) memcpy(&stored, value->bytes, sizeof stored);
    world->proof = (Proof){.is_stored = true, .tick = stored.tick, stored.memory_bytes, stored.ceiling_bytes};
    if (stored.epoch != world->record.epoch) world->proof = (Proof){0};
}
