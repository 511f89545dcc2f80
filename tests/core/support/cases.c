#include "tests/core/support/cases.h"

#include <stdio.h>

static void mirror_rect(double rect[4], double width) {
    double left = width - rect[2];
    rect[2] = width - rect[0];
    rect[0] = left;
}

static void mirror_shapes(MusterShapeList *shapes, double width) {
    for (int32_t i = 0; i < shapes->count; i++) {
        if (!isnan(shapes->items[i].rect[0])) mirror_rect(shapes->items[i].rect, width);
        if (!isnan(shapes->items[i].circle[0])) shapes->items[i].circle[0] = width - shapes->items[i].circle[0];
    }
}

static void mirror(MusterScenario *scenario) {
    double width = scenario->size[0];
    mirror_shapes(&scenario->obstacles, width);
    mirror_shapes(&scenario->pits, width);
    for (MusterSpawn *spawn = scenario->spawns.items; spawn < scenario->spawns.items + scenario->spawns.count;
         spawn++) {
        spawn->facing = 180 - spawn->facing;
        if (!isnan(spawn->at[0])) spawn->at[0] = width - spawn->at[0];
        if (!isnan(spawn->order.to[0])) spawn->order.to[0] = width - spawn->order.to[0];
        for (int32_t i = 0; i < spawn->positions.count; i++)
            spawn->positions.items[i].xy[0] = width - spawn->positions.items[i].xy[0];
    }
}

static void run_variants(MusterScenario scenario, void (*test)(Case *c)) {
    static const int32_t tick_rates[] = {20, 10, 60};
    for (int variant = 0; variant < VARIANT_COUNT; variant++) {
        if (variant == VARIANT_COUNT / 2) mirror(&scenario);
        scenario.tick_rate = tick_rates[variant % 3];
        Case *c = calloc(1, sizeof *c);
        c->battle = (Battle){.world = world_of(&scenario, NULL), .events = json_array()};
        c->tick_rate = scenario.tick_rate;
        c->is_mirrored = variant >= VARIANT_COUNT / 2;
        c->width = scenario.size[0];
        muster_world_agents(c->battle.world, 0, c->at_start + 1, MOST_CASE_IDS - 1);
        print_message("%d ticks a second%s\n", c->tick_rate, c->is_mirrored ? ", mirrored" : "");
        test(c);
        battle_end(&c->battle);
        free(c);
    }
    muster_value_free(&muster_scenario_schema, &scenario);
}

void for_each_variant(const char *name, void (*test)(Case *c)) {
    char path[96];
    (void)snprintf(path, sizeof path, "tests/cases/%s.json", name);
    run_variants(scenario_in_file(path), test);
}

void for_each_variant_of(const char *text, void (*test)(Case *c)) {
    run_variants(scenario_of(text), test);
}

int32_t case_ticks(const Case *c, int32_t ticks) {
    return ticks * c->tick_rate / 20;
}

static void note_event(Case *c, MusterEventType type, const MusterEvent *event) {
    c->hits_taken[event->unique_id] += type == MUSTER_EVENT_HIT;
    if (type != MUSTER_EVENT_MOVE || event->state != MUSTER_MOVE_ARRIVED) return;
    c->blocked_count += ((const MusterMoveEvent *)event)->blocked;
    if (!c->at_arrival[event->unique_id].unique_id)
        c->at_arrival[event->unique_id] = battle_agent(&c->battle, event->unique_id);
}

void case_run_to(Case *c, int32_t ticks) {
    while (muster_world_tick(c->battle.world) < case_ticks(c, ticks)) {
        const MusterEvents *events = step(c->battle.world);
        for (const MusterEventSpan *span = events->spans; span && span < events->spans + events->span_count; span++) {
            for (int32_t i = 0; span->type != MUSTER_EVENT_FX && i < span->count; i++)
                note_event(c, span->type, muster_span_event(span, i));
        }
    }
}

double case_x(const Case *c, double x) {
    return c->is_mirrored ? c->width - x : x;
}

MusterAgent case_agent(const Case *c, int32_t id) {
    MusterAgent agent = battle_agent(&c->battle, id);
    agent.position[0] = (float)case_x(c, agent.position[0]);
    return agent;
}

void assert_arrived(const Case *c, int32_t first_id, int32_t count, double tolerance) {
    double centre[2] = {0};
    for (int32_t id = first_id; id < first_id + count; id++) {
        for (int axis = 0; axis < 2; axis++) centre[axis] += c->at_start[id].position[axis] / count;
    }
    for (int32_t id = first_id; id < first_id + count; id++) {
        const MusterAgent *start = &c->at_start[id];
        if (!c->at_arrival[id].unique_id) fail_msg("agent %d has not arrived", id);
        double shape = start->order.keep_formation;
        double x = start->order.to[0] + shape * (start->position[0] - centre[0]),
               y = start->order.to[1] + shape * (start->position[1] - centre[1]);
        assert_near(distance_to(c->at_arrival[id], x, y), 0, tolerance);
    }
    assert_int_equal(c->blocked_count, 0);
}

double mean_displacement(const Case *c, int32_t first_id, int32_t count) {
    double sum = 0;
    for (int32_t id = first_id; id < first_id + count; id++)
        sum += distance_to(battle_agent(&c->battle, id), c->at_start[id].position[0], c->at_start[id].position[1]);
    return sum / count;
}
