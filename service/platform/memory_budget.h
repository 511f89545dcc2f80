/* A memory budget counts bytes against a limit and refuses to pass it, so that a full server turns requests down before
 * the kernel kills it. */
#pragma once

#include <stdatomic.h>

#include "muster/base.h"

typedef struct {
    size_t limit_bytes;
    atomic_size_t used_bytes;
} MemoryBudget;

/* A limit of 0 means three quarters of the machine's or the cgroup's memory. */
void memory_budget_init(MemoryBudget *budget, size_t limit_bytes);

/* Returns an allocator that charges the budget, and that any thread may use. The budget must outlive every block. */
MusterAllocator memory_budget_allocator(MemoryBudget *budget);

/* These two count memory that is allocated elsewhere. Taking returns false when it would pass the limit. */
bool memory_budget_take(MemoryBudget *budget, size_t bytes);
void memory_budget_give_back(MemoryBudget *budget, size_t bytes);

/* Takes bytes that may pass the limit by up to an eighth of it. Only a MemoryAccount does so. */
bool memory_budget_overdraw(MemoryBudget *budget, size_t bytes);
/* Returns how many bytes memory_budget_overdraw could take now. */
size_t memory_budget_overdraft_room(const MemoryBudget *budget);

/* Is like realloc, for a block of a world. It charges nothing, and shrinking never fails. */
void *memory_block_resize(void *block, size_t old_size, size_t new_size);

size_t memory_budget_used_bytes(const MemoryBudget *budget);

/* Makes malloc give freed memory back, as a server needs. Call it before any thread starts. */
void memory_tune_malloc(void);
