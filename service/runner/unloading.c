/* Lets worlds take turns in memory when they do not fit in it together, as after a takeover or with a smaller budget. A
 * world that must be loaded asks the largest paused worlds to drop their states. Those still show their views, and are
 * loaded again for their next job. No world is unloaded merely so that another can grow. */
#include "service/runner/turn.h"
#include "service/telemetry/log.h"

#include <stdlib.h>

/* Up to this overdraft, the worlds all stay loaded. */
enum { BUDGET_PER_LASTING_OVERDRAFT = 16 };

typedef struct {
    LiveWorld *world;
    size_t spare_bytes;
} Donor;

/* The other worlds of the server, with those that could spare the most memory first. */
typedef struct {
    LiveWorlds all;
    ARRAY(Donor) donors;
    size_t spare_bytes;
    bool may_free_memory;
} Neighbours;

static int compare_donors(const void *left, const void *right) {
    size_t left_bytes = ((const Donor *)left)->spare_bytes, right_bytes = ((const Donor *)right)->spare_bytes;
    return (left_bytes < right_bytes) - (left_bytes > right_bytes);
}

static Neighbours find_neighbours(const LiveWorld *world) {
    Neighbours found = {0};
    found.may_free_memory = !worlds_list_all(world->worlds, &found.all);
    for (int32_t i = 0; i < found.all.count; i++) {
        LiveWorld *other = found.all.items[i];
        if (other == world) continue;
        found.may_free_memory |= atomic_load(&other->may_free_memory);
        Donor donor = {other, atomic_load(&other->spare_bytes)};
        if (donor.spare_bytes > 0 && ARRAY_PUSH(&found.donors, donor)) found.spare_bytes += donor.spare_bytes;
    }
    if (found.donors.count > 0) qsort(found.donors.items, (size_t)found.donors.count, sizeof(Donor), compare_donors);
    return found;
}

static void free_neighbours(Neighbours *neighbours) {
    free(neighbours->donors.items);
    live_worlds_release(&neighbours->all);
}

static void ask_to_unload(const Neighbours *neighbours, size_t bytes) {
    size_t asked_bytes = 0;
    for (int32_t i = 0; i < neighbours->donors.count && asked_bytes < bytes; i++) {
        const Donor *donor = &neighbours->donors.items[i];
        asked_bytes += donor->spare_bytes;
        if (!atomic_exchange(&donor->world->is_asked_to_unload, true)) live_world_wake(donor->world);
    }
}

/* Returns by how much the budget's limit would be passed if this many more bytes were taken. */
static size_t excess_with(const MemoryBudget *budget, size_t more_bytes) {
    size_t total = memory_budget_used_bytes(budget) + more_bytes;
    return total > budget->limit_bytes ? total - budget->limit_bytes : 0;
}

RoomOutlook make_room(LiveWorld *world, bool is_urgent) {
    LiveWorld *claimant = NULL;
    if (!atomic_compare_exchange_strong(&world->worlds->making_room, &claimant, world) && claimant != world)
        return ROOM_MAY_COME;
    const Loading *loading = &world->loading;
    Neighbours neighbours = find_neighbours(world);
    size_t room = memory_budget_overdraft_room(world->worlds->budget);
    size_t excess = excess_with(world->worlds->budget, loading->wanted_bytes);
    RoomOutlook outlook = ROOM_MAY_COME;
    if (room + neighbours.spare_bytes < loading->needed_bytes) {
        if (!neighbours.may_free_memory) outlook = ROOM_CANNOT_BE_MADE;
    } else if (room >= loading->needed_bytes && (excess == 0 || neighbours.spare_bytes == 0 || is_urgent)) {
        outlook = ROOM_IS_THERE;
    } else {
        ask_to_unload(&neighbours, excess);
    }
    free_neighbours(&neighbours);
    return outlook;
}

void stop_making_room(LiveWorld *world) {
    LiveWorld *claimant = world;
    atomic_compare_exchange_strong(&world->worlds->making_room, &claimant, NULL);
}

void repay_overdraft(LiveWorld *world) {
    const MemoryBudget *budget = world->worlds->budget;
    size_t excess = excess_with(budget, 0);
    if (excess <= budget->limit_bytes / BUDGET_PER_LASTING_OVERDRAFT) return;
    Neighbours neighbours = find_neighbours(world);
    ask_to_unload(&neighbours, excess);
    free_neighbours(&neighbours);
}

static void unload(LiveWorld *world) {
    log_line(LOG_INFO, "world %s gives its memory to another, and is loaded again when it is needed", world->id);
    world->loading = (Loading){.due_nanoseconds = NEVER,
                               .needed_bytes = 1,
                               .wanted_bytes = memory_account_held_bytes(&world->memory),
                               .halt = world->loading.halt};
    drop_state(world, WORLD_UNLOADED);
}

void share_memory(LiveWorld *world) {
    bool can_spare = world->lifecycle == WORLD_READY && !world->record.running && !world->record.leader;
    if (atomic_load(&world->is_asked_to_unload)) {
        bool is_idle = world->commits.state == COMMIT_CLEAN && !world->advancing;
        if (can_spare && is_idle) unload(world);
        can_spare &= !is_idle;
        if (!can_spare) atomic_store(&world->is_asked_to_unload, false);
    }
    size_t spare_bytes = can_spare ? world->peak_bytes : 0;
    bool is_loading = world->lifecycle == WORLD_UNLOADED && !world->loading.needed_bytes;
    if (spare_bytes != atomic_load(&world->spare_bytes)) atomic_store(&world->spare_bytes, spare_bytes);
    if (is_loading != atomic_load(&world->may_free_memory)) atomic_store(&world->may_free_memory, is_loading);
}
