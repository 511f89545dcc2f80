/* One tick of turning, walking and being pushed. A lane with nothing to do keeps its bits, so it cannot matter whether
 * its vector was skipped. */
#include "kernels/wide/lanes.h"

/* The part of its pace that a stopped walker turns into a step aside. It tries harder to get round one who will stay.
 */
static const float sidestep = 0.15f, sidestep_from_settled = 0.3f;

/* With more than one contact an agent is in a crush. There most of each push carries over to the next tick, which
 * spreads a pile as a wave and not by slow diffusion. To keep that wave calm, many contacts push no harder than a few,
 * no push is longer than a few radii, and those who walk or fight, and so keep feeding it, carry less over. */
enum { CRUSH_CONTACTS = 2 };
static const float settled_carry_over = 0.97f, carry_over = 0.6f;
static const float full_strength_contacts = 5, longest_crush_push_radii = 6;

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
    Ints count = walkers->contacts & CONTACT_COUNT_MASK, is_crushed = count >= CRUSH_CONTACTS;
    Vecs drift = {{0}, {0}};
    if (any(is_crushed)) {
        Ints is_settled = (walkers->stance & STANCE_SETTLED) != 0;
        Vecs carried = times(load_vecs(agents->drift_x, agents->drift_y, first),
                             pick(is_settled, all_floats(settled_carry_over), all_floats(carry_over)));

        Floats share =
            smaller(full_strength_contacts / to_floats(pick_ints(is_crushed, count, all_ints(1))), all_floats(1));

        Vecs crush = at_most(plus(times(push, share), carried), walkers->radius * longest_crush_push_radii);
        drift = pick_vecs(is_crushed, crush, drift);
    }
    store_vecs(agents->drift_x, agents->drift_y, first, drift);
    store_ints(agents->push_x + first, (Ints){0});
    store_ints(agents->push_y + first, (Ints){0});
    store_ints(agents->contacts + first, (Ints){0});
    return pick_vecs(is_crushed, drift, push);
}

/* Those who are resisted slow down and step aside: the way they are going or pushed already, or else to the right. */
static void yield(const MusterWorld *world, Walkers *walkers, Vecs push) {
    const Agents *agents = &world->agents;
    Ints resistance = load_ints(agents->resistance + walkers->first) & (walkers->pace > 0);
    store_ints(agents->resistance + walkers->first, (Ints){0});
    Ints is_resisted = resistance != 0, meets_settled = (walkers->contacts & CONTACT_SETTLED_AHEAD) != 0;
    if (!any(is_resisted)) return;
    walkers->stance |= is_resisted & (STANCE_BUMPED | (meets_settled & STANCE_BUMPED_SETTLED));
    store_ints(agents->stance + walkers->first, walkers->stance);

    Vecs heading = walkers->heading;
    Floats lost = walkers->pace * smaller(to_floats(resistance) * (1 / FULL_RESISTANCE), all_floats(1));
    Floats ahead = smaller(dots(heading, walkers->velocity), walkers->pace - lost);
    Floats left = lost * pick(meets_settled, all_floats(sidestep_from_settled), all_floats(sidestep));
    left = pick(crosses(heading, push) + crosses(heading, walkers->velocity) * world->tick_seconds > 0, left, -left);
    Vecs velocity = {heading.x * ahead - heading.y * left, heading.y * ahead + heading.x * left};
    walkers->velocity = pick_vecs(is_resisted, velocity, walkers->velocity);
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
        yield(world, walkers, push);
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

/* Returns who may have moved. */
static Ints walk_vector(const MusterWorld *world, int32_t first, Vecs position) {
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
    if (!any(is_busy | ((walkers.stance & STANCE_TURNS) != 0))) return is_busy;

    walkers.tags = load_ints(agents->tag + first);
    walkers.aim = load_vecs(agents->aim_x, agents->aim_y, first);
    Vecs way = minus(walkers.aim, position);
    walkers.way_left = lengths(way);
    walkers.heading = (Vecs){way.x / walkers.way_left, way.y / walkers.way_left};
    turn(world, &walkers);
    if (any(is_busy)) advance(world, &walkers, is_busy);
    return is_busy;
}

int32_t KERNEL(walk)(MusterWorld *world, Range rows, Stride *strides) {
    const Agents *agents = &world->agents;
    RowSet *restless = &chunk_of(world, rows.begin)->restless;
    int32_t count = 0;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Vecs from = load_vecs(agents->x, agents->y, first);
        Ints is_busy = walk_vector(world, first, from);
        Ints is_striding = (load_floats(agents->clearance + first) <= 0) & (counting_from(first) < rows.end);
        row_set_add_bits(restless, first, lane_bits(is_busy | is_striding));
        FOR_EACH_LANE (lane, is_striding) {
            strides[count++] = (Stride){first + (int32_t)lane, {from.x[lane], from.y[lane]}};
        }
    }
    return count;
}
