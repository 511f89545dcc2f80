/* Request memory is the ledger of all that the server holds for its clients: bodies, their parsed and decoded values,
 * replies that have yet to be read, and the text of streams and webhooks.
 *
 * It has a share of its own beside the memory budget, which worlds cannot take, so a server that is full of worlds
 * still answers. Beyond that share it borrows from the budget, but at most half of what the worlds leave free, so that
 * they can still grow. When both are used up, a reserve keeps small requests going. Caches have a
 * share of their own, so that they and the requests never crowd each other out. */
#pragma once

#include "api/support/charge.h"
#include "service/platform/memory_budget.h"

#include <pthread.h>

typedef struct {
    ApiLedger ledger;
    MemoryBudget *budget;
    size_t share_bytes;

    pthread_mutex_t lock; /* Guards the members below. No other lock is taken while it is held. */
    size_t used_bytes;
    size_t borrowed_bytes; /* The part of `used_bytes` that is taken from the budget. */
    size_t cached_bytes;   /* The caches are not part of `used_bytes`. */
} RequestMemory;

/* Pass `&memory->ledger` to api_set_ledger afterwards. */
void request_memory_init(RequestMemory *memory, MemoryBudget *budget);

size_t request_memory_used_bytes(RequestMemory *memory);
/* Returns what requests and worlds hold together. */
size_t request_memory_total_bytes(RequestMemory *memory);
