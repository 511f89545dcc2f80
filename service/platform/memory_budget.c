/* Keeps the memory budget as one atomic counter, and wraps realloc in an allocator that charges it. */
#include "service/platform/memory_budget.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "service/platform/machine.h"

enum { BUDGET_PER_OVERDRAFT = 8 };
enum { HUGE_BLOCK_BYTES = 3 << 20 }; /* A smaller block would rarely hold a whole, aligned huge page. */

void memory_budget_init(MemoryBudget *budget, size_t limit_bytes) {
    budget->limit_bytes = limit_bytes ? limit_bytes : machine_memory_bytes() / 4 * 3;
    atomic_init(&budget->used_bytes, 0);
}

static size_t room_below(size_t ceiling, size_t used) {
    return used < ceiling ? ceiling - used : 0;
}

static bool take_up_to(MemoryBudget *budget, size_t bytes, size_t ceiling) {
    size_t used = atomic_load(&budget->used_bytes);
    do {
        if (bytes > room_below(ceiling, used)) return false;
    } while (!atomic_compare_exchange_weak(&budget->used_bytes, &used, used + bytes));
    return true;
}

bool memory_budget_take(MemoryBudget *budget, size_t bytes) {
    return take_up_to(budget, bytes, budget->limit_bytes);
}

static size_t overdraft_ceiling(const MemoryBudget *budget) {
    return budget->limit_bytes + budget->limit_bytes / BUDGET_PER_OVERDRAFT;
}

bool memory_budget_overdraw(MemoryBudget *budget, size_t bytes) {
    return take_up_to(budget, bytes, overdraft_ceiling(budget));
}

size_t memory_budget_overdraft_room(const MemoryBudget *budget) {
    return room_below(overdraft_ceiling(budget), atomic_load(&budget->used_bytes));
}

void memory_budget_give_back(MemoryBudget *budget, size_t bytes) {
    atomic_fetch_sub(&budget->used_bytes, bytes);
}

size_t memory_budget_used_bytes(const MemoryBudget *budget) {
    return atomic_load(&budget->used_bytes);
}

/* By default malloc learns to keep freed blocks of up to 32 MiB, and so keeps a deleted world's memory. It also makes
 * eight arenas for each core of the machine, whatever the cgroup allows, and each keeps free memory of its own. */
void memory_tune_malloc(void) {
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_ARENA_MAX, machine_core_count() + 1);
}

/* With huge pages, a large world takes fewer page faults and TLB misses. The advice covers the block's whole mapping,
 * since realloc cannot move a mapping that has been split. */
static void ask_for_huge_pages(char *block) {
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise(block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
}

void *memory_block_resize(void *block, size_t old_size, size_t new_size) {
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    void *resized = realloc(block, new_size);
    if (resized && new_size >= HUGE_BLOCK_BYTES) ask_for_huge_pages(resized);
    return resized || new_size > old_size ? resized : block;
}

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    MemoryBudget *budget = context;
    size_t growth = new_size > old_size ? new_size - old_size : 0;
    if (!memory_budget_take(budget, growth)) return NULL;
    void *resized = memory_block_resize(block, old_size, new_size);
    memory_budget_give_back(budget, resized || new_size == 0 ? old_size + growth - new_size : growth);
    return resized;
}

MusterAllocator memory_budget_allocator(MemoryBudget *budget) {
    return (MusterAllocator){.resize = resize, .context = budget};
}
