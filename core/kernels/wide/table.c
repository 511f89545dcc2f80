/* The kernels of one instruction set. */
#include "kernels/wide/lanes.h"

const Kernels KERNEL(kernels) = {
    .list_due = KERNEL(list_due),
    .find_strips = KERNEL(find_strips),
    .rouse = KERNEL(rouse),
    .collide = KERNEL(collide),
    .walk = KERNEL(walk),
    .watch = KERNEL(watch),
    .search = KERNEL(search),
};
