/* One tick of turning, walking and being pushed. A lane with nothing to do keeps its bits, so it cannot matter whether
 * its vector was skipped. */
#include "kernels/wide/lanes.h"

/* A walker stops when those ahead push it back by this part of its radius. Since nobody then leans on the next, the
 * pressure in a jam does not grow with its depth. */
static const float stopping_resistance = 0.15f;
/* The part of its pace that a stopped walker turns into a step aside. */
static const float sidestep = 0.5f;
/* With this many contacts an agent is in a crush. There some of each push carries over to the next tick, which spreads
 * a pile as a wave and not by slow diffusion, and no push is longer than a few radii. */
enum { CRUSH_CONTACTS = 3 };
static const float carry_over = 0.7f, longest_crush_push_radii = 2;

typedef struct {
    int32_t first;
    Ints tags, stance, contacts;
    Floats radius, pace;
    Vecs position, velocity, aim, heading;
    Floats way_left;
} Walkers;

static void turn(const MusterWorld *world, const Walkers *walkers) {
    const Agents *agents = &world->agents;
    Vecs facing = load_vecs(agents->face_x, agents->face_y, walkers->first);
    Floats cosine = OF_KINDS(world, walkers->tags, turn.x), sine = OF_KINDS(world, walkers->tags, turn.y);
    sine = pick(crosses(facing, walkers->heading) < 0, -sine, sine);
    Vecs turned = {facing.x * cosine - facing.y * sine, facing.x * sine + facing.y * cosine};
    turned = times(turned, 1.5f - 0.5f * dots(turned, turned)); /* Rounding would otherwise let its length drift. */
    turned = pick_vecs(dots(facing, walkers->heading) >= cosine, walkers->heading, turned);
    Ints turns = ((walkers->stance & STANCE_TURNS) != 0) & (walkers->way_left > 1e-6f);
    store_vecs(agents->face_x, agents->face_y, walkers->first, pick_vecs(turns, turned, facing));
}

static Vecs accelerate(const MusterWorld *world, const Walkers *walkers) {
    float rate = (float)world->scenario.tick_rate;
    Floats change = OF_KINDS(world, walkers->tags, speed_change);
    Ints follows = (walkers->stance & STANCE_FOLLOWS) != 0, brakes = (walkers->stance & STANCE_BRAKES) != 0;
    Floats stop_short = or_zero(follows, load_floats(world->agents.aim_near + walkers->first));
    Floats speed = smaller(walkers->pace, larger(walkers->way_left - stop_short, all_floats(0)) * rate);
    if (any(brakes)) {
        /* The speed from which whole ticks of braking just cover the way. */
        Floats twice_work = 2 * rate * change * walkers->way_left;
        Floats can_stop = twice_work / (square_roots(twice_work + 0.25f * change * change) + 0.5f * change);
        speed = pick(brakes, smaller(speed, can_stop), speed);
    }
    Vecs wanted = times(walkers->heading, speed), lacking = minus(wanted, walkers->velocity);
    Floats lack = lengths(lacking);
    return pick_vecs(lack <= change, wanted, plus(walkers->velocity, times(lacking, change / lack)));
}

static Vecs take_pushes(const Agents *agents, const Walkers *walkers) {
    int32_t first = walkers->first;
    Vecs push = {to_floats(load_ints(agents->push_x + first)), to_floats(load_ints(agents->push_y + first))};
    push = times(push, walkers->radius * (1 / PUSH_UNITS_A_RADIUS));
    Ints is_crushed = (walkers->contacts & CONTACT_COUNT_MASK) >= CRUSH_CONTACTS;
    Vecs drift = {{0}, {0}};
    if (any(is_crushed)) {
        Vecs carried = times(load_vecs(agents->drift_x, agents->drift_y, first), all_floats(carry_over));
        drift = pick_vecs(is_crushed, at_most(plus(push, carried), walkers->radius * longest_crush_push_radii), drift);
    }
    store_vecs(agents->drift_x, agents->drift_y, first, drift);
    store_ints(agents->push_x + first, (Ints){0});
    store_ints(agents->push_y + first, (Ints){0});
    store_ints(agents->contacts + first, (Ints){0});
    return pick_vecs(is_crushed, drift, push);
}

/* Slows those who are resisted, and returns the velocity of their step aside: the way they are pushed, or else right.
 */
static Vecs yield(const Agents *agents, Walkers *walkers, Vecs push) {
    Ints resistance = load_ints(agents->resistance + walkers->first) & (walkers->pace > 0);
    store_ints(agents->resistance + walkers->first, (Ints){0});
    Ints meets_settled = (walkers->contacts & CONTACT_SETTLED_AHEAD) != 0;
    walkers->stance |= (resistance != 0) & (STANCE_BUMPED | (meets_settled & STANCE_BUMPED_SETTLED));
    store_ints(agents->stance + walkers->first, walkers->stance);

    Floats blocked = smaller(to_floats(resistance) * (1 / (stopping_resistance * PUSH_UNITS_A_RADIUS)), all_floats(1));
    Floats aside = blocked * sidestep * square_roots(dots(walkers->velocity, walkers->velocity));
    walkers->velocity = times(walkers->velocity, 1 - blocked);
    aside = pick(crosses(walkers->heading, push) > 0, aside, -aside);
    return (Vecs){-walkers->heading.y * aside, walkers->heading.x * aside};
}

