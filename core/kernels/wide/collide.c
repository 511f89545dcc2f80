/* The collide kernel of a crowd that yields. Circles that overlap push each other apart, and these rules say who
 * gives way:
 *
 * - Between friends, one that is idle gives way more than its mass would, and one that holds its ground less.
 * - One on HOLD does not give way to an enemy at all, unless that is much heavier.
 * - Two walkers who block each other agree on the side on which they pass, and prefer the right.
 * - A walker that is held up squeezes past friends who do not go its way, as far as it must. So friends cannot
 * deadlock.
 */
#include "kernels/wide/contacts.h"

/* These are factors of an agent's inverse mass, between friends of whom one walks. One that only goes back to its place
 * displaces nobody, so that coming to rest cannot go on for ever. */
static const float returning_lightness = 48, idle_lightness = 3, anchored_lightness = 1.0f / 16;
/* An enemy must be more than this many times as heavy to move one who holds. */
static const float holding_strength = 2;
/* Two headings count as one way while their cosine is above the first of these, and fully cross below the second. */
static const float same_way_cosine = 0.85f, crossing_cosine = 0.35f;
/* A walker passes on the left only if the other is more than this far to its right, as the sine of an angle. The
 * second is added when they meet head-on, which makes lanes. */
static const float keep_right_sine = 0.2f, head_on_keep_right_sine = 0.4f;
typedef struct {
    CollisionBlock bodies; /* This is first, so that the handler can reach the rest. */
    Ints steer_flags, walks, sides;
    Floats range, squeeze;
    Unsigneds crossing_resistance; /* The resistance of those that it could squeeze past. */
    Unsigneds swerve; /* The resistance of those to be passed on the left, less that of those on the right. */
} CrowdBlock;

/* This is the agent that the lanes are tested against. */
typedef struct {
    const CompiledArchetype *archetype;
    int32_t row, steer_flags, side;
    bool walks;
    Vec heading; /* This is zero unless it walks. */
} Neighbour;

static Floats squeeze_of(Ints steer_flags) {
    return to_floats((steer_flags & STEER_SQUEEZE) >> STEER_SQUEEZE_SHIFT) * (1.0f / FULL_SQUEEZE);
}

static Floats lightness_of(Ints steer_flags) {
    Floats yielding = select_floats((steer_flags & STEER_SETTLED) != 0, splat_floats(idle_lightness),
                                    splat_floats(returning_lightness));
    Floats other =
        select_floats((steer_flags & STEER_ANCHORED) != 0, splat_floats(anchored_lightness), splat_floats(1));
    return select_floats((steer_flags & STEER_STEPS_ASIDE) != 0, yielding, other);
}

static void load_crowd(const MusterWorld *world, CrowdBlock *block) {
    CollisionBlock *bodies = &block->bodies;
    load_bodies(world, bodies);
    block->steer_flags = gather_ints(world->agents.steer_flags, bodies->rows);
    block->walks = gather_floats(world->agents.desired_speed, bodies->rows) > 0;
    bodies->heading = select_vecs(block->walks, bodies->heading, (Vecs){{0}, {0}});
    block->sides = gather_ints(world->relations.sides, bodies->tags >> TAG_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1));
    block->range = OF_ARCHETYPES(world, bodies->tags, range);
    block->squeeze = or_zero(block->walks, squeeze_of(block->steer_flags));
    block->swerve = block->crossing_resistance = (Unsigneds){0};
}

static Neighbour neighbour_at(const MusterWorld *world, int32_t entry, int32_t row) {
    const Agents *agents = &world->agents;
    Vec way = {agents->seek_x[row] - world->grid.x.items[entry], agents->seek_y[row] - world->grid.y.items[entry]};
    bool walks = agents->desired_speed[row] > 0;
    return (Neighbour){archetype_of(world, row),
                       row,
                       agents->steer_flags[row],
                       world->relations.sides[team_of(world, row)],
                       walks,
                       vec_scale(way, (float)walks / sqrtf(vec_dot(way, way) + 1e-20f))};
}

static Ints has_flag(const CrowdBlock *block, int32_t flag) {
    return (block->steer_flags & flag) != 0;
}

static int32_t mask_of(bool condition) {
    return -(int32_t)condition;
}

/* A walker queues behind an engaged friend that stands where it would want to stand itself. It goes past one with a
 * longer reach. */
static Ints queues_behind(const CrowdBlock *block, const Neighbour *other) {
    return has_flag(block, STEER_QUEUES) & mask_of(other->steer_flags & STEER_ENGAGED) &
           (block->range >= other->archetype->range);
}

