#include "world/chunk.h"

void chunk_clear(Chunk *chunk) {
    for (NoteType type = 0; type < NOTE_TYPE_COUNT; type++) chunk->notes[type].count = 0;
    chunk->blows.count = chunk->incoming.count = chunk->credits.count = 0;
    chunk->outgoing.count = 0;
    chunk->has_newcomers = false;
}

void chunk_free(Memory *memory, Chunk *chunk) {
    for (NoteType type = 0; type < NOTE_TYPE_COUNT; type++) ARRAY_FREE(memory, &chunk->notes[type]);
    ARRAY_FREE(memory, &chunk->blows);
    ARRAY_FREE(memory, &chunk->incoming);
    ARRAY_FREE(memory, &chunk->credits);
    ARRAY_FREE(memory, &chunk->outgoing);
}
