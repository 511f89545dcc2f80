/* Legacy FX configs, as JSON and as the text that Unreal exports. Migrating a second time must change nothing. */
#include "api/codec/decoder.h"
#include "api/codec/migrate.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

/* Takes over `request`, which may be NULL. */
static void migrate(json_t *request) {
    if (!request) return;
    MusterError error = {0};
    json_t *reply = api_migrate_fx_configs(request, &error);
    if (reply) {
        json_t *again = api_migrate_fx_configs(reply, &error);
        REQUIRE(again && json_equal(json_object_get(reply, "configs"), json_object_get(again, "configs")));
        json_decref(again);
    } else {
        fuzz_check_error(&error);
    }
    json_decref(reply);
    json_decref(request);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    migrate(fuzz_json(bytes, size));
    char *text = fuzz_text(bytes, size);
    json_decref(api_parse_unreal_text(text));
    json_t *string = json_string(text);
    if (string) migrate(json_pack("{s:[o]}", "configs", string));
    free(text);
    return 0;
}
