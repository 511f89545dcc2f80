/* This file is jansson's allocator. Outside an arena it is malloc. A block of an arena follows a pointer to its chunk,
 * which puts it at an address that malloc never returns, so the address alone tells the two kinds apart. */
#include "api/json/arena.h"

#include <assert.h>
#include <jansson.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    MALLOC_ALIGNMENT = alignof(max_align_t),
    HEADER_BYTES = sizeof(ApiJsonChunk *),
    LARGEST_CHUNK_BYTES = 1 << 20, /* A server maps blocks of this size, so freeing one returns it to the system. */
    /* A larger block has a chunk to itself. It is a long text or list, whose earlier copies are freed as it grows. */
    LARGEST_SHARED_BYTES = 128 << 10,
};
static_assert(HEADER_BYTES < MALLOC_ALIGNMENT && HEADER_BYTES % alignof(json_int_t) == 0,
              "a block is aligned enough for jansson, and less than one from malloc");

/* The count of a chunk that is still being cut is this much too high, so that cutting needs no atomic operation. */
#define OPEN_CHUNK_BIAS (SIZE_MAX / 2)

struct ApiJsonChunk {
    atomic_size_t block_count;
    ApiCharge charge;
    alignas(MALLOC_ALIGNMENT) char bytes[];
};

static _Thread_local ApiJsonArena *current;

static void drop_blocks(ApiJsonChunk *chunk, size_t count) {
    if (atomic_fetch_sub_explicit(&chunk->block_count, count, memory_order_acq_rel) != count) return;
    api_charge_release(&chunk->charge);
    free(chunk);
}

static ApiJsonChunk *create_chunk(ApiJsonArena *arena, size_t size, size_t block_count) {
    ApiJsonChunk *chunk = malloc(sizeof *chunk + size);
    arena->is_overdrawn |= !chunk;
    if (!chunk) return NULL;
    atomic_init(&chunk->block_count, block_count);
    chunk->charge = (ApiCharge){.priority = arena->priority};
    if (api_charge_set(&chunk->charge, size)) return chunk;
    arena->is_overdrawn = true;
    chunk->charge.priority = API_PRIORITY_ESSENTIAL;
    api_charge_set(&chunk->charge, size);
    return chunk;
}

static void finish_chunk(ApiJsonArena *arena) {
    if (arena->chunk) drop_blocks(arena->chunk, OPEN_CHUNK_BIAS - arena->block_count);
}

static void *place_block(ApiJsonChunk *chunk, char *place) {
    *(ApiJsonChunk **)place = chunk;
    return place + HEADER_BYTES;
}

static void *cut_block(ApiJsonArena *arena, size_t size) {
    arena->block_count++;
    arena->next += size;
    return place_block(arena->chunk, arena->next - size);
}

__attribute__((noinline)) static void *cut_from_new_chunk(ApiJsonArena *arena, size_t size) {
    bool is_alone = size > LARGEST_SHARED_BYTES;
    size_t chunk_bytes = is_alone || size > arena->next_chunk_bytes ? size : arena->next_chunk_bytes;
    ApiJsonChunk *chunk = create_chunk(arena, chunk_bytes, is_alone ? 1 : OPEN_CHUNK_BIAS);
    if (!chunk) return NULL;
    if (is_alone) return place_block(chunk, chunk->bytes);
    finish_chunk(arena);
    arena->chunk = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk_bytes;
    arena->block_count = 0;
    arena->next_chunk_bytes = chunk_bytes * 2 < LARGEST_CHUNK_BYTES ? chunk_bytes * 2 : LARGEST_CHUNK_BYTES;
    return cut_block(arena, size);
}

static void *allocate(size_t size) {
    ApiJsonArena *arena = current;
    /* The standard lets malloc align a smaller block less. */
    if (!arena) return malloc(size > MALLOC_ALIGNMENT ? size : MALLOC_ALIGNMENT);
    size = (HEADER_BYTES + size + MALLOC_ALIGNMENT - 1) / MALLOC_ALIGNMENT * MALLOC_ALIGNMENT;
    return size <= (uintptr_t)arena->end - (uintptr_t)arena->next ? cut_block(arena, size)
                                                                  : cut_from_new_chunk(arena, size);
}

static void release(void *block) {
    if ((uintptr_t)block % MALLOC_ALIGNMENT == 0) {
        free(block);
    } else {
        drop_blocks(((ApiJsonChunk **)block)[-1], 1);
    }
}

__attribute__((constructor)) static void install_allocator(void) {
    json_set_alloc_funcs(allocate, release);
}

void api_json_arena_open(ApiJsonArena *arena, ApiPriority priority, size_t expected_bytes) {
    *arena = (ApiJsonArena){.priority = priority, .outer = current};
    arena->next_chunk_bytes = expected_bytes < LARGEST_CHUNK_BYTES ? expected_bytes : LARGEST_CHUNK_BYTES;
    current = arena;
}

void api_json_arena_close(ApiJsonArena *arena) {
    assert(current == arena);
    finish_chunk(arena);
    current = arena->outer;
}

ApiJsonArena *api_json_arena_current(void) {
    return current;
}
