/* Reads the files that a user names on the command line. The path "-" means standard input. Error messages leave out
 * the path, which the caller adds. */
#pragma once

#include "api/json/json.h"

enum { FILE_MAX_BYTES = 1 << 30 };

/* Fills an empty buffer with the whole file, or fails with the buffer still empty. */
bool file_read(const char *path, size_t max_bytes, ApiBuffer *contents, MusterError *error);

/* Reads and parses a JSON file, or returns NULL. An empty file is an error, since that is what a failed export or
 * download leaves. */
json_t *file_read_json(const char *path, ApiJsonLimits limits, MusterError *error);
/* Does the second half of that. */
json_t *file_parse_json(const ApiBuffer *contents, ApiJsonLimits limits, MusterError *error);

/* Returns what a message should call the file. */
const char *file_display_name(const char *path);

/* Returns whether both paths name one regular file that exists. */
bool file_is_same(const char *left_path, const char *right_path);
