/* Sets of agent ids. Agents are spawned and bound in runs, so a set is a few ranges. */
#pragma once

#include "service/collections/array.h"

typedef struct {
    int32_t first, last;
} IdRange;

/* Rising, and none overlaps another. */
typedef ARRAY(IdRange) IdRanges;

/* The range must not start before the last one does. False without memory. */
bool id_ranges_append(IdRanges *set, IdRange range);
bool id_ranges_hold(const IdRange *ranges, int32_t count, int32_t id);
/* Adds these rising ranges to the set, or takes them out of it. False without memory, with the set as it was. */
bool id_ranges_change(IdRanges *set, const IdRange *ranges, int32_t count, bool adds);
