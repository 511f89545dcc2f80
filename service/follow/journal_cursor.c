/* Converts between a journal cursor and its text, KEY-EPOCH-TICK-SEQUENCE. */
#include "service/follow/journal_cursor.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void journal_cursor_write(JournalCursor cursor, char text[JOURNAL_CURSOR_SIZE]) {
    snprintf(text, JOURNAL_CURSOR_SIZE, "%" PRId64 "-%d-%d-%" PRId64, cursor.key, cursor.at.epoch, cursor.at.tick,
             cursor.at.sequence);
}

bool journal_cursor_parse(const char *text, JournalCursor *cursor) {
    static const int64_t most[] = {INT64_MAX, INT32_MAX, MUSTER_LAST_TICK, INT64_MAX / 2};
    int64_t parts[MUSTER_COUNT_OF(most)];
    for (size_t i = 0; i < MUSTER_COUNT_OF(most); i++) {
        if (!isdigit((unsigned char)*text)) return false;
        char *end;
        parts[i] = strtoll(text, &end, 10);
        if (parts[i] > most[i] || *end != (i + 1 < MUSTER_COUNT_OF(most) ? '-' : '\0')) return false;
        text = end + 1;
    }
    *cursor = (JournalCursor){parts[0], {(int32_t)parts[1], (int32_t)parts[2], parts[3]}};
    return true;
}
