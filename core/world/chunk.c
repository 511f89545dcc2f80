#include "world/chunk.h"

int32_t row_set_take(RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]) {
    int32_t count = 0;
    for (int32_t word = 0; word < CHUNK_ROWS / 64; word++) {
        for (uint64_t bits = set->words[word]; bits; bits &= bits - 1) {
            rows[count++] = first_row + word * 64 + __builtin_ctzll(bits);
        }
        set->words[word] = 0;
    }
    return count;
}

void chunk_clear(Chunk *chunk) {
    for (NoteType type = 0; type < NOTE_TYPE_COUNT; type++) chunk->notes[type].count = 0;
    chunk->blows.count = chunk->incoming.count = chunk->credits.count = 0;
    chunk->outgoing.count = chunk->results.count = 0;
    chunk->has_newcomers = false;
}

void chunk_free(Memory *memory, Chunk *chunk) {
    for (NoteType type = 0; type < NOTE_TYPE_COUNT; type++) ARRAY_FREE(memory, &chunk->notes[type]);
    ARRAY_FREE(memory, &chunk->blows);
    ARRAY_FREE(memory, &chunk->incoming);
    ARRAY_FREE(memory, &chunk->credits);
    ARRAY_FREE(memory, &chunk->outgoing);
    ARRAY_FREE(memory, &chunk->results);
}
