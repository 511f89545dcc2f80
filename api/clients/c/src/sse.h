/* Splits the bytes of Server-Sent Events into messages, in the form in which Muster writes them: lines end in LF or CR
 * LF, and a message has one `data` line. */
#pragma once

#include "text.h"

/* Set the first two members, and leave the rest zero. */
typedef struct {
    /* Returns false to stop. `id` may be "". */
    bool (*on_message)(void *context, const char *id, const char *data, size_t size);
    void *context;
    Text line, id, data;
} SseParser;

/* Returns false if memory runs out, a line is too long to be Muster's, or `on_message` has stopped it. */
bool muster_sse_feed(SseParser *parser, const char *bytes, size_t size);
/* Drops the message that is under way, and frees the parser's memory. It can then start again. */
void muster_sse_clear(SseParser *parser);
