/* The collide kernel of a crowd that jostles: all circles that overlap push each other apart by their masses alone. */
#include "kernels/wide/contacts.h"

ALWAYS_INLINE Pushes push_by_mass(const Bodies *own, const Bodies *other, Contact contact) {
    Floats depth = own->radius + other->radius - contact.apart;
    return pushes_of(own, other, push_of(own, &contact, depth, own->inverse_mass, other->inverse_mass),
                     contact.overlaps);
}

static void push_pairs(const MusterWorld *world, const Pairs *pairs, PushSums *sums) {
    const Bodies first = load_bodies(world, pairs->first), second = load_bodies(world, pairs->second);
    Contact contact = contact_between(world, pairs, &first, &second);
    const Pushes on_first = push_by_mass(&first, &second, contact);
    const Pushes on_second = push_by_mass(&second, &first, reversed(contact));
    KERNEL(add_pushes)(sums, pairs->first, &on_first);
    KERNEL(add_pushes)(sums, pairs->second, &on_second);
}

void KERNEL(jostle_collide)(MusterWorld *world, IndexRange entries) {
    KERNEL(collide_pairs)(world, entries, push_pairs);
}
