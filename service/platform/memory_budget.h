/* An allocator that refuses to go past a limit, so that a full server says no before the kernel kills it. */
#pragma once

#include <stdatomic.h>

#include "muster/base.h"

typedef struct {
    size_t limit_bytes;
    atomic_size_t used_bytes;
} MemoryBudget;

/* A limit of 0 is three quarters of the machine's or the cgroup's memory. */
void memory_budget_init(MemoryBudget *budget, size_t limit_bytes);

/* Any thread may use it. The budget must outlive all that it gave. */
MusterAllocator memory_budget_allocator(MemoryBudget *budget);

/* For memory that is allocated elsewhere and should count too. Taking fails when it would pass the limit. */
bool memory_budget_take(MemoryBudget *budget, size_t bytes);
void memory_budget_give_back(MemoryBudget *budget, size_t bytes);

size_t memory_budget_used_bytes(const MemoryBudget *budget);
