/* Random selectors pick the same agents as a plain reading of them, in doubles and over all agents. */
#include "muster/bodies.h"
#include "tests/core/support/gameplay.h"
#include "tests/core/support/generator.h"

/* An agent that is within this many metres of an edge is left undecided, since the core works in floats. */
static const double doubt = 1e-3;

typedef struct {
    const MusterScenario *scenario;
    const MusterSelector *selector;
    MusterAgent source;
} Reading;

static bool has_number(MusterIntegers list, int32_t number) {
    bool has = !list.given;
    for (int32_t i = 0; i < list.count; i++) has |= list.items[i] == number;
    return has;
}

static bool has_tag(const MusterArchetype *archetype, MusterNames tags) {
    bool has = false;
    for (int32_t i = 0; i < tags.count; i++) {
        has |= archetype->move.flying && strcmp(tags.items[i], "flying") == 0;
        for (int32_t j = 0; j < archetype->tags.count; j++) has |= strcmp(tags.items[i], archetype->tags.items[j]) == 0;
    }
    return has;
}

static bool is_of_kind(const Reading *reading, MusterAgent agent) {
    const MusterSelector *s = reading->selector;
    const MusterArchetype *archetype = &reading->scenario->archetypes.items[agent.archetype];
    bool is_self = agent.unique_id == reading->source.unique_id, is_ally = agent.team % 2 == reading->source.team % 2;
    int32_t relation = is_self ? MUSTER_SELF : is_ally ? MUSTER_ALLY : MUSTER_ENEMY;
    return agent.alive && has_number(s->agents, agent.unique_id) && has_number(s->teams, agent.team) &&
           (!s->archetypes.given || strcmp(s->archetypes.items[0], archetype->name) == 0) &&
           (!s->tags.given || has_tag(archetype, s->tags)) && !has_tag(archetype, s->without_tags) &&
           (s->relation == MUSTER_UNSET || s->relation == MUSTER_ANY || s->relation == relation) &&
           !((double)agent.health >= s->health_below * archetype->health.max * 1e6);
}

static double outside_area(const double *area, double x, double y) {
    return fmax(fmax(area[0] - x, x - area[2]), fmax(area[1] - y, y - area[3]));
}

/* Returns how far the agent is outside the shapes. One that was not given is NaN, which fmax passes over. */
static double outside(const Reading *reading, MusterAgent agent) {
    const MusterSelector *s = reading->selector;
    double x = agent.position[0], y = agent.position[1];
    double gap = fmax(-1, distance_to(agent, reading->source.position[0], reading->source.position[1]) - s->radius);
    gap = fmax(gap, fmax(outside_area(s->area, x, y), distance_to(agent, s->circle[0], s->circle[1]) - s->circle[2]));
    if (s->zone)
        gap = fmax(gap, s->zone[0] == 'r' ? outside_area((double[]){10, 10, 40, 30}, x, y)
                                          : distance_to(agent, 50, 50) - 20);
    double turn = fabs(remainder(atan2(y - s->sector[1], x - s->sector[0]) * 180 / M_PI - s->sector[3], 360));
    gap =
        fmax(gap, fmax(distance_to(agent, s->sector[0], s->sector[1]) - s->sector[2], (turn - s->sector[4] / 2) / 100));
    double dx = s->beam[2] - s->beam[0], dy = s->beam[3] - s->beam[1], length = hypot(dx, dy);
    double along = ((x - s->beam[0]) * dx + (y - s->beam[1]) * dy) / length,
           across = ((x - s->beam[0]) * dy - (y - s->beam[1]) * dx) / length;
    return fmax(gap, outside_area((double[]){0, -s->beam[4] / 2, length, s->beam[4] / 2}, along, across));
}

