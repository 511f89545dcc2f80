/* A suggestion is the candidate with the least edit distance from what was typed. A candidate counts only if that
 * distance is small, or if one of the two names contains the other. */
#include "muster/suggestion.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

/* Copies the letters and digits of a name in lower case, and returns how many there are. */
static int fold(const char *name, char folded[LONGEST_NAME + 1]) {
    int length = 0;
    for (; *name && length < LONGEST_NAME; name++)
        if (isalnum((unsigned char)*name)) folded[length++] = (char)tolower((unsigned char)*name);
    folded[length] = '\0';
    return length;
}

static int smaller(int left, int right) {
    return left < right ? left : right;
}

/* Returns how many letters must be added, dropped, changed or swapped with a neighbour to turn one name into the
 * other. */
static int edit_distance(const char *left, int left_length, const char *right, int right_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int j = 0; j <= right_length; j++) cost[0][j] = j;
    for (int i = 1; i <= left_length; i++) {
        cost[i][0] = i;
        for (int j = 1; j <= right_length; j++) {
            int changed = cost[i - 1][j - 1] + (left[i - 1] != right[j - 1]);
            cost[i][j] = smaller(changed, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[left_length][right_length];
}

void muster_suggestion_offer(MusterSuggestion *suggestion, const char *candidate) {
    char typed[LONGEST_NAME + 1], name[LONGEST_NAME + 1];
    int typed_length = fold(suggestion->typed, typed), name_length = fold(candidate, name);
    int distance = edit_distance(typed, typed_length, name, name_length);
    bool is_part = smaller(typed_length, name_length) >= 3 && (strstr(name, typed) || strstr(typed, name));
    if (!is_part && distance > (typed_length + 1) / 3) return;
    if (suggestion->best && suggestion->distance <= distance) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
