/* A world's archetypes, and the kinds that are made from them. */
#pragma once

#include "world/state.h"

/* The index of the archetype of that name (NULL is `default`), or -1. */
int32_t find_archetype(const MusterArchetypeList *archetypes, const char *name);

/* Makes `merged` a copy of `first` in which each of `then` replaces the one of its name, or is added. Those added are
 * sorted by name, so that the order of a file's keys changes nothing. */
bool archetypes_merge(MusterArchetypeList *merged, const MusterArchetypeList *first, const MusterArchetypeList *then,
                      MusterError *error);
void archetypes_free(MusterArchetypeList *archetypes);

/* Makes the list the world's own, in place of what it had, and leaves `archetypes` empty. Changes nothing on failure.
 */
bool world_adopt_archetypes(MusterWorld *world, MusterArchetypeList *archetypes, MusterError *error);
void world_free_kinds(MusterWorld *world);
