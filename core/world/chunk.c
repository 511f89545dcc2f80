/* Emptying a chunk's lists at the end of a tick, and freeing them. */
#include "world/chunk.h"

void chunk_clear(Chunk *chunk) {
    for (; chunk->deferred_types; chunk->deferred_types &= chunk->deferred_types - 1)
        chunk->deferred[__builtin_ctz(chunk->deferred_types)].count = 0;
    chunk->hits.count = chunk->incoming.count = chunk->credits.count = 0;
    chunk->outgoing.count = chunk->status_hits.count = chunk->engagements.count = 0;
    chunk->new_debuffs.count = 0;
    chunk->has_newcomers = false;
}

void chunk_free(Memory *memory, Chunk *chunk) {
    for (DeferredType type = 0; type < DEFERRED_TYPE_COUNT; type++) ARRAY_FREE(memory, &chunk->deferred[type]);
    ARRAY_FREE(memory, &chunk->hits);
    ARRAY_FREE(memory, &chunk->status_hits);
    ARRAY_FREE(memory, &chunk->candidates);
    ARRAY_FREE(memory, &chunk->incoming);
    ARRAY_FREE(memory, &chunk->credits);
    ARRAY_FREE(memory, &chunk->outgoing);
    ARRAY_FREE(memory, &chunk->pierced);
    ARRAY_FREE(memory, &chunk->flight_reports);
    ARRAY_FREE(memory, &chunk->new_debuffs);
    ARRAY_FREE(memory, &chunk->engagements);
}
