/* The one table that says who is whose enemy. Each team is on one side, with its allies, and all others are enemies. */
#pragma once

#include "muster/scenario.h"

enum { ALL_TEAMS = (1 << MUSTER_TEAM_COUNT) - 1 };

typedef struct {
    uint32_t allies[MUSTER_TEAM_COUNT]; /* Bit i is set for each team of its side, itself included. */
    int32_t sides[MUSTER_TEAM_COUNT];   /* A side goes by the number of its lowest team. */
} Relations;

Relations relations_of(const MusterScenario *scenario);

static inline uint32_t mask_of_teams(const int32_t *teams, int32_t count) {
    uint32_t mask = 0;
    for (int32_t i = 0; i < count; i++) mask |= 1U << teams[i];
    return mask;
}

static inline uint32_t enemies_of(const Relations *relations, int32_t team) {
    return ALL_TEAMS & ~relations->allies[team];
}

static inline bool are_allied(const Relations *relations, int32_t team, int32_t other_team) {
    return relations->allies[team] >> other_team & 1;
}

/* Returns the teams that can stand in a MusterRelation to one of that team. */
static inline uint32_t teams_in_relation(const Relations *relations, int32_t team, int32_t relation) {
    return relation == MUSTER_ENEMY ? enemies_of(relations, team)
           : relation == MUSTER_ANY ? ALL_TEAMS
                                    : relations->allies[team];
}
