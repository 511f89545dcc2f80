/* Reading the files that a user names. "-" is standard input. Messages do not repeat the path. */
#pragma once

#include "api/json/json.h"

enum { FILE_MAX_BYTES = 1 << 30 };

/* Fills an empty buffer with the whole file, or fails with the buffer still empty. */
bool file_read(const char *path, size_t max_bytes, ApiBuffer *contents, MusterError *error);

/* NULL on failure. An empty file is one, since that is what a failed export or download leaves. */
json_t *file_read_json(const char *path, ApiJsonLimits limits, MusterError *error);

/* What to call the file in a message. */
const char *file_display_name(const char *path);
