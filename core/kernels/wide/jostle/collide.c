/* The collide kernel of a crowd that jostles: all circles that overlap push each other apart by their masses alone. */
#include "kernels/wide/contacts.h"

ALWAYS_INLINE Pushes push_by_mass(const Bodies *own, const Bodies *other, Contact contact) {
    Floats depth = own->radius + other->radius - contact.apart;
    return pushes_of(own, other, push_of(own, &contact, depth, own->inverse_mass, other->inverse_mass),
                     contact.overlaps);
}

static void push_pairs(const MusterWorld *world, const Pairs *pairs, PushSums *sums) {
    Bodies sides[2][PAIR_VECTORS];
    Pushes pushes[2][PAIR_VECTORS];
    int32_t count = vector_count(pairs);
    for (int side = 0; side < 2; side++) {
        for (int32_t i = 0; i < count; i++) sides[side][i] = load_bodies(world, pairs, side, i);
    }
    for (int32_t i = 0; i < count; i++) {
        Contact contact = contact_between(world, pairs, i, &sides[0][i], &sides[1][i]);
        pushes[0][i] = push_by_mass(&sides[0][i], &sides[1][i], contact);
        pushes[1][i] = push_by_mass(&sides[1][i], &sides[0][i], reversed(contact));
    }
    for (int side = 0; side < 2; side++) KERNEL(add_pushes)(sums, pairs, side, pushes[side]);
}

void KERNEL(jostle_collide)(MusterWorld *world, IndexRange entries) {
    KERNEL(collide_pairs)(world, entries, push_pairs);
}
