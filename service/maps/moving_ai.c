/* A Moving AI map has the lines `type octile`, `height N`, `width N` and `map`, and then a line for each row. */
#include "service/maps/map_file.h"

#include "api/support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    char *rest;
    int32_t number;
} Lines;

/* Returns the next line that is not blank, without the space around it, or NULL. */
static char *next_line(Lines *lines) {
    while (*lines->rest) {
        char *line = lines->rest, *end = line + strcspn(line, "\r\n");
        lines->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        lines->number++;
        while (end > line && isspace((unsigned char)end[-1])) end--;
        *end = '\0';
        line += strspn(line, " \t");
        if (*line) return line;
    }
    return NULL;
}

static bool read_side(const Lines *lines, const char *line, const char *key, long *side, MusterError *error) {
    if (strncasecmp(line, key, strlen(key)) != 0) return true;
    char *end;
    *side = strtol(line + strlen(key), &end, 10);
    return (!*end && *side >= 1 && *side <= MUSTER_MAX_MAP_SIDE) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, key, "on line %d must be a whole number from 1 to %d",
                       lines->number, MUSTER_MAX_MAP_SIDE);
}

static bool read_header(Lines *lines, long *height, long *width, MusterError *error) {
    enum { MOST_HEADER_LINES = 8 };
    const char *line;
    for (int count = 0; count < MOST_HEADER_LINES && (line = next_line(lines)); count++) {
        if (strcasecmp(line, "map") == 0 && *height > 0 && *width > 0) return true;
        if (!read_side(lines, line, "height", height, error) || !read_side(lines, line, "width", width, error))
            return false;
    }
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "is neither a PNG image nor a Moving AI map, which starts with the lines `type octile`, "
                       "`height N`, `width N` and `map`");
}

static bool read_text(char *text, MusterMap *map, MusterError *error) {
    Lines lines = {text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), 0};
    long height = 0, width = 0;
    if (!read_header(&lines, &height, &width, error)) return false;
    map->rows = (MusterMapRows){calloc((size_t)height, sizeof *map->rows.items), .given = true};
    if (!map->rows.items) return muster_fail_memory(error);
    for (const char *line; (line = next_line(&lines));) {
        if (map->rows.count == height)
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "height",
                               "is %ld, but line %d is one more row; correct it", height, lines.number);
        if (strlen(line) != (size_t)width)
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "width",
                               "is %ld, but line %d has %zu cells; give each row that many", width, lines.number,
                               strlen(line));
        map->rows.items[map->rows.count] = strdup(line);
        if (!map->rows.items[map->rows.count++]) return muster_fail_memory(error);
    }
    return map->rows.count == height ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "height",
                       "is %ld, but the file has %d rows; copy it again, whole", height, map->rows.count);
}

bool map_read_moving_ai(const char *bytes, size_t size, MusterMap *map, MusterError *error) {
    ApiBuffer utf8 = {0};
    bool is_utf16 = size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    if (is_utf16 && !api_append_utf16(&utf8, bytes, size)) {
        api_buffer_free(&utf8);
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "starts as UTF-16, but is not; save it as UTF-8");
    }
    if (!is_utf16) api_buffer_append(&utf8, bytes, size);
    char *text = api_buffer_take_text(&utf8);
    bool is_read = text ? read_text(text, map, error) : muster_fail_memory(error);
    free(text);
    return is_read;
}
