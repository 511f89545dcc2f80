/* Sets of agent ids. Agents are spawned and bound in runs of consecutive ids, so a set is kept as a few ranges. */
#pragma once

#include "service/collections/array.h"

typedef struct {
    int32_t first, last;
} IdRange;

/* The ranges are in rising order, include both their ends, and do not overlap. */
typedef ARRAY(IdRange) IdRanges;

/* Appends a range, which must not start before the last one does. Returns false when memory runs out. */
bool id_ranges_append(IdRanges *set, IdRange range);
bool id_ranges_hold(const IdRange *ranges, int32_t count, int32_t id);
/* Adds these rising ranges to the set, or removes them from it. When memory runs out it returns false, and the set is
 * unchanged. */
bool id_ranges_change(IdRanges *set, const IdRange *ranges, int32_t count, bool adds);
