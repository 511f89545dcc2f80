/* Gathers each line, and keeps a message's fields until the blank line that ends it. */
#include "sse.h"

enum { LONGEST_LINE_BYTES = 1 << 30 };

static bool keep_field(const Text *line, const char *name, Text *field) {
    size_t skipped = strlen(name);
    if (strncmp(text_of(line), name, skipped) != 0) return true;
    skipped += line->bytes[skipped] == ' ';
    field->size = 0;
    return text_append(field, line->bytes + skipped, line->size - skipped);
}

static bool end_line(SseParser *parser) {
    Text *line = &parser->line;
    if (line->size > 0 && line->bytes[line->size - 1] == '\r') line->bytes[--line->size] = '\0';
    if (line->size > 0) return keep_field(line, "id:", &parser->id) && keep_field(line, "data:", &parser->data);
    bool ok = parser->data.size == 0 ||
              parser->on_message(parser->context, text_of(&parser->id), parser->data.bytes, parser->data.size);
    parser->id.size = parser->data.size = 0;
    return ok;
}

bool muster_sse_feed(SseParser *parser, const char *bytes, size_t size) {
    for (const char *end = bytes + size; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        if (parser->line.size > LONGEST_LINE_BYTES ||
            !text_append(&parser->line, bytes, (size_t)((newline ? newline : end) - bytes)))
            return false;
        if (!newline) break;
        if (!end_line(parser)) return false;
        parser->line.size = 0;
        bytes = newline + 1;
    }
    return true;
}

void muster_sse_clear(SseParser *parser) {
    free(parser->line.bytes);
    free(parser->id.bytes);
    free(parser->data.bytes);
    *parser = (SseParser){.on_message = parser->on_message, .context = parser->context};
}
