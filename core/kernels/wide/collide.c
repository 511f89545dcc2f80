/* The collide kernel of a crowd that yields. Circles that overlap push each other apart, and these rules say who
 * gives way:
 *
 * - Between friends, one that is idle gives way more than its mass would, and one that holds its ground less.
 * - One on HOLD does not give way to an enemy at all, unless that is much heavier.
 * - Two walkers who block each other agree on the side on which they pass, and prefer the right.
 * - A walker that is held up squeezes past friends who do not go its way, as far as it must. So friends cannot
 * deadlock.
 */
#include "kernels/wide/pushing.h"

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

static Ints has_flag(const Bodies *bodies, int32_t flags) {
    return (bodies->steer_flags & flags) != 0;
}

/* Adds what manners depend on. The heading of one that does not walk is zero. */
ALWAYS_INLINE Bodies load_crowd(const MusterWorld *world, const int32_t *entries, const int32_t *rows, int stride) {
    Bodies bodies = load_bodies(world, entries, rows, stride);
    Ints levels = (bodies.steer_flags & STEER_SQUEEZE) >> STEER_SQUEEZE_SHIFT;
    bodies.walks = bodies.desired_speed > 0;
    bodies.heading = select_vecs(bodies.walks, bodies.heading, (Vecs){{0}, {0}});
    bodies.side = gather_ints(world->relations.sides, bodies.tags >> TAG_TEAM_SHIFT & (MUSTER_TEAM_COUNT - 1));
    bodies.range = trait_of(world, bodies.tags, TRAIT_RANGE);
    bodies.squeeze = or_zero(bodies.walks, to_floats(levels) * (1.0f / FULL_SQUEEZE));
    return bodies;
}

static Floats lightness_of(const Bodies *own) {
    Floats yielding =
        select_floats(has_flag(own, STEER_SETTLED), splat_floats(idle_lightness), splat_floats(returning_lightness));
    Floats other = select_floats(has_flag(own, STEER_ANCHORED), splat_floats(anchored_lightness), splat_floats(1));
    return select_floats(has_flag(own, STEER_STEPS_ASIDE), yielding, other);
}

static Ints holds(const Bodies *own) {
    return has_flag(own, STEER_ANCHORED) & has_flag(own, STEER_KEEPS_PLACE);
}

/* A walker queues behind an engaged friend that stands where it would want to stand itself. It goes past one with a
 * longer reach. */
static Ints queues_behind(const Bodies *own, const Bodies *other) {
    return (own->side == other->side) & has_flag(own, STEER_QUEUES) & has_flag(other, STEER_ENGAGED) &
           (own->range >= other->range);
}

static Ints marches(const Bodies *own) {
    return own->walks & ~has_flag(own, STEER_QUEUES | STEER_STEPS_ASIDE);
}

/* Returns how much of a walker's squeeze applies to each pair, from 0 to 1. Enemies may pass only while both walk and
 * ignore each other. */
ALWAYS_INLINE Floats crossing_of(const Bodies *own, const Bodies *other) {
    Ints is_free_friend = (own->side == other->side) & ~queues_behind(own, other) & ~queues_behind(other, own);
    Ints may_pass = (is_free_friend | (marches(own) & marches(other))) & (other->inverse_mass > 0);
    Floats crossing =
        (same_way_cosine - dots(own->heading, other->heading)) * (1 / (same_way_cosine - crossing_cosine));
    return or_zero(may_pass, min_floats(max_floats(crossing, splat_floats(0)), splat_floats(1)));
}

/* Two walkers can pass by stepping aside, so between them only a squeeze that is more than mild counts. */
static Floats squeeze_between(const Bodies *own, const Bodies *other) {
    const float mild = (float)MILD_SQUEEZE / FULL_SQUEEZE;
    Floats squeeze = max_floats(own->squeeze, other->squeeze);
    return select_floats(own->walks & other->walks, max_floats(squeeze - mild, splat_floats(0)) * (1 / (1 - mild)),
                         squeeze);
}

/* Returns the resistance with the sign of the side on which to pass, which is positive on the left. Both walkers judge
 * by their relative motion, so they turn the same way round each other. */
