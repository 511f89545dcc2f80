#include "tests/core/support/battle.h"

#include <stdio.h>

#include "api/codec/command.h"
#include "api/events/writer.h"
#include "api/json/json.h"

static json_t *parse(const char *text) {
    char *quoted = strdup(text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));) *quote = '"';
    json_error_t error;
    json_t *json = json_loads(quoted, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (!json) fail_msg("%s in %s", error.text, quoted);
    free(quoted);
    return json;
}

void assert_near_at(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
    _fail(file, line);
}

static bool matches(const json_t *actual, json_t *expected) {
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_number(expected))
        return json_is_number(actual) && fabs(json_number_value(actual) - json_number_value(expected)) <= 1e-3;
    if (json_is_object(expected) && json_object_size(expected) > 0) {
        json_object_foreach (expected, key, part) {
            if (!matches(json_object_get(actual, key), part)) return false;
        }
        return true;
    }
    if (!json_is_array(expected)) return json_equal(actual, expected);
    json_array_foreach (expected, index, part) {
        if (!matches(json_array_get(actual, index), part)) return false;
    }
    return json_is_array(actual) && json_array_size(actual) == json_array_size(expected);
}

void assert_json_at(const json_t *actual, const char *expected, const char *file, int line) {
    json_t *wanted = parse(expected);
    if (!matches(actual, wanted)) {
        print_error("%s\ndoes not match\n%s\n", actual ? api_json_dump(actual, API_JSON_COMPACT) : "nothing", expected);
        _fail(file, line);
    }
    json_decref(wanted);
}

static void check(bool has_worked, const MusterError *error) {
    if (!has_worked) fail_msg("%s: %s", error->field, error->message);
}

static MusterScenario decode_scenario(json_t *json) {
    MusterScenario scenario;
    MusterError error;
    assert_non_null(json);
    check(api_decode(&muster_scenario_schema, json, &scenario, NULL, &error), &error);
    json_decref(json);
    return scenario;
}

MusterScenario scenario_of(const char *text) {
    return decode_scenario(parse(text));
}

MusterScenario scenario_in_file(const char *path) {
    return decode_scenario(json_load_file(path, 0, NULL));
}

MusterCommand command_of(MusterCommandType type, const char *text) {
    json_t *json = parse(text);
    MusterCommand command;
    MusterError error;
    check(api_decode_command_body(type, json, &command, NULL, &error), &error);
    json_decref(json);
    return command;
}

MusterWorld *world_of(const MusterScenario *scenario, const MusterRuntime *runtime) {
    MusterError error;
    MusterWorld *world = muster_world_create(scenario, runtime, &error);
    check(world, &error);
    return world;
}

const MusterEvents *step(MusterWorld *world) {
    MusterError error;
    const MusterEvents *events = muster_world_step(world, &error);
    check(events, &error);
    return events;
}

void write_events(ApiBuffer *buffer, const MusterEvents *events, bool with_local) {
    for (const MusterEventSpan *span = events->spans; span && span < events->spans + events->span_count; span++) {
        for (int32_t i = 0; i < span->count; i++) {
            const MusterEvent *event = muster_span_event(span, i);
            bool is_local =
                span->type == MUSTER_EVENT_FX && ((const MusterFxEvent *)event)->host.id & MUSTER_LOCAL_HOST_BIT;
            if (is_local && !with_local) continue;
            api_write_event(buffer, events, span->type, event);
            api_buffer_append_text(buffer, "\n");
        }
    }
}

__attribute__((format(printf, 1, 0))) static char *format_text(const char *format, va_list arguments) {
    char *text;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    return text;
}

Battle battle_start(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    MusterScenario scenario = scenario_of(text);
    Battle battle = {.world = world_of(&scenario, NULL), .events = json_array()};
    muster_value_free(&muster_scenario_schema, &scenario);
    free(text);
    return battle;
}

void battle_end(Battle *battle) {
    muster_world_destroy(battle->world);
    json_decref(battle->events);
    api_buffer_free(&battle->story);
}

void battle_run_to(Battle *battle, int32_t tick) {
    while (muster_world_tick(battle->world) < tick) {
        ApiBuffer lines = {0};
        write_events(&lines, step(battle->world), true);
        for (size_t at = 0, length; at < lines.size; at += length + 1) {
            length = (size_t)((char *)memchr(lines.bytes + at, '\n', lines.size - at) - (lines.bytes + at));
            assert_int_equal(json_array_append_new(battle->events, json_loadb(lines.bytes + at, length, 0, NULL)), 0);
        }
        api_buffer_free(&lines);
    }
}

