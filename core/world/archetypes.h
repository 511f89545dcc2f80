/* A world's list of archetypes, and the compiled archetypes that are made from it. */
#pragma once

#include "world/state.h"

/* Returns the index of the archetype with that name, or -1. A NULL name means `default`. */
int32_t find_archetype(const MusterArchetypeList *archetypes, const char *name);

/* Makes `merged` a copy of `first` in which each of `then` replaces the one of its name, or is added. Those added are
 * sorted by name, so that the order of a file's keys changes nothing. */
bool archetypes_merge(MusterArchetypeList *merged, const MusterArchetypeList *first, const MusterArchetypeList *then,
                      MusterError *error);
void archetypes_free(MusterArchetypeList *archetypes);

/* Replaces the world's archetypes with the list and compiles them. The world takes the list over, so `archetypes` is
 * left empty. On failure nothing changes. */
bool world_adopt_archetypes(MusterWorld *world, MusterArchetypeList *archetypes, MusterError *error);
void world_free_compiled_archetypes(MusterWorld *world);

/* Sorts structs that start with their name. */
void sort_by_name(void *items, int32_t count, size_t size);