static void write_selector(Generator *generator, ApiBuffer *out) {
    static const char *const keys[] = {
        "'teams': [0, 3]",        "'archetypes': ['bird']", "'tags': ['big', 'flying']",
        "'withoutTags': ['big']", "'relation': 'ENEMY'",    "'healthBelow': 0.7",
        "'zone': 'rect'",         "'radius': 25",           "'agents': [5, 90, 5, 200, 700, 1400, 2900, 9999]"};
    static const char *const others[] = {
        "'teams': []",        "'archetypes': ['ogre']", "'tags': ['small']", "'withoutTags': ['flying']",
        "'relation': 'ALLY'", "'healthBelow': 1",       "'zone': 'circle'",  "'radius': 4",
        "'agents': [1]"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(keys); i++) {
        int32_t roll = draw_int(generator, 0, 15);
        if (roll < 3) api_buffer_printf(out, "%s, ", roll ? keys[i] : others[i]);
    }
    int32_t x = draw_int(generator, -5, 100), y = draw_int(generator, -5, 100), size = draw_int(generator, 1, 40),
            turn = draw_int(generator, 0, 360);
    if (!draw_int(generator, 0, 4)) api_buffer_printf(out, "'area': [%d, %d, %d, %d], ", x, y, x + size, y + 30);
    if (!draw_int(generator, 0, 4)) api_buffer_printf(out, "'circle': [%d, %d, %d], ", x + 3, y, size);
    if (!draw_int(generator, 0, 4))
        api_buffer_printf(out, "'sector': [%d, %d, %d, %d, %d], ", x, y, size, 3 * turn, turn);
    if (!draw_int(generator, 0, 4))
        api_buffer_printf(out, "'beam': [%d, %d, %d.5, %d, %d], ", x, y, y, turn / 4, size / 4);
    api_buffer_append_text(out, "'limit': null");
}

static int32_t *query(const Battle *battle, const MusterQuery *asked, int32_t *count) {
    MusterError error;
    int32_t *ids = muster_world_query(battle->world, asked, (MusterAsker){.team = MUSTER_NOBODY}, count, &error);
    if (!ids) fail_msg("%s: %s", error.field, error.message);
    return ids;
}

/* With a limit, no agent that is left out may be weaker than one that is kept. */
static void check_weakest(const Battle *battle, MusterQuery *asked, const int32_t *all, int32_t all_count) {
    asked->select.items->limit = 5;
    asked->select.items->sort_mode = MUSTER_WEAKEST;
    int32_t count, *ids = query(battle, asked, &count), weaker = 0;
    assert_int_equal(count, all_count < 5 ? all_count : 5);
    for (int32_t i = 0; count > 0 && i < all_count; i++)
        weaker += battle_agent(battle, all[i]).health < battle_agent(battle, ids[count - 1]).health;
    assert_true(count == 0 || weaker < count);
    free(ids);
}

static int32_t check_random_selector(Battle *battle, Generator *generator, const MusterAgent *agents,
                                     int32_t agent_count) {
    Reading reading = {muster_world_scenario(battle->world), .source = agents[draw_int(generator, 0, agent_count - 1)]};
    ApiBuffer text = {0};
    api_buffer_printf(&text, "{'effects': [{'heal': {}}], 'sourceId': %d, 'select': {", reading.source.unique_id);
    write_selector(generator, &text);
    api_buffer_append_text(&text, "}}");
    char *json = api_buffer_take_text(&text);
    MusterCommand command = command_of(MUSTER_COMMAND_APPLY, json);
    reading.selector = command.apply.query.select.items;
    int32_t count, *ids = query(battle, &command.apply.query, &count), next = 0;
    for (int32_t i = 0; i < agent_count; i++) {
        bool is_picked = next < count && ids[next] == agents[i].unique_id;
        double gap = is_of_kind(&reading, agents[i]) ? outside(&reading, agents[i]) : 1;
        if (fabs(gap) > doubt && is_picked != (gap < 0))
            fail_msg("agent %d is wrong for %s", agents[i].unique_id, json);
        next += is_picked;
    }
    assert_int_equal(next, count);
    check_weakest(battle, &command.apply.query, ids, count);
    free(ids);
    free(json);
    muster_command_free(&command);
    return count;
}

