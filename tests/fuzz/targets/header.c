/* The short texts of headers and flags: event ids, authorities, origins, tokens, secrets, hashes and masks. */
#include "api/codec/field_mask.h"
#include "api/events/receiver.h"
#include "api/support/base64.h"
#include "service/access/cors.h"
#include "service/access/world_token.h"
#include "service/event_buffer/event_id.h"
#include "service/http/gzip.h"
#include "service/platform/address.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void read_event_id(const char *text) {
    EventPosition place, again;
    EventMark mark, mark_again;
    if (!event_id_parse(text, &place, &mark)) return;
    ApiBuffer buffer = {0};
    event_id_write(&buffer, place, mark);
    char *written = api_buffer_take_text(&buffer);
    REQUIRE(event_id_parse(written, &again, &mark_again) && mark == mark_again);
    REQUIRE(place.epoch == again.epoch && place.tick == again.tick && place.index == again.index);
    free(written);
}

static void read_authority(const char *text) {
    Authority authority;
    SocketAddress address;
    if (!authority_parse(text, &authority)) return;
    REQUIRE(authority.host[0] && !strpbrk(authority.host, "/@ \r\n") && authority.port >= 0 && authority.port <= 65535);
    if (address_parse(authority.host, &address))
        REQUIRE(address_equals(&address, &address) &&
                address_is_loopback(&address) == host_is_loopback(authority.host));
}

static void read_token(const char *text) {
    Caller caller = {0};
    if (world_token_parse(text, &caller)) REQUIRE(strstr(text, caller.world_id) && strstr(text, caller.token_id));
}

static void read_base64(const uint8_t *bytes, size_t size) {
    ApiBuffer text = {0}, decoded = {0};
    api_append_from_base64(&decoded, (const char *)bytes, size);
    decoded.size = 0;
    api_append_base64(&text, bytes, size);
    REQUIRE(api_append_from_base64(&decoded, text.bytes, text.size) && decoded.size == size);
    REQUIRE(size == 0 || memcmp(decoded.bytes, bytes, size) == 0);
    api_buffer_free(&text);
    api_buffer_free(&decoded);
}

static void read_field_mask(const char *text) {
    const MusterField scenario = {.name = "scenario", .kind = MUSTER_FIELD_STRUCT, .schema = &muster_scenario_schema};
    MusterError error = {0};
    json_t *mask = json_object(), *given = json_pack("{s{s{}}}", "archetypes", "a");
    json_t *picked = api_field_mask_add(mask, scenario.schema, text, &error)
                         ? api_field_mask_pick(mask, &scenario, given, NULL, &error)
                         : NULL;
    REQUIRE(picked ? json_object_size(picked) == 1 : error.message[0] != '\0');
    json_decref(picked);
    json_decref(given);
    json_decref(mask);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size);
    read_event_id(text);
    read_authority(text);
    gzip_is_accepted(text);
    read_token(text);
    read_field_mask(text);
    read_base64(bytes, size);
    if (cors_is_origin(text)) cors_allows(&(OriginList){&text, 1, true}, "http://localhost:5173");
    api_parse_hash(text, &(uint64_t){0});
    ApiBuffer key = {0};
    api_append_webhook_key(&key, text);
    api_buffer_free(&key);
    free(text);
    return 0;
}