static Ints is_queued_behind(const CrowdBlock *block, const Neighbour *other) {
    return has_flag(block, STEER_ENGAGED) & mask_of(other->steer_flags & STEER_QUEUES) &
           (block->range <= other->archetype->range);
}

/* Returns how much of a walker's squeeze applies to each pair, from 0 to 1. It is the same from either side. Enemies
 * may pass only while both walk and ignore each other. */
static Floats crossing_of(const CrowdBlock *block, const Neighbour *other, Ints is_friend, Ints queues) {
    const int32_t not_marching = STEER_QUEUES | STEER_STEPS_ASIDE;
    Ints both_march =
        block->walks & ~has_flag(block, not_marching) & mask_of(other->walks && !(other->steer_flags & not_marching));
    Ints may_pass = ((is_friend & ~queues & ~is_queued_behind(block, other)) | both_march) &
                    mask_of(other->archetype->inverse_mass > 0);
    Floats crossing = (same_way_cosine - dots(block->bodies.heading, splat_vecs(other->heading))) *
                      (1 / (same_way_cosine - crossing_cosine));
    return or_zero(may_pass, min_floats(max_floats(crossing, splat_floats(0)), splat_floats(1)));
}

/* Two walkers can pass by stepping aside, so between them only a squeeze that is more than mild counts. */
static Floats squeeze_between(const CrowdBlock *block, const Neighbour *other) {
    const float mild = (float)MILD_SQUEEZE / FULL_SQUEEZE;
    if (!other->walks) return block->squeeze;
    Floats squeeze = max_floats(block->squeeze, squeeze_of(splat_ints(other->steer_flags)));
    return select_floats(block->walks, max_floats(squeeze - mild, splat_floats(0)) * (1 / (1 - mild)), squeeze);
}

/* Both walkers judge by their relative motion, so they turn the same way round each other. */
static void choose_side(CrowdBlock *block, const Neighbour *other, const Contact *contact, Unsigneds against) {
    Vecs heading = splat_vecs(other->heading), approach = minus(block->bodies.heading, heading);
    Ints is_mutual = (dots(heading, contact->offset) > 0) & (dots(heading, block->bodies.heading) < same_way_cosine);
    Floats to_the_right = crosses(approach, contact->offset);
    Floats bias =
        keep_right_sine + head_on_keep_right_sine * max_floats(-dots(heading, block->bodies.heading), splat_floats(0));
    bias *= contact->apart;
    Ints goes_left = (to_the_right > 0) & (to_the_right * to_the_right > bias * bias * dots(approach, approach));
    block->swerve += (Unsigneds)(is_mutual & select_ints(goes_left, (Ints)against, -(Ints)against));
}

/* An idle agent steps out of a walker's way instead of being driven along it. It goes to the side that it is on, and
 * otherwise to the walker's left. */
static Vecs deflect(Vecs push, const Neighbour *walker, Ints is_idle) {
    Vecs heading = splat_vecs(walker->heading), left = {-heading.y, heading.x};
    Floats along = or_zero(is_idle, max_floats(dots(push, heading), splat_floats(0)));
    return plus(push, times(left, select_floats(dots(push, left) < 0, -along, along) * 0.5f));
}

static Ints holds(Ints steer_flags) {
    return (steer_flags & (STEER_ANCHORED | STEER_KEEPS_PLACE)) == (STEER_ANCHORED | STEER_KEEPS_PLACE);
}

/* Returns the inverse mass by which one agent gives way to another. Friends who both stand go by mass alone, and so do
 * enemies who both hold. */
static Floats yielding_of(Floats inverse_mass, Ints steer_flags, Floats others_inverse_mass, Ints others_flags,
                          Ints is_friend, Ints either_walks) {
    Floats braced = max_floats(inverse_mass - holding_strength * others_inverse_mass, splat_floats(0));
    return select_floats(is_friend, select_floats(either_walks, inverse_mass * lightness_of(steer_flags), inverse_mass),
                         select_floats(holds(steer_flags) & ~holds(others_flags), braced, inverse_mass));
}

