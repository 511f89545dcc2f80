/* Reads a whole file or standard input into memory, up to a limit on its size. */
#include "service/platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool fail_to_read(MusterError *error) {
    char reason[128];
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "cannot be read: %s",
                       strerror_r(errno, reason, sizeof reason));
}

static bool fail_too_large(size_t max_bytes, MusterError *error) {
    return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "", "is larger than the limit of %zu bytes", max_bytes);
}

static bool read_to_end(int descriptor, size_t max_bytes, ApiBuffer *contents, MusterError *error) {
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > max_bytes)
        return fail_too_large(max_bytes, error);
    for (;;) {
        char *room = api_buffer_reserve(contents, CHUNK_BYTES);
        if (!room) return muster_fail_memory(error);
        ssize_t count = read(descriptor, room, CHUNK_BYTES);
        if (count == 0) return true;
        if (count < 0 && errno != EINTR) return fail_to_read(error);
        if (count > 0) contents->size += (size_t)count;
        if (contents->size > max_bytes) return fail_too_large(max_bytes, error);
    }
}

bool file_read(const char *path, size_t max_bytes, ApiBuffer *contents, MusterError *error) {
    int descriptor = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return fail_to_read(error);
    bool ok = read_to_end(descriptor, max_bytes, contents, error);
    if (!is_standard_input(path)) close(descriptor);
    if (!ok) api_buffer_free(contents);
    return ok;
}

json_t *file_parse_json(const ApiBuffer *contents, ApiJsonLimits limits, MusterError *error) {
    if (contents->size > 0) return api_json_parse(contents->bytes, contents->size, limits, error);
    muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is empty; for all the defaults, write {}");
    return NULL;
}

json_t *file_read_json(const char *path, ApiJsonLimits limits, MusterError *error) {
    ApiBuffer contents = {0};
    if (!file_read(path, FILE_MAX_BYTES, &contents, error)) return NULL;
    json_t *json = file_parse_json(&contents, limits, error);
    api_buffer_free(&contents);
    return json;
}

const char *file_display_name(const char *path) {
    return is_standard_input(path) ? "standard input" : path;
}

bool file_is_same(const char *left_path, const char *right_path) {
    struct stat left, right;
    return stat(left_path, &left) == 0 && stat(right_path, &right) == 0 && S_ISREG(left.st_mode) &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}
