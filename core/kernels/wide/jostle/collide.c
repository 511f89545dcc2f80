/* The collide kernel of a crowd that jostles: all circles that overlap push each other apart by their masses alone. */
#include "kernels/wide/contacts.h"

static void push_from_near(const MusterWorld *world, CollisionBlock *block) {
    if (!block->is_loaded) load_bodies(world, block);
    for (int32_t i = 0; i < block->near_count; i++) {
        int32_t row = world->grid.keys.items[block->near[i]] & KEY_ROW_MASK;
        if (world->agents.tag[row] & TAG_PRESENT) push_by_mass(world, block, block->near[i], row);
    }
}

static void store(const Agents *agents, CollisionBlock *block) {
    store_pushes(agents, block, resistance_of(agents, block));
}

void KERNEL(jostle_collide)(MusterWorld *world, int32_t strip) {
    static const ContactHandler handler = {push_from_near, store};
    CollisionBlock block;
    KERNEL(find_contacts)(world, strip, &handler, &block);
}