ALWAYS_INLINE Unsigneds swerve_of(const Bodies *own, const Bodies *other, const Contact *contact, Ints resistance) {
    Vecs heading = other->heading, approach = minus(own->heading, heading);
    Floats cosine = dots(heading, own->heading);
    Ints is_mutual = (dots(heading, contact->offset) > 0) & (cosine < same_way_cosine);
    Floats to_the_right = crosses(approach, contact->offset);
    Floats bias = (keep_right_sine + head_on_keep_right_sine * max_floats(-cosine, splat_floats(0))) * contact->apart;
    Ints goes_left = (to_the_right > 0) & (to_the_right * to_the_right > bias * bias * dots(approach, approach));
    return (Unsigneds)(is_mutual & select_ints(goes_left, resistance, -resistance));
}

/* An idle agent steps out of a walker's way instead of being driven along it. It goes to the side that it is on, and
 * otherwise to the walker's left. */
static Vecs deflect(Vecs push, Vecs heading, Ints is_idle) {
    Vecs left = {-heading.y, heading.x};
    Floats along = or_zero(is_idle, max_floats(dots(push, heading), splat_floats(0)));
    return plus(push, times(left, select_floats(dots(push, left) < 0, -along, along) * 0.5f));
}

/* Returns the inverse mass by which one agent gives way to another. Friends who both stand go by mass alone, and so do
 * enemies who both hold. */
ALWAYS_INLINE Floats yielding_of(const Bodies *own, const Bodies *other) {
    Floats plain = own->inverse_mass;
    Floats braced = max_floats(plain - holding_strength * other->inverse_mass, splat_floats(0));
    return select_floats(own->side == other->side,
                         select_floats(own->walks | other->walks, plain * lightness_of(own), plain),
                         select_floats(holds(own) & ~holds(other), braced, plain));
}

ALWAYS_INLINE Ints is_shoved_by(const Bodies *own, const Bodies *other) {
    Ints is_passed = has_flag(own, STEER_KEEPS_PLACE) & (other->walks | has_flag(other, STEER_MAKES_WAY));
    Ints is_driven_back = holds(own) & ~holds(other) & (yielding_of(own, other) > 0);
    return select_ints(own->side == other->side, is_passed, is_driven_back);
}

ALWAYS_INLINE Pushes push_by_manners(const Bodies *own, const Bodies *other, Contact contact) {
    Floats crossing = crossing_of(own, other);
    Floats depth = (own->radius + other->radius) * (1 - squeeze_between(own, other) * crossing) - contact.apart;
    contact.overlaps &= depth > contact.least_depth;
    Vecs push = push_of(own, &contact, depth, yielding_of(own, other), yielding_of(other, own));
    Ints is_shoved = contact.overlaps & is_shoved_by(own, other);
    push = deflect(push, other->heading, is_shoved & has_flag(own, STEER_STEPS_ASIDE));

    Pushes pushes = pushes_of(own, other, push, contact.overlaps);
    Ints is_resisted = pushes.resistance != 0;
    pushes.flags |= (is_shoved & CONTACT_SHOVES) | (is_resisted & queues_behind(own, other) & CONTACT_ENGAGED_AHEAD);
    pushes.crossing_resistance = pushes.resistance & (Unsigneds)(crossing > 0);
    pushes.swerve = swerve_of(own, other, &contact, (Ints)pushes.resistance);
    return pushes;
}

/* Mass alone decides between two who both stand, unless one holds or is making way, and between two who plainly walk
 * the same way. Both rules then give the same bits, so it cannot matter which other lanes share the vector. */
ALWAYS_INLINE Pushes push_in_crowd(const Bodies *own, const Bodies *other, Contact contact) {
    const int32_t stances = STEER_STEPS_ASIDE | STEER_ANCHORED | STEER_KEEPS_PLACE | STEER_ENGAGED;
    Ints both_stand = ~(own->walks | other->walks | holds(own) | holds(other) | has_flag(other, STEER_MAKES_WAY));
    Ints go_together =
        (dots(own->heading, other->heading) > same_way_cosine) & ~has_flag(own, stances) & ~has_flag(other, stances);
    bool needs_manners = any(contact.overlaps & ~both_stand & ~go_together);
    return needs_manners ? push_by_manners(own, other, contact) : push_by_mass(own, other, contact);
}

static void push_pairs(const MusterWorld *world, const Pairs *pairs, PushSums *sums) {
    push_pairs_by(load_crowd, push_in_crowd, world, pairs, sums);
}

static void push_pile(const MusterWorld *world, const NearItem *items, int32_t count, PushSums *sums) {
    push_pile_by(load_crowd, push_in_crowd, world, items, count, sums);
}

void KERNEL(collide)(MusterWorld *world, IndexRange entries) {
    KERNEL(find_contacts)(world, entries, &(ContactHandler){push_pairs, push_pile});
}
