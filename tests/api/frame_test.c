/* These tests read frames back by the description in api/frames/frame.h, and compare them with the world. */
#include <math.h>

#include "api/frames/frame.h"
#include "api/support/base64.h"
#include "helpers.h"
#include "sample_world.h"
#include "schema_check.h"

typedef struct {
    const json_t *area;
    ApiBuffer bytes;
    size_t offset;
} Reader;

static Reader open_reader(const json_t *frame, const char *path) {
    Reader reader = {.area = at(frame, "area")};
    const json_t *text = at(frame, path);
    assert_true(text && api_append_from_base64(&reader.bytes, json_string_value(text), json_string_length(text)));
    return reader;
}

static void close_reader(Reader *reader) {
    assert_int_equal(reader->offset, reader->bytes.size);
    api_buffer_free(&reader->bytes);
}

static int read_byte(Reader *reader) {
    assert_true(reader->offset < reader->bytes.size);
    return (uint8_t)reader->bytes.bytes[reader->offset++];
}

static int read_two_bytes(Reader *reader) {
    int low = read_byte(reader);
    return low + 256 * read_byte(reader);
}

static int64_t read_varint(Reader *reader) {
    int byte = read_byte(reader);
    return byte < 128 ? byte : byte - 128 + 128 * read_varint(reader);
}

static void expect_place(Reader *reader, const float *position) {
    for (size_t axis = 0; axis < 2; axis++) {
        double low = json_number_value(json_array_get(reader->area, axis));
        double high = json_number_value(json_array_get(reader->area, axis + 2)), unit = (high - low) / 65535;
        assert_true(fabs(low + read_two_bytes(reader) * unit - fmin(fmax(position[axis], low), high)) <= 0.51 * unit);
    }
}

static void expect_height(Reader *reader, float z) {
    assert_true(fabs((int16_t)read_two_bytes(reader) - z * 64.0) <= 0.5);
}

static void expect_turn(Reader *reader, double radians) {
    assert_true(fabs(remainder(read_byte(reader) - radians / M_PI * 128, 256)) < 0.75);
}

static void check_agents(const MusterWorld *world, MusterBodyFilter filter, const json_t *frame) {
    Reader reader = open_reader(frame, "agents");
    int64_t id = 0, kind = -1, count = 0;
    for (MusterAgent agent = {0}; muster_world_agents(world, agent.unique_id, &agent, 1);) {
        if (!agent.alive || !muster_area_holds(filter.area, agent.position[0], agent.position[1])) continue;
        int64_t head = read_varint(&reader);
        id += head / 4;
        if (head & 1) kind = read_varint(&reader);
        assert_true(id == agent.unique_id && kind / 16 == agent.archetype && kind % 16 == agent.team);
        expect_place(&reader, agent.position);
        expect_turn(&reader, agent.facing * M_PI / 180);
        double most = muster_world_scenario(world)->archetypes.items[agent.archetype].health.max * MUSTER_POINT;
        assert_true(fabs(read_byte(&reader) - 255 * (double)agent.health / most) < 1);
        assert_int_equal(head / 2 % 2, agent.position[2] != 0);
        if (head & 2) expect_height(&reader, agent.position[2]);
        count++;
    }
    assert_int_equal(json_integer_value(at(frame, "agentCount")), count);
    assert_true(count > 20 && json_string_length(at(frame, "agents")) < (size_t)count * 12);
    close_reader(&reader);
}

/* This function and the next return the last id that the frame held. */
static int64_t check_projectiles(const MusterWorld *world, MusterBodyFilter filter, const json_t *frame) {
    Reader reader = open_reader(frame, "projectiles");
    int64_t id = 0;
    for (MusterProjectile shot = {0}; muster_world_projectiles(world, shot.id, &shot, 1);) {
        float x = shot.position[0], y = shot.position[1];
        if (!muster_area_holds(filter.area, x, y)) continue;
        id += read_varint(&reader);
        assert_true(id == shot.id && read_byte(&reader) == shot.team);
        expect_place(&reader, shot.position);
        expect_height(&reader, shot.position[2]);
        expect_turn(&reader, atan2f(shot.velocity[1], shot.velocity[0]));
    }
    close_reader(&reader);
    return id;
}

