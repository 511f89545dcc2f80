/* Formats log lines in buffers on the stack, after making each message safe to print. */
#include "service/telemetry/log.h"

#include "api/support/text.h"
#include "service/protocol/reply.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MESSAGE_SIZE = 1024, WORLD_SIZE = 64, SHORTEST_SECRET_DIGITS = 48 };

static const char *const levels[] = {"debug", "info", "warning", "error"};
static const char *const formats[] = {"text", "json"};
const MusterEnum log_level_names = {levels, MUSTER_COUNT_OF(levels)};
const MusterEnum log_format_names = {formats, MUSTER_COUNT_OF(formats)};

static LogFormat line_format = LOG_TEXT;
static LogLevel least_level = LOG_INFO;

void log_configure(LogFormat format, LogLevel least) {
    line_format = format;
    least_level = least;
}

bool log_is_json(void) {
    return line_format == LOG_JSON;
}

bool log_wants(LogLevel level) {
    return level >= least_level;
}

static void redact_secrets(char *text) {
    while (*text) {
        size_t digits = strspn(text, "0123456789abcdef");
        if (digits >= SHORTEST_SECRET_DIGITS) memset(text, '*', digits);
        text += digits > 0 ? digits : 1;
    }
}

static void make_one_line(char *text) {
    replace_invalid_utf8(text);
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '\n') text[length - 1] = '\0';
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7f') *text = ' ';
    }
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Copies the id of the world that the line is about, or an empty text when it is about none. */
static void find_world(const char *format, va_list arguments, char world[WORLD_SIZE]) {
    bool has_world = starts_with(format, "world %s") || starts_with(format, "follower %s");
    va_list copy;
    va_copy(copy, arguments);
    snprintf(world, WORLD_SIZE, "%s", has_world ? va_arg(copy, const char *) : "");
    va_end(copy);
    replace_invalid_utf8(world);
}

static char *put_member(char *out, const char *key, const char *text) {
    return api_put_quoted(out + sprintf(out, ",\"%s\":", key), text, strlen(text));
}

/* Printing allocates nothing, since the line may have to say that memory ran out. One call writes the whole line, so
 * lines from different threads never mix. */
static void print_line(LogLevel level, const char *world, const char *message) {
    struct timespec now;
    struct tm parts;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    if (line_format == LOG_TEXT) {
        fprintf(stderr, "%sZ %s: %s\n", stamp, levels[level], message);
        return;
    }
    char members[(MESSAGE_SIZE + WORLD_SIZE) * 6 + 64];
    char *end = put_member(members, "message", message);
    if (world[0]) end = put_member(end, "world", world);
    fprintf(stderr, "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\"%.*s}\n", stamp, now.tv_nsec / 1000000, levels[level],
            (int)(end - members), members);
}

void log_line_from(LogLevel level, const char *format, va_list arguments) {
    if (!log_wants(level)) return;
    char world[WORLD_SIZE], message[MESSAGE_SIZE];
    find_world(format, arguments, world);
    vsnprintf(message, sizeof message, format, arguments);
    make_one_line(message);
    redact_secrets(message);
    print_line(level, world, message);
}

void log_line(LogLevel level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line_from(level, format, arguments);
    va_end(arguments);
}