TEST(every_selector_agrees_with_brute_force) {
    Battle battle = battle_start(
        "{'size': [100, 100], 'alliances': [[0, 2], [1, 3]], 'zones': {'rect': {'rect': [10, 10, 40, 30]}, 'circle': "
        "{'circle': [50, 50, 20]}},"
        "'archetypes': {'bird': {'move': {'flying': true}, 'tags': ['small'], 'appear': {'delay': 1}}, 'ogre': "
        "{'tags': ['big'], 'collider': {'radius': 1.5}}},"
        "'spawns': [{'count': 1200, 'area': [0, 0, 100, 100]}, {'team': 1, 'count': 1200, 'area': [0, 0, 100, 100]},"
        "{'team': 2, 'archetype': 'ogre', 'count': 60, 'area': [0, 0, 100, 100]},"
        "{'team': 3, 'archetype': 'bird', 'count': 300, 'area': [0, 0, 100, 100], 'everyTicks': 70}]}");
    Generator generator = {.state = 1};
    int32_t hits = 0;
    for (int32_t tick = 0; tick <= 160; tick += 16) {
        battle_skip_to(&battle, tick, MUSTER_EVENT_HIT);
        int32_t count;
        MusterAgent *agents = all_agents(battle.world, &count);
        for (int i = 0; i < 100; i++) hits += check_random_selector(&battle, &generator, agents, count) > 0;
        free(agents);
    }
    assert_true(hits > 400);
    battle_end(&battle);
}

static void assert_picks(Battle *battle, const char *body, int32_t first, int32_t second) {
    MusterCommand command = command_of(MUSTER_COMMAND_APPLY, body);
    int32_t count, *ids = query(battle, &command.apply.query, &count);
    assert_int_equal(count, 2);
    assert_int_equal(ids[0], first);
    assert_int_equal(ids[1], second);
    free(ids);
    muster_command_free(&command);
}

TEST(a_limit_keeps_the_first_from_the_middle_of_the_shape_or_from_the_source) {
    Battle battle = battle_start("{'spawns': [{'positions': [[10, 10], [14, 10], [18, 10], [30, 10]]}]}");
    assert_picks(&battle, "{'select': {'circle': [17, 10, 9], 'limit': 2}, 'effects': [{'heal': {}}]}", 3, 2);
    assert_picks(&battle, "{'select': {'limit': 2, 'sortMode': 'FARTHEST'}, 'sourceId': 3, 'effects': [{'heal': {}}]}",
                 4, 1);
    assert_picks(&battle, "{'select': {'limit': 2}, 'effects': [{'heal': {}}]}", 1, 2);
    battle_end(&battle);
}

TEST(orders_and_despawning_take_a_selector) {
    Battle battle = battle_start(
        "{'archetypes': {'default': {'tags': ['light']}}, 'spawns': [{'positions': [[10, 10], [14, 10], [30, 10]]}]}");
    assert_int_equal(battle_order(&battle, "'select': {'area': [0, 0, 20, 20]}, 'type': 'HOLD'").count, 2);
    assert_int_equal(battle_agent(&battle, 3).order.type, MUSTER_UNSET);
    assert_int_equal(
        battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'select': {'circle': [30, 10, 0]}}").items[0].count, 1);
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_DESPAWN, "{'select': {'tags': ['ligth']}}"), "select.tags[0]",
                   "did you mean \"light\"");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_DESPAWN, "{'select': {'relation': 'ENEMY'}}"),
                   "select.relation", "needs a source");
    assert_refusal(battle_refuse(&battle, MUSTER_COMMAND_DESPAWN, "{'select': {'radius': 3}}"), "select.radius",
                   "use circle");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_selector_agrees_with_brute_force),
        cmocka_unit_test(a_limit_keeps_the_first_from_the_middle_of_the_shape_or_from_the_source),
        cmocka_unit_test(orders_and_despawning_take_a_selector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
