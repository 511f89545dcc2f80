/* The walk kernel does one tick of turning, walking and being pushed. A lane with nothing to do keeps its exact bits,
 * so it cannot matter whether its vector was skipped. */
#include "kernels/wide/jostle/yield.h"
#include "kernels/wide/yield.h"

/* An agent with more than one contact is in a crush. There most of each push carries over to the next tick, which
 * spreads a pile as a wave and not by slow diffusion. Three things damp that wave: many contacts push no harder than a
 * few, no push is longer than a few radii, and agents that walk or fight, and so keep feeding it, carry less over. */
enum { CRUSH_CONTACTS = 2 };
static const float settled_carry_over = 0.97f, carry_over = 0.6f;
static const float full_strength_contacts = 5, longest_crush_push_radii = 6;

static void turn(const MusterWorld *world, const WalkBlock *walkers) {
    const Agents *agents = &world->agents;
    Vecs facing = load_vecs(agents->face_x, agents->face_y, walkers->first);
    Floats cosine = trait_of(world, walkers->tags, TRAIT_TURN_COSINE);
    Floats sine = trait_of(world, walkers->tags, TRAIT_TURN_SINE);
    sine = select_floats(crosses(facing, walkers->heading) < 0, -sine, sine);
    Vecs turned = {facing.x * cosine - facing.y * sine, facing.x * sine + facing.y * cosine};
    /* Normalise again, or rounding would let the facing's length drift. */
    turned = times(turned, 1.5f - 0.5f * dots(turned, turned));
    turned = select_vecs(dots(facing, walkers->heading) >= cosine, walkers->heading, turned);
    Ints turns = ((walkers->steer_flags & STEER_TURNS) != 0) & (walkers->distance_left > 1e-6f);
    store_vecs(agents->face_x, agents->face_y, walkers->first, select_vecs(turns, turned, facing));
}

/* Returns each velocity, changed towards the wanted one by at most one tick's acceleration. */
static Vecs accelerate(const MusterWorld *world, const WalkBlock *walkers) {
    float rate = (float)world->scenario.tick_rate;
    Floats change = trait_of(world, walkers->tags, TRAIT_SPEED_CHANGE);
    Ints follows = (walkers->steer_flags & STEER_FOLLOWS) != 0, brakes = (walkers->steer_flags & STEER_BRAKES) != 0;
    Floats stop_short = or_zero(follows, load_floats(world->agents.seek_near + walkers->first));
    Floats speed =
        min_floats(walkers->desired_speed, max_floats(walkers->distance_left - stop_short, splat_floats(0)) * rate);
    if (any(brakes)) {
        /* Find the speed from which whole ticks of braking just cover the distance that is left. */
        Floats twice_work = 2 * rate * change * walkers->distance_left;
        Floats can_stop = twice_work / (square_roots(twice_work + 0.25f * change * change) + 0.5f * change);
        speed = select_floats(brakes, min_floats(speed, can_stop), speed);
    }
    Vecs wanted = times(walkers->heading, speed), lacking = minus(wanted, walkers->velocity);
    Floats lack = lengths(lacking);
    return select_vecs(lack <= change, wanted, plus(walkers->velocity, times(lacking, change / lack)));
}

/* Returns each agent's push in metres, and clears the sums that the collide kernel left. */
static Vecs take_pushes(const Agents *agents, const WalkBlock *walkers) {
    int32_t first = walkers->first;
    Vecs push = {to_floats(load_ints(agents->push_x + first)), to_floats(load_ints(agents->push_y + first))};
    push = times(push, walkers->radius * (1 / PUSH_UNITS_PER_RADIUS));
    Ints count = walkers->contacts & CONTACT_COUNT_MASK, is_crushed = count >= CRUSH_CONTACTS;
    Vecs drift = {{0}, {0}};
    if (any(is_crushed)) {
        Ints is_settled = (walkers->steer_flags & STEER_SETTLED) != 0;
        Vecs carried = times(load_vecs(agents->drift_x, agents->drift_y, first),
                             select_floats(is_settled, splat_floats(settled_carry_over), splat_floats(carry_over)));

        Floats share = min_floats(full_strength_contacts / to_floats(select_ints(is_crushed, count, splat_ints(1))),
                                  splat_floats(1));

        Vecs crush = clamp_lengths(plus(times(push, share), carried), walkers->radius * longest_crush_push_radii);
        drift = select_vecs(is_crushed, crush, drift);
    }
    store_vecs(agents->drift_x, agents->drift_y, first, drift);
    store_ints(agents->push_x + first, (Ints){0});
    store_ints(agents->push_y + first, (Ints){0});
    store_ints(agents->contacts + first, (Ints){0});
    return select_vecs(is_crushed, drift, push);
}

static Floats keep_within(Floats value, Floats radius, float size) {
    Floats margin = min_floats(radius, splat_floats(size / 2));
    return min_floats(max_floats(value, margin), size - margin);
}

/* Makes each agent think in this tick if it has moved nearer to its seek point than `seek_near`, or farther than
 * `seek_far`. */
