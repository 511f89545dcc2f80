/* Buffers, parsed JSON and decoded values are charged to the ledger, survive its refusals, and give all of it back. */
#include "api/codec/command.h"
#include "api/codec/encode.h"
#include "helpers.h"

static size_t used_bytes, peak_bytes, limit_bytes;

static bool resize(ApiLedger *ledger, size_t old_bytes, size_t new_bytes, ApiPriority priority) {
    (void)ledger;
    size_t sum = used_bytes - old_bytes + new_bytes;
    if (new_bytes > old_bytes && sum > limit_bytes && priority != API_PRIORITY_ESSENTIAL) return false;
    used_bytes = sum;
    if (sum > peak_bytes) peak_bytes = sum;
    return true;
}

static int with_ledger(void **state) {
    (void)state;
    static ApiLedger ledger = {resize};
    api_set_ledger(&ledger);
    limit_bytes = 1 << 20;
    peak_bytes = 0;
    return 0;
}

static int check_all_is_back(void **state) {
    (void)state;
    api_set_ledger(NULL);
    return used_bytes != 0;
}

static void a_buffer_grows_nearly_to_the_limit_and_recovers_from_a_refusal(void **state) {
    (void)state;
    ApiBuffer buffer = {0}, head = {.charge.priority = API_PRIORITY_ESSENTIAL};
    limit_bytes = 900000;
    while (!buffer.failed) api_buffer_append_text(&buffer, "0123456789");
    assert_in_range(buffer.size, limit_bytes * 9 / 10, limit_bytes);
    api_buffer_truncate(&buffer, 300000);
    api_buffer_append_text(&head, "head");
    api_buffer_join(&head, &buffer);
    api_buffer_settle(&head);
    assert_false(head.failed);
    assert_int_equal(head.size, 300004);
    assert_memory_equal(head.bytes, "head01234", 9);
    assert_in_range(used_bytes, head.size, head.size + 1000);
    assert_true(peak_bytes <= limit_bytes);
    api_buffer_free(&head);
}

/* The text itself is not charged. */
static char *spawns_text(const char *item, int count) {
    ApiBuffer text = {.charge.priority = API_PRIORITY_ESSENTIAL};
    for (int i = 0; i < count; i++) api_buffer_printf(&text, "%s%s", i ? "," : "{\"spawns\":[", item);
    api_buffer_append_text(&text, "]}");
    char *result = api_buffer_take_text(&text);
    peak_bytes = 0;
    return result;
}

static void parsing_stops_soon_after_a_refusal_wherever_it_comes(void **state) {
    (void)state;
    char *text = spawns_text("{\"archetype\":\"a long enough name \\u00e9\",\"at\":[1.5,2]}", 20000);
    for (limit_bytes = 0; limit_bytes < 8 << 20; limit_bytes += 999983) {
        MusterError error;
        assert_null(api_json_parse(text, strlen(text), (ApiJsonLimits){.may_be_refused = true}, &error));
        assert_int_equal(error.status, MUSTER_OUT_OF_MEMORY);
        assert_true(used_bytes == 0 && peak_bytes <= limit_bytes + (2 << 20));
    }
    free(text);
}

static void a_parsed_value_may_be_changed_and_may_outlive_its_document(void **state) {
    (void)state;
    char *text = spawns_text("{\"team\":3}", 30000);
    json_t *json = api_json_parse(text, strlen(text), (ApiJsonLimits){0}, &(MusterError){0});
    assert_true(used_bytes > 5 << 20);
    json_t *spawn = json_incref(at(json, "spawns.15000"));
    json_decref(json);
    assert_in_range(used_bytes, 1, 2 << 20);
    spawn = api_json_set(api_json_set(spawn, "count", json_integer(2)), "team", json_integer(4));
    assert_json(spawn, "{'team': 4, 'count': 2}");
    json_decref(spawn);
    free(text);
}

static void long_lists_are_refused_before_they_are_decoded_or_while_they_are_encoded(void **state) {
    (void)state;
    char *text = spawns_text("{}", 5000);
    json_t *json = json_loads(text, 0, NULL);
    ApiCharge charge = {0};
    MusterCommand command;
    MusterError error;
    api_decode_charge_to(&charge);
    assert_false(api_decode_command_body(MUSTER_COMMAND_SPAWN, json, &command, NULL, &error));
    assert_int_equal(error.status, MUSTER_OUT_OF_MEMORY);
    limit_bytes = 8 << 20;
    assert_ok(api_decode_command_body(MUSTER_COMMAND_SPAWN, json, &command, NULL, &error), &error);
    api_decode_charge_to(NULL);
    assert_true(used_bytes > 5000 * sizeof(MusterSpawn));
    limit_bytes = used_bytes + (1 << 20);
    assert_null(api_encode(muster_command_schema(command.type), &command));
    muster_command_free(&command);
    api_charge_release(&charge);
    json_decref(json);
    free(text);
}

#define LEDGER_TEST(test) cmocka_unit_test_setup_teardown(test, with_ledger, check_all_is_back)

int main(void) {
    const struct CMUnitTest tests[] = {
        LEDGER_TEST(a_buffer_grows_nearly_to_the_limit_and_recovers_from_a_refusal),
        LEDGER_TEST(parsing_stops_soon_after_a_refusal_wherever_it_comes),
        LEDGER_TEST(a_parsed_value_may_be_changed_and_may_outlive_its_document),
        LEDGER_TEST(long_lists_are_refused_before_they_are_decoded_or_while_they_are_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
