/* Giving each member of a group its place around the goal of an order. */
#pragma once

#include "world/state.h"

/* Sets the `place` of each member in the world's `group`, which it may reorder. Returns the way that they are to face,
 * or zero if the order leaves that open. */
Vec arrange_group(MusterWorld *world, const MusterOrder *order);