static void wake_outside_seek_band(const MusterWorld *world, const WalkBlock *walkers, Vecs position, Ints has_moved) {
    const Agents *agents = &world->agents;
    Vecs delta = minus(walkers->seek_point, position);
    Floats squared = dots(delta, delta);
    Floats near = load_floats(agents->seek_near + walkers->first), far = load_floats(agents->seek_far + walkers->first);
    Ints wakes =
        has_moved & ((walkers->steer_flags & STEER_FOLLOWS) == 0) & ((squared < near * near) | (squared > far * far));
    int32_t *due = agents->think_due + walkers->first;
    store_ints(due, select_ints(wakes, splat_ints(world->scalars.tick), load_ints(due)));
}

static void advance(const MusterWorld *world, WalkBlock *walkers, Ints is_busy) {
    const Agents *agents = &world->agents;
    Vecs old_velocity = walkers->velocity, push = {{0}, {0}};
    walkers->radius = trait_of(world, walkers->tags, TRAIT_RADIUS);
    walkers->velocity = accelerate(world, walkers);
    Ints is_touched = walkers->contacts != 0;
    if (any(is_touched)) {
        push = take_pushes(agents, walkers);
        if (world->rules->crowd_kernels == CROWD_JOSTLES) {
            jostle(world, walkers, push);
        } else {
            yield(world, walkers, push);
            push = notice_shoves(world, walkers, push);
        }
    }
    Vecs step = times(walkers->velocity, splat_floats(world->tick_seconds));
    Vecs to = plus(walkers->position, select_vecs(is_touched, plus(step, push), step));
    to = (Vecs){keep_within(to.x, walkers->radius, world->size.x), keep_within(to.y, walkers->radius, world->size.y)};
    to = select_vecs(is_busy, to, walkers->position);
    store_vecs(agents->x, agents->y, walkers->first, to);
    store_vecs(agents->vx, agents->vy, walkers->first, select_vecs(is_busy, walkers->velocity, old_velocity));

    Floats moved = abs_floats(to.x - walkers->position.x) + abs_floats(to.y - walkers->position.y);
    float *clearance = agents->clearance + walkers->first;
    store_floats(clearance, load_floats(clearance) - moved);
    wake_outside_seek_band(world, walkers, to, is_busy);
}

/* Moves one vector of agents, and returns a mask of those that may have changed position. */
static Ints walk_vector(const MusterWorld *world, int32_t first, Vecs position) {
    const Agents *agents = &world->agents;
    WalkBlock walkers;
    walkers.first = first;
    walkers.position = position;
    walkers.steer_flags = load_ints(agents->steer_flags + first);
    walkers.contacts = load_ints(agents->contacts + first);
    walkers.desired_speed = load_floats(agents->desired_speed + first);
    walkers.velocity = load_vecs(agents->vx, agents->vy, first);
    Vecs drift = load_vecs(agents->drift_x, agents->drift_y, first);
    Ints has_drift = (Ints)drift.x | (Ints)drift.y;
    if (any(has_drift != 0)) {
        store_vecs(agents->drift_x, agents->drift_y, first,
                   select_vecs(walkers.contacts != 0, drift, (Vecs){{0}, {0}}));
    }
    Ints is_busy =
        (walkers.desired_speed > 0) | (walkers.contacts != 0) | (walkers.velocity.x != 0) | (walkers.velocity.y != 0);
    if (!any(is_busy | ((walkers.steer_flags & STEER_TURNS) != 0))) return is_busy;

    walkers.tags = load_ints(agents->tag + first);
    walkers.seek_point = load_vecs(agents->seek_x, agents->seek_y, first);
    Vecs delta = minus(walkers.seek_point, position);
    walkers.distance_left = lengths(delta);
    walkers.heading = (Vecs){delta.x / walkers.distance_left, delta.y / walkers.distance_left};
    turn(world, &walkers);
    if (any(is_busy)) advance(world, &walkers, is_busy);
    return is_busy;
}

int32_t KERNEL(walk)(MusterWorld *world, IndexRange rows, TerrainStep *terrain_steps) {
    const Agents *agents = &world->agents;
    RowSet *moved = &chunk_of(world, rows.begin)->moved;
    int32_t count = 0;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Vecs from = load_vecs(agents->x, agents->y, first);
        Ints is_busy = walk_vector(world, first, from);
        Ints needs_terrain_step = load_floats(agents->clearance + first) <= 0;
        if (world->terrain.map.is_uneven) {
            Vecs to = load_vecs(agents->x, agents->y, first);
            needs_terrain_step |=
                ((to.x != from.x) | (to.y != from.y)) & ((load_ints(agents->tag + first) & TAG_PRESENT) != 0);
        }
        needs_terrain_step &= counting_from(first) < rows.end;
        row_set_add_bits(moved, first, lane_bits(is_busy | needs_terrain_step));
        FOR_EACH_LANE (lane, needs_terrain_step) {
            terrain_steps[count++] = (TerrainStep){first + (int32_t)lane, {from.x[lane], from.y[lane]}};
        }
    }
    return count;
}
