/* Where in a document a reader is. Each level is a local variable, and the path is spelled out only for a message. */
#pragma once

#include "muster/base.h"

/* NULL is the document itself. */
typedef struct ApiPath {
    const struct ApiPath *parent;
    const char *key; /* NULL for an item of a list. */
    size_t index;
} ApiPath;

typedef struct {
    char text[sizeof((MusterError *)0)->field];
} ApiPathText;

/* Such as `spawns[0].count`. Levels that do not fit are left out. */
ApiPathText api_path_text(const ApiPath *path);

/* Reports MUSTER_INVALID_ARGUMENT at that path, and returns false. */
bool api_fail_at(MusterError *error, const ApiPath *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