static int64_t check_hosts(const MusterWorld *world, MusterBodyFilter filter, const json_t *frame) {
    Reader reader = open_reader(frame, "hosts");
    int64_t id = 0;
    for (MusterFxHost host = {0}; muster_world_fx_hosts(world, host.id, &host, 1);) {
        MusterTransform spawn = muster_fx_transforms(&host).spawn;
        if (!host.is_active || host.attach_to_id == MUSTER_NOBODY ||
            !muster_area_holds(filter.area, spawn.translation[0], spawn.translation[1]))
            continue;
        id += read_varint(&reader);
        assert_true(id == host.id && read_varint(&reader) == host.attach_to_id);
        expect_place(&reader, spawn.translation);
        expect_height(&reader, spawn.translation[2]);
        expect_turn(&reader, atan2f(host.parent.facing[1], host.parent.facing[0]));
    }
    close_reader(&reader);
    return id;
}

static json_t *make_frame(const MusterWorld *world, MusterBodyFilter filter, int32_t max_agents) {
    ApiBuffer text = {0};
    MusterError error;
    api_write_frame(&text, &(ApiViewpoint){.world = world}, &(ApiFrameRequest){filter.area, max_agents});
    json_t *frame = api_json_parse(text.bytes, text.size, (ApiJsonLimits){0}, &error);
    assert_ok(frame, &error);
    assert_has_shape(frame, &api_frame_shape);
    api_buffer_free(&text);
    return frame;
}

static void a_frame_reads_back_as_the_world(void **state) {
    (void)state;
    MusterWorld *world = make_world(crowd_scenario);
    bool had_projectiles = false, had_hosts = false;
    for (int tick = 0; tick < 90; tick++, step_world(world)) {
        const MusterBodyFilter filters[] = {{0}, {.area = (double[]){80.5, -10, 160, 70}}};
        MusterBodyFilter filter = filters[tick % 2];
        json_t *frame = make_frame(world, filter, API_DEFAULT_MAX_FRAME_AGENTS);
        check_agents(world, filter, frame);
        had_projectiles |= check_projectiles(world, filter, frame) > 0;
        had_hosts |= check_hosts(world, filter, frame) > 0;
        json_decref(frame);
    }
    assert_true(had_projectiles && had_hosts);
    muster_world_destroy(world);
}

static void too_many_agents_become_a_density_grid(void **state) {
    (void)state;
    MusterWorld *world = make_world("{'size': [256, 128], 'spawns': [{'positions': [[1, 1]]},"
                                    " {'team': 5, 'count': 200, 'positions': [[21, 7]]}]}");
    json_t *frame = make_frame(world, (MusterBodyFilter){0}, 200);
    assert_null(at(frame, "agents"));
    assert_json(at(frame, "density.rows"), "64");
    assert_json(at(frame, "density.teams.1.team"), "5");
    Reader reader = open_reader(frame, "density.teams.1.counts");
    for (int cell = 0; cell < 128 * 64; cell++) assert_int_equal(read_varint(&reader), cell == 3 * 128 + 10 ? 200 : 0);
    close_reader(&reader);
    json_decref(frame);

    frame = make_frame(world, (MusterBodyFilter){.area = (double[]){300, 0, 400, 10}}, 0);
    assert_json(frame, "{'type': 'frame', 'tick': 0, 'version': 1, 'area': [256, 0, 256, 10], 'agentCount': 0,"
                       " 'agents': '', 'projectiles': '', 'hosts': ''}");
    json_decref(frame);
    muster_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_reads_back_as_the_world),
        cmocka_unit_test(too_many_agents_become_a_density_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
