/* While an arena is open on a thread, the JSON values that the thread makes are cut from large chunks, which is faster
 * than malloc, and the chunks are charged to the program's ledger. The values are used and released like any others, on
 * any thread and for as long as need be. A chunk is freed with the last of its values, so keep no small part of a large
 * document, and call no jansson function whose result is for free(). */
#pragma once

#include "api/support/charge.h"

typedef struct ApiJsonChunk ApiJsonChunk;
typedef struct ApiJsonArena ApiJsonArena;

struct ApiJsonArena {
    /* The ledger has refused a chunk. The chunk was made all the same, because jansson's parser does not survive a
     * failed allocation, so whoever opened the arena must check this as it goes, and give up. It is also set when
     * malloc fails. */
    bool is_overdrawn;

    ApiPriority priority;
    ApiJsonArena *outer;
    ApiJsonChunk *chunk; /* The chunk that is being cut, from `next` to `end`, or NULL. */
    char *next, *end;
    size_t block_count, next_chunk_bytes;
};

/* `expected_bytes` is a guess at what the values will take, which sizes the first chunk. Arenas may nest. */
void api_json_arena_open(ApiJsonArena *arena, ApiPriority priority, size_t expected_bytes);
void api_json_arena_close(ApiJsonArena *arena);
/* Returns the innermost arena that is open on this thread, or NULL. */
ApiJsonArena *api_json_arena_current(void);