/* This is kept out of line, because most contacts have no need of it. */
__attribute__((noinline)) static void push_by_manners(const MusterWorld *world, CrowdBlock *block, int32_t entry,
                                                      int32_t row) {
    CollisionBlock *bodies = &block->bodies;
    const Neighbour neighbour = neighbour_at(world, entry, row), *other = &neighbour;
    const Contact geometry = contact_with(world, bodies, entry, other->archetype->radius), *contact = &geometry;
    Ints is_friend = block->sides == other->side, queues = is_friend & queues_behind(block, other);
    Floats crossing = crossing_of(block, other, is_friend, queues);
    Floats depth =
        (bodies->radius + other->archetype->radius) * (1 - squeeze_between(block, other) * crossing) - contact->apart;
    Ints touches = contact->overlaps & (depth > contact->least_depth);

    Ints either_walks = block->walks | mask_of(other->walks);
    Ints others_flags = splat_ints(other->steer_flags);
    Floats others_inverse_mass = splat_floats(other->archetype->inverse_mass);
    Floats own = yielding_of(bodies->inverse_mass, block->steer_flags, others_inverse_mass, others_flags, is_friend,
                             either_walks);
    Floats others = yielding_of(others_inverse_mass, others_flags, bodies->inverse_mass, block->steer_flags, is_friend,
                                either_walks);
    Vecs push = push_of(bodies, contact, depth, touches, own, others);

    Ints is_passed =
        is_friend & has_flag(block, STEER_KEEPS_PLACE) & mask_of(other->walks || other->steer_flags & STEER_MAKES_WAY);
    Ints is_driven_back = ~is_friend & holds(block->steer_flags) & ~holds(others_flags) & (own > 0);
    Ints is_shoved = touches & (is_passed | is_driven_back);
    if (any(is_shoved)) push = deflect(push, other, is_shoved & has_flag(block, STEER_STEPS_ASIDE));
    Unsigneds against = add_push(&world->agents, bodies, other->row, push, touches);
    bodies->contacts |= (is_shoved & CONTACT_SHOVES) | ((against != 0) & queues & CONTACT_ENGAGED_AHEAD);
    block->crossing_resistance += against & (Unsigneds)(crossing > 0);
    if (other->walks) choose_side(block, other, contact, against);
}

/* Returns whether more than mass could matter to any lane that the entry touches. It cannot between two who walk the
 * same way, or both stand, unless one holds against an enemy. This errs on the safe side, and so needs no root. */
static bool needs_manners(const MusterWorld *world, const CrowdBlock *block, int32_t entry, int32_t row) {
    const Agents *agents = &world->agents;
    const CollisionBlock *bodies = &block->bodies;
    Vec place = {world->grid.x.items[entry], world->grid.y.items[entry]},
        way = vec_subtract(seek_point_of(agents, row), place);
    Vecs offset = minus(bodies->position, splat_vecs(place));
    Floats reach = bodies->radius + archetype_of(world, row)->radius, along = dots(bodies->heading, splat_vecs(way));
    int32_t flags = agents->steer_flags[row];
    bool walks = agents->desired_speed[row] > 0;
    float least =
        walks && !(flags & STEER_STEPS_ASIDE) ? square(same_way_cosine + 0.01f) * vec_dot(way, way) + 1e-6f : FAR * FAR;
    Ints differs = (along * abs_floats(along) < least) | has_flag(block, STEER_STEPS_ASIDE);
    Ints moves = block->walks | mask_of(walks || flags & STEER_MAKES_WAY);
    Ints braces = (holds(block->steer_flags) ^ holds(splat_ints(flags))) &
                  (block->sides != world->relations.sides[team_of(world, row)]);
    return any((dots(offset, offset) < reach * reach) & (bodies->entries != entry) & ((differs & moves) | braces));
}

/* Both ways give the same bits where both apply, so it cannot matter which other lanes share the block. */
static void push_from_near(const MusterWorld *world, CollisionBlock *bodies) {
    CrowdBlock *block = (CrowdBlock *)bodies;
    if (!bodies->is_loaded) load_crowd(world, block);
    for (int32_t i = 0; i < bodies->near_count; i++) {
        int32_t entry = bodies->near[i], row = world->grid.keys.items[entry] & KEY_ROW_MASK;
        if (!(world->agents.tag[row] & TAG_PRESENT)) continue;
        if (needs_manners(world, block, entry, row)) {
            push_by_manners(world, block, entry, row);
        } else {
            push_by_mass(world, bodies, entry, row);
        }
    }
}

/* A walker that is mostly held up by its own queue has no reason to squeeze. */
static void store(const Agents *agents, CollisionBlock *bodies) {
    const CrowdBlock *block = (const CrowdBlock *)bodies;
    bodies->contacts |=
        (block->crossing_resistance > bodies->resistance - block->crossing_resistance) & CONTACT_CROSSING_AHEAD;
    Ints swerve = (Ints)block->swerve;
    store_pushes(agents, bodies,
                 resistance_of(agents, bodies) | ((swerve > 0) & SWERVES_LEFT) | ((swerve < 0) & SWERVES_RIGHT));
}

void KERNEL(collide)(MusterWorld *world, int32_t strip) {
    static const ContactHandler handler = {push_from_near, store};
    CrowdBlock block;
    KERNEL(find_contacts)(world, strip, &handler, &block.bodies);
}
