/* Grants or refuses each charge, and keeps what is borrowed from the budget in step with what is used. */
#include "service/protocol/request_memory.h"

#include "service/collections/container_of.h"

#include <assert.h>

enum {
    BUDGET_PER_SHARE = 8,
    LEAST_SHARE_BYTES = 16 << 20,
    SMALL_CHARGE_BYTES = 64 << 10, /* A charge up to this size may use the reserve. */
    RESERVE_BYTES = 16 << 20,
};

static size_t beyond_share(const RequestMemory *memory, size_t used_bytes) {
    return used_bytes > memory->share_bytes ? used_bytes - memory->share_bytes : 0;
}

/* Borrows enough to cover `used_bytes`, if as much again stays free for the worlds. */
static bool borrow_for(RequestMemory *memory, size_t used_bytes) {
    size_t wanted = beyond_share(memory, used_bytes);
    if (wanted <= memory->borrowed_bytes) return true;
    size_t more = wanted - memory->borrowed_bytes;
    if (memory_budget_used_bytes(memory->budget) + more + wanted > memory->budget->limit_bytes ||
        !memory_budget_take(memory->budget, more)) {
        return false;
    }
    memory->borrowed_bytes = wanted;
    return true;
}

static void repay(RequestMemory *memory) {
    size_t wanted = beyond_share(memory, memory->used_bytes);
    if (wanted >= memory->borrowed_bytes) return;
    memory_budget_give_back(memory->budget, memory->borrowed_bytes - wanted);
    memory->borrowed_bytes = wanted;
}

/* Decides on a charge that would grow to `charge_bytes`, and bring the sum to `used_bytes`. */
static bool grant(RequestMemory *memory, size_t used_bytes, size_t charge_bytes, ApiPriority priority) {
    if (borrow_for(memory, used_bytes) || priority == API_PRIORITY_ESSENTIAL) return true;
    return charge_bytes <= SMALL_CHARGE_BYTES &&
           beyond_share(memory, used_bytes) <= memory->borrowed_bytes + RESERVE_BYTES;
}

static bool resize_request(RequestMemory *memory, size_t old_bytes, size_t new_bytes, ApiPriority priority) {
    assert(old_bytes <= memory->used_bytes);
    size_t used_bytes = memory->used_bytes - old_bytes + new_bytes;
    if (new_bytes > old_bytes && !grant(memory, used_bytes, new_bytes, priority)) return false;
    memory->used_bytes = used_bytes;
    repay(memory);
    return true;
}

static bool resize_cache(RequestMemory *memory, size_t old_bytes, size_t new_bytes) {
    assert(old_bytes <= memory->cached_bytes);
    size_t cached_bytes = memory->cached_bytes - old_bytes + new_bytes;
    if (cached_bytes > memory->share_bytes / 2) return false;
    memory->cached_bytes = cached_bytes;
    return true;
}

static bool resize(ApiLedger *ledger, size_t old_bytes, size_t new_bytes, ApiPriority priority) {
    RequestMemory *memory = CONTAINER_OF(ledger, RequestMemory, ledger);
    pthread_mutex_lock(&memory->lock);
    bool is_granted = priority == API_PRIORITY_CACHE ? resize_cache(memory, old_bytes, new_bytes)
                                                     : resize_request(memory, old_bytes, new_bytes, priority);
    pthread_mutex_unlock(&memory->lock);
    return is_granted;
}

void request_memory_init(RequestMemory *memory, MemoryBudget *budget) {
    size_t share_bytes = budget->limit_bytes / BUDGET_PER_SHARE;
    *memory = (RequestMemory){{resize},
                              budget,
                              share_bytes > LEAST_SHARE_BYTES ? share_bytes : LEAST_SHARE_BYTES,
                              .lock = PTHREAD_MUTEX_INITIALIZER};
}

size_t request_memory_used_bytes(RequestMemory *memory) {
    pthread_mutex_lock(&memory->lock);
    size_t used_bytes = memory->used_bytes + memory->cached_bytes;
    pthread_mutex_unlock(&memory->lock);
    return used_bytes;
}

size_t request_memory_total_bytes(RequestMemory *memory) {
    pthread_mutex_lock(&memory->lock);
    size_t worlds_bytes = memory_budget_used_bytes(memory->budget) - memory->borrowed_bytes;
    size_t total_bytes = worlds_bytes + memory->used_bytes + memory->cached_bytes;
    pthread_mutex_unlock(&memory->lock);
    return total_bytes;
}
