/* A file for `muster map`. Whatever is accepted must be written as a map that a scenario accepts. */
#include "api/codec/decode.h"
#include "service/maps/map_file.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void check_written(const MusterMap *map) {
    ApiBuffer text = {0};
    map_write(&text, map);
    MusterError error;
    json_t *json = api_json_parse(text.bytes, text.size, (ApiJsonLimits){.max_values = INT64_MAX}, &error);
    MusterMap copy;
    REQUIRE(json && api_decode(&muster_map_schema, json, &copy, NULL, &error));
    REQUIRE(copy.rows.count == map->rows.count && copy.heights.count == map->heights.count);
    muster_value_free(&muster_map_schema, &copy);
    json_decref(json);
    api_buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *file = (const char *)bytes;
    MusterMap map;
    muster_value_init(&muster_map_schema, &map);
    map.cell_size = 1;
    MusterError error = {0};
    bool is_read = is_png(file, size) ? map_read_png(file, size, size % 2 ? NAN : 30, &map, &error)
                                      : map_read_moving_ai(file, size, &map, &error);
    if (is_read && muster_value_check(&muster_map_schema, &map, &error)) {
        check_written(&map);
    } else {
        fuzz_check_error(&error);
    }
    muster_value_free(&muster_map_schema, &map);
    return 0;
}
