/* These functions deal with names as people type them. They treat `maxAgents`, `max_agents` and `MAX_AGENTS` as one
 * name, and make what was typed safe to quote in a message. */
#pragma once

#include "muster/schema.h"
#include "muster/suggestion.h"

/* Compares two names without regard to letter case, underscores or spaces. Unreal's display names, such as "At Target",
 * have spaces. */
bool api_names_match(const char *left, const char *right);

/* Returns the index of the name that matches, or -1 if none does. */
int32_t api_find_name(const MusterEnum *names, const char *name);

/* An excerpt is a user's text made fit for a message. It is cut short between characters, and has `?` in place of
 * control characters and of bytes that are not UTF-8. */
typedef struct {
    char text[72];
} ApiExcerpt;

ApiExcerpt api_excerpt(const char *text);
