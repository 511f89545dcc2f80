/* A journal cursor says where a follower stands in its leader's journal. The two servers exchange it as text. */
#pragma once

#include "service/store/store.h"

#define JOURNAL_CURSOR_HEADER "Muster-Cursor"
enum { JOURNAL_CURSOR_SIZE = 72 };

typedef struct {
    int64_t key;
    Moment at;
} JournalCursor;

void journal_cursor_write(JournalCursor cursor, char text[JOURNAL_CURSOR_SIZE]);
bool journal_cursor_parse(const char *text, JournalCursor *cursor);
