/* Finding the name that a typo most likely meant. */
#pragma once

#include <stdint.h>

/* Set `typed`, offer each candidate, and read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* This is NULL while no candidate is close enough. */
    int32_t distance;
} MusterSuggestion;

void muster_suggestion_offer(MusterSuggestion *suggestion, const char *candidate);