static Floats keep_within(Floats value, Floats radius, float size) {
    Floats margin = smaller(radius, all_floats(size / 2));
    return smaller(larger(value, margin), size - margin);
}

static void sound_alarms(const MusterWorld *world, const Walkers *walkers, Vecs position, Ints has_moved) {
    const Agents *agents = &world->agents;
    Vecs way = minus(walkers->aim, position);
    Floats squared = dots(way, way);
    Floats near = load_floats(agents->aim_near + walkers->first), far = load_floats(agents->aim_far + walkers->first);
    Ints wakes =
        has_moved & ((walkers->stance & STANCE_FOLLOWS) == 0) & ((squared < near * near) | (squared > far * far));
    int32_t *due = agents->think_due + walkers->first;
    store_ints(due, pick_ints(wakes, all_ints(world->facts.tick), load_ints(due)));
}

static void advance(const MusterWorld *world, Walkers *walkers, Ints is_busy) {
    const Agents *agents = &world->agents;
    Vecs old_velocity = walkers->velocity, push = {{0}, {0}};
    walkers->radius = OF_KINDS(world, walkers->tags, radius);
    walkers->velocity = accelerate(world, walkers);
    Ints is_touched = walkers->contacts != 0;
    if (any(is_touched)) {
        push = take_pushes(agents, walkers);
        Vecs alone = walkers->velocity, aside = yield(agents, walkers, push);
        walkers->velocity = pick_vecs(is_touched, plus(walkers->velocity, aside), alone);
    }
    Vecs step = times(walkers->velocity, all_floats(world->tick_seconds));
    Vecs to = plus(walkers->position, pick_vecs(is_touched, plus(step, push), step));
    to = (Vecs){keep_within(to.x, walkers->radius, world->size.x), keep_within(to.y, walkers->radius, world->size.y)};
    to = pick_vecs(is_busy, to, walkers->position);
    store_vecs(agents->x, agents->y, walkers->first, to);
    store_vecs(agents->vx, agents->vy, walkers->first, pick_vecs(is_busy, walkers->velocity, old_velocity));

    Floats moved = magnitudes(to.x - walkers->position.x) + magnitudes(to.y - walkers->position.y);
    float *clearance = agents->clearance + walkers->first;
    store_floats(clearance, load_floats(clearance) - moved);
    sound_alarms(world, walkers, to, is_busy);
}

static void walk_vector(const MusterWorld *world, int32_t first, Vecs position) {
    const Agents *agents = &world->agents;
    Walkers walkers;
    walkers.first = first;
    walkers.position = position;
    walkers.stance = load_ints(agents->stance + first);
    walkers.contacts = load_ints(agents->contacts + first);
    walkers.pace = load_floats(agents->pace + first);
    walkers.velocity = load_vecs(agents->vx, agents->vy, first);
    Vecs drift = load_vecs(agents->drift_x, agents->drift_y, first);
    Ints has_drift = (Ints)drift.x | (Ints)drift.y;
    if (any(has_drift != 0)) {
        store_vecs(agents->drift_x, agents->drift_y, first, pick_vecs(walkers.contacts != 0, drift, (Vecs){{0}, {0}}));
    }
    Ints is_busy = (walkers.pace > 0) | (walkers.contacts != 0) | (walkers.velocity.x != 0) | (walkers.velocity.y != 0);
    if (!any(is_busy | ((walkers.stance & STANCE_TURNS) != 0))) return;

    walkers.tags = load_ints(agents->tag + first);
    walkers.aim = load_vecs(agents->aim_x, agents->aim_y, first);
    Vecs way = minus(walkers.aim, position);
    walkers.way_left = lengths(way);
    walkers.heading = (Vecs){way.x / walkers.way_left, way.y / walkers.way_left};
    turn(world, &walkers);
    if (any(is_busy)) advance(world, &walkers, is_busy);
}

int32_t KERNEL(walk)(MusterWorld *world, Range rows, Stride *strides) {
    const Agents *agents = &world->agents;
    int32_t count = 0;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Vecs from = load_vecs(agents->x, agents->y, first);
        walk_vector(world, first, from);
        FOR_EACH_LANE (lane, (load_floats(agents->clearance + first) <= 0) & (counting_from(first) < rows.end)) {
            strides[count++] = (Stride){first + (int32_t)lane, {from.x[lane], from.y[lane]}};
        }
    }
    return count;
}
