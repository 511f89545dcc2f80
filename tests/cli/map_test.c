/* `muster map`, on Moving AI maps and on images. */
#include "program.h"

#include <png.h>

#define HEADER "type octile\\nheight 2\\nwidth 3\\nmap\\n"
#define MAKE_MAP "printf '" HEADER ".@T\\nGS.\\n' > a.map && "

static void assert_prints(const Program *program, const char *expected) {
    json_t *json = parse(expected);
    if (!json_equal(program->json, json)) fail_msg("it printed %s", program->out);
    json_decref(json);
}

static void a_moving_ai_map_is_the_same_however_it_was_saved(void **state) {
    static const char *const commands[] = {
        (MAKE_MAP "muster map a.map"),           "sed 's/$/\\r/' a.map | muster map -",
        "tr '\\n' '\\r' < a.map | muster map -", "(printf '\\357\\273\\277'; cat a.map; echo; echo) | muster map -",
        "iconv -t UTF-16 a.map | muster map -",  "head -c -1 a.map | sed 's/$/ /' | muster map -",
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(commands); i++) {
        program_run(*state, 0, commands[i]);
        assert_prints(*state, "{'cellSize': 1, 'rows': ['.@T', 'GS.']}");
    }
}

static void what_it_prints_is_a_scenarios_map(void **state) {
    program_run(*state, 0,
                MAKE_MAP
                "muster map a.map --cell-size 4 | jq '{map: ., spawns: [{at: [6, 6]}]}' | muster run - --ticks 1");
    assert_non_null(strstr(((Program *)*state)->err, "moved"));
}

static void a_broken_map_is_refused_with_its_place(void **state) {
    program_refuses(*state, "printf '" HEADER "...\\n..\\n' | muster map -", "line 6 has 2 cells");
    program_refuses(*state, "printf '" HEADER "...\\n' | muster map -", "the file has 1 rows");
    program_refuses(*state, "printf '" HEADER "...\\n.?.\\n' | muster map -", "row 1, column 1");
    program_refuses(*state, "printf 'height 5000\\nwidth 1\\nmap\\n' | muster map -", "from 1 to 4096");
    program_refuses(*state, "echo '{}' | muster map -", "neither a PNG image nor a Moving AI map");
    program_refuses(*state, MAKE_MAP "muster map a.map --heights 5", "needs a PNG image");
}

static void write_image(const Program *program, png_uint_32 format, const void *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format};
    char bytes[1024];
    png_alloc_size_t size = sizeof bytes;
    assert_true(png_image_write_to_memory(&image, bytes, &size, false, pixels, 0, NULL));
    program_write(program, "a.png", bytes, size);
}

static void dark_pixels_are_blocked_unless_they_are_transparent(void **state) {
    write_image(*state, PNG_FORMAT_GRAY, (const uint8_t[]){0, 127, 128, 255});
    program_run(*state, 0, "muster map a.png");
    assert_prints(*state, "{'cellSize': 1, 'rows': ['##', '..']}");
    write_image(*state, PNG_FORMAT_RGBA, (const uint8_t[]){0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 0, 255});
    program_run(*state, 0, "muster map a.png --cell-size 2");
    assert_prints(*state, "{'cellSize': 2, 'rows': ['#.', '#.']}");
    program_refuses(*state, "head -c 50 a.png | muster map -", "cut short");
}

static void heights_follow_the_samples_of_any_depth(void **state) {
    write_image(*state, PNG_FORMAT_GRAY, (const uint8_t[]){0, 51, 102, 255});
    program_run(*state, 0, "muster map a.png --heights 10");
    assert_prints(*state, "{'cellSize': 1, 'heights': [[0, 2], [4, 10]]}");
    write_image(*state, PNG_FORMAT_LINEAR_Y, (const uint16_t[]){0, 1, 1000, 65535});
    program_run(*state, 0, "muster map a.png --heights 65.535");
    assert_prints(*state, "{'cellSize': 1, 'heights': [[0, 0.001], [1, 65.535]]}");
}

#define PROGRAM_TEST(test) cmocka_unit_test_setup_teardown(test, program_set_up, program_tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_moving_ai_map_is_the_same_however_it_was_saved),
        PROGRAM_TEST(what_it_prints_is_a_scenarios_map),
        PROGRAM_TEST(a_broken_map_is_refused_with_its_place),
        PROGRAM_TEST(dark_pixels_are_blocked_unless_they_are_transparent),
        PROGRAM_TEST(heights_follow_the_samples_of_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
