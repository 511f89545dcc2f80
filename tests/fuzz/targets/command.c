/* One text, read as each kind of command, as a stored one, as a patch of archetypes and as order columns. Whatever is
 * accepted is applied to a world. */
#include "api/codec/command.h"
#include "api/codec/order_columns.h"
#include "api/views/views.h"
#include "service/store/command_codec.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void check_stored_form(const MusterCommand *command) {
    char *text = command_to_text(command);
    MusterCommand copy;
    REQUIRE(text && command_from_text(text, &copy, &(MusterError){0}));
    char *again = command_to_text(&copy);
    REQUIRE(again && strcmp(text, again) == 0);
    muster_command_free(&copy);
    free(again);
    free(text);
}

/* Frees the command. One that is refused must change nothing. */
static void apply(MusterCommand *command) {
    MusterWorld *world = fuzz_sample_world();
    uint64_t hash = muster_world_hash(world);
    MusterResults results;
    MusterError error = {0};
    if (muster_world_apply(world, command, &results, &error)) {
        ApiBuffer reply = {0};
        api_write_results(&reply, command->type, 0, results, NULL);
        api_buffer_free(&reply);
        check_stored_form(command);
        fuzz_exercise_world(world);
    } else {
        fuzz_check_error(&error);
        REQUIRE(muster_world_is_spoiled(world) || muster_world_hash(world) == hash);
        muster_world_destroy(world);
    }
    muster_command_free(command);
}

static void read_as_body(const json_t *json) {
    for (MusterCommandType type = 0; type < MUSTER_COMMAND_TYPE_COUNT; type++) {
        MusterCommand command;
        MusterError error = {0};
        if (api_decode_command_body(type, json, &command, NULL, &error)) {
            apply(&command);
        } else {
            fuzz_check_error(&error);
        }
    }
}

static void read_as_patch(const json_t *archetypes) {
    MusterWorld *world = fuzz_sample_world();
    MusterCommand command;
    bool is_read =
        api_decode_archetype_patch(muster_world_scenario(world), archetypes, &command, NULL, &(MusterError){0});
    muster_world_destroy(world);
    if (is_read) apply(&command);
}

static void read_as_columns(const json_t *json) {
    MusterCommand command;
    muster_command_init(&command, MUSTER_COMMAND_ORDER);
    (api_decode_order_columns(json, &command, &(MusterError){0}) ? apply : muster_command_free)(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size);
    MusterCommand command;
    if (command_from_text(text, &command, &(MusterError){0})) apply(&command);
    free(text);

    json_t *json = fuzz_json(bytes, size);
    if (!json) return 0;
    read_as_body(json);
    read_as_columns(json);
    if (json_object_get(json, "archetypes")) read_as_patch(json_object_get(json, "archetypes"));
    json_decref(json);
    return 0;
}
