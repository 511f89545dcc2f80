/* Names as people type them: `maxAgents`, `max_agents` and `MAX_AGENTS` are one name. */
#pragma once

#include "muster/schema.h"

/* Ignores letter case, underscores and spaces, as in Unreal's display name "At Target". */
bool api_names_match(const char *left, const char *right);

/* The index of the name that matches, or -1. */
int32_t api_find_name(const MusterEnum *names, const char *name);

/* Finds the likeliest meaning of a mistyped name: set `typed`, offer each candidate, and read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while none is close. */
    int32_t distance;
} ApiSuggestion;

void api_suggestion_offer(ApiSuggestion *suggestion, const char *candidate);

/* Users' text made fit for a message: cut short between characters, and without control characters. */
typedef struct {
    char text[72];
} ApiExcerpt;

ApiExcerpt api_excerpt(const char *text);