int64_t battle_skip_to(Battle *battle, int32_t tick, MusterEventType counted) {
    int64_t count = 0;
    while (muster_world_tick(battle->world) < tick) {
        const MusterEvents *events = step(battle->world);
        for (int32_t i = 0; i < events->span_count; i++) {
            if (counted == MUSTER_EVENT_TYPE_COUNT || events->spans[i].type == counted) count += events->spans[i].count;
        }
    }
    return count;
}

static MusterResults apply(Battle *battle, MusterCommand command) {
    MusterResults results;
    MusterError error;
    check(muster_world_apply(battle->world, &command, &results, &error), &error);
    muster_command_free(&command);
    return results;
}

MusterResults battle_apply(Battle *battle, MusterCommandType type, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    MusterResults results = apply(battle, command_of(type, text));
    free(text);
    return results;
}

MusterError battle_refuse(Battle *battle, MusterCommandType type, const char *text) {
    uint64_t hash = muster_world_hash(battle->world);
    MusterCommand command = command_of(type, text);
    MusterError error;
    assert_false(muster_world_apply(battle->world, &command, NULL, &error));
    assert_int_equal(muster_world_hash(battle->world), hash);
    muster_command_free(&command);
    return error;
}

MusterResult battle_order(Battle *battle, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    MusterResults results = battle_apply(battle, MUSTER_COMMAND_ORDER, "{'orders': [{%s}]}", text);
    free(text);
    return results.items[0];
}

void battle_patch(Battle *battle, const char *archetypes) {
    json_t *json = parse(archetypes);
    MusterCommand command;
    MusterError error;
    check(api_decode_archetype_patch(muster_world_scenario(battle->world), json, &command, NULL, &error), &error);
    apply(battle, command);
    json_decref(json);
}

MusterAgent battle_agent(const Battle *battle, int32_t id) {
    MusterAgent agent;
    assert_true(muster_world_agent(battle->world, id, &agent));
    return agent;
}

MusterAgent *all_agents(const MusterWorld *world, int32_t *count) {
    *count = muster_world_summary(world).agents.active;
    MusterAgent *agents = calloc((size_t)*count + 1, sizeof *agents);
    assert_int_equal(muster_world_agents(world, 0, agents, *count + 1), *count);
    return agents;
}

double distance_to(MusterAgent agent, double x, double y) {
    return hypot(agent.position[0] - x, agent.position[1] - y);
}

static const json_t *first_member(const json_t *event, const char *const *keys) {
    while (*keys && !json_object_get(event, *keys)) keys++;
    return *keys ? json_object_get(event, *keys) : NULL;
}

static bool is_about(const json_t *event, int64_t id, const char *type) {
    return json_integer_value(first_member(event, (const char *[]){"uniqueId", "hostId", NULL})) == id &&
           strcmp(json_string_value(json_object_get(event, "type")), type) == 0;
}

static const char *state_of(const json_t *event) {
    return json_string_value(first_member(event, (const char *[]){"state", "newState", "operation", NULL}));
}

static int32_t tick_of(const json_t *event) {
    return (int32_t)json_integer_value(json_object_get(event, "tick"));
}

const char *battle_story(Battle *battle, int64_t id, const char *type) {
    static const char *const others[] = {"traceResultId", "targetId", "allyId", "instigatorId", NULL};
    ApiBuffer *story = &battle->story;
    story->size = 0;
    for (size_t i = 0; i < json_array_size(battle->events); i++) {
        const json_t *event = json_array_get(battle->events, i);
        if (!is_about(event, id, type)) continue;
        api_buffer_printf(story, "%s%d", story->size ? " " : "", tick_of(event));
        if (state_of(event)) api_buffer_printf(story, ":%s", state_of(event));
        int other = (int)json_integer_value(first_member(event, others));
        if (other > 0) api_buffer_printf(story, "(%d)", other);
    }
    api_buffer_append(story, "", 1);
    return story->bytes;
}

const json_t *battle_event(const Battle *battle, int64_t id, const char *type, int32_t index) {
    for (size_t i = 0; i < json_array_size(battle->events); i++) {
        const json_t *event = json_array_get(battle->events, i);
        if (is_about(event, id, type) && index-- == 0) return event;
    }
    return NULL;
}

int32_t battle_tick_of(const Battle *battle, int64_t id, const char *type, const char *state) {
    for (size_t i = 0; i < json_array_size(battle->events); i++) {
        const json_t *event = json_array_get(battle->events, i);
        if (is_about(event, id, type) && (!state || strcmp(state_of(event), state) == 0)) return tick_of(event);
    }
    return -1;
}
