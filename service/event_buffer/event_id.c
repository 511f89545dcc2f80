/* Converts between an event position and its text, EPOCH-TICK-INDEX with an optional mark. */
#include "service/event_buffer/event_id.h"

#include "api/support/numbers.h"
#include "muster/scenario.h"

#include <string.h>

static const char *const marks[] = {"", "-hello", "-gap", "-resync", "-end", "-frame", "-state"};

void event_id_write(ApiBuffer *out, EventPosition position, EventMark mark) {
    char *start = api_buffer_reserve(out, (size_t)API_NUMBER_BYTES * 4);
    if (!start) return;
    char *end = api_put_integer(start, position.epoch);
    *end++ = '-';
    end = api_put_integer(end, position.tick);
    *end++ = '-';
    end = stpcpy(api_put_integer(end, position.index), marks[mark]);
    out->size += (size_t)(end - start);
}

static bool read_number(const char **text, int64_t most, int64_t *number) {
    size_t digits = strspn(*text, "0123456789");
    if (digits == 0 || digits > 18) return false;
    for (*number = 0; digits > 0; digits--) *number = *number * 10 + (*(*text)++ - '0');
    return *number <= most;
}

bool event_id_parse(const char *text, EventPosition *position, EventMark *mark) {
    int64_t epoch, tick, index;
    if (!read_number(&text, INT32_MAX, &epoch) || *text++ != '-' || !read_number(&text, MUSTER_LAST_TICK + 1, &tick) ||
        *text++ != '-' || !read_number(&text, INT64_MAX, &index) || epoch == 0 || tick == 0) {
        return false;
    }
    *position = (EventPosition){(int32_t)epoch, (int32_t)tick, index};
    for (size_t i = 0; i < MUSTER_COUNT_OF(marks); i++) {
        *mark = (EventMark)i;
        if (strcmp(text, marks[i]) == 0) return true;
    }
    return false;
}
