/* The table of one instruction set's kernels, which select.c chooses among. */
#include "kernels/wide/lanes.h"

const Kernels KERNEL(kernels) = {
    .list_due = KERNEL(list_due),
    .find_strips = KERNEL(find_strips),
    .sort_strip = KERNEL(sort_strip),
    .mark_for_collision = KERNEL(mark_for_collision),
    .collide = {[CROWD_JOSTLES] = KERNEL(jostle_collide), [CROWD_YIELDS] = KERNEL(collide)},
    .walk = KERNEL(walk),
    .wake = KERNEL(wake),
    .search = KERNEL(search),
    .find_nearest = KERNEL(find_nearest),
    .count = KERNEL(count),
};
