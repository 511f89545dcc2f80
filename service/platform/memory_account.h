/* A memory account is one world's share of the memory budget. It lets the world keep its memory while it is loaded
 * again, and protects it from worlds that fill the budget: when the budget is full, each account may still grow by a
 * small grace, though never beyond the whole budget. Any thread may use an account. */
#pragma once

#include "service/platform/memory_budget.h"

#include <pthread.h>

/* The budget is charged with the greater of `held_bytes` and `reserved_bytes`. */
typedef struct {
    MemoryBudget *budget;
    pthread_mutex_t lock; /* Guards the members below. No other lock is taken while it is held. */
    size_t held_bytes, reserved_bytes;
    size_t entitled_bytes;   /* The account may overdraw the budget until it holds this much. */
    size_t used_grace_bytes; /* How much it has grown beyond that, since the budget last had room for it. */
    size_t peak_bytes, refused_bytes;
} MemoryAccount;

/* What an account has seen over some span of time. */
typedef struct {
    size_t peak_bytes;    /* The most that it held. */
    size_t refused_bytes; /* The most that it would have held by an allocation that was refused, or 0. */
} MemoryUse;

void memory_account_init(MemoryAccount *account, MemoryBudget *budget);
/* The account must hold and reserve nothing. */
void memory_account_close(MemoryAccount *account);

MusterAllocator memory_account_allocator(MemoryAccount *account);
/* Takes over blocks that came from the budget's own allocator. The account must hold and reserve nothing. */
void memory_account_adopt(MemoryAccount *account, size_t bytes);

/* Keeps this much of the budget for the account, even while it holds less. It keeps only what it has already when the
 * budget lacks the room for more. */
void memory_account_reserve(MemoryAccount *account, size_t bytes);
void memory_account_entitle(MemoryAccount *account, size_t bytes);

size_t memory_account_held_bytes(MemoryAccount *account);
/* Returns the use since the last call. */
MemoryUse memory_account_take_use(MemoryAccount *account);
