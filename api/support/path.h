/* An ApiPath says where in a JSON document a decoder is. It is a linked list with one local variable for each level,
 * and is turned into text only when a message needs it. */
#pragma once

#include "muster/base.h"

/* A NULL path stands for the whole document. */
typedef struct ApiPath {
    const struct ApiPath *parent;
    const char *key; /* The key is NULL for an item of a list, which has an `index` instead. */
    size_t index;
} ApiPath;

typedef struct {
    char text[sizeof((MusterError *)0)->field];
} ApiPathText;

/* Returns a text such as `spawns[0].count`. Levels that do not fit are left out. */
ApiPathText api_path_text(const ApiPath *path);

/* Reports MUSTER_INVALID_ARGUMENT at that path, and returns false. */
bool api_fail_at(MusterError *error, const ApiPath *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
