/* The collide kernel of a crowd that jostles: all circles that overlap push each other apart by their masses alone. */
#include "kernels/wide/pushing.h"

static void push_pairs(const MusterWorld *world, const Pairs *pairs, PushSums *sums) {
    push_pairs_by(load_bodies, push_by_mass, world, pairs, sums);
}

static void push_pile(const MusterWorld *world, const NearItem *items, int32_t count, PushSums *sums) {
    push_pile_by(load_bodies, push_by_mass, world, items, count, sums);
}

void KERNEL(jostle_collide)(MusterWorld *world, IndexRange entries) {
    KERNEL(find_contacts)(world, entries, &(ContactHandler){push_pairs, push_pile});
}
