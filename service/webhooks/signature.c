/* Derives a webhook message's id from its content, and signs the message with HMAC-SHA256. */
#include "service/webhooks/signature.h"

#include "api/events/receiver.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static bool sign(WebhookHeaders *headers, const char *head, const ApiBuffer *body, const char *secret) {
    ApiBuffer key = {0};
    api_append_webhook_key(&key, secret);
    if (key.failed) {
        api_buffer_free(&key);
        return false;
    }
    crypto_auth_hmacsha256_state state;
    uint8_t code[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)key.bytes, key.size);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)head, strlen(head));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)body->bytes, body->size);
    crypto_auth_hmacsha256_final(&state, code);
    api_buffer_free(&key);
    char text[sodium_base64_ENCODED_LEN(sizeof code, sodium_base64_VARIANT_ORIGINAL)];
    sodium_bin2base64(text, sizeof text, code, sizeof code, sodium_base64_VARIANT_ORIGINAL);
    snprintf(headers->signature, sizeof headers->signature, "webhook-signature: v1,%s", text);
    return true;
}

bool webhook_headers_make(WebhookHeaders *headers, const char *origin, const ApiBuffer *body, const char *secret,
                          int64_t unix_seconds) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(body->bytes, body->size, XXH3_64bits(origin, strlen(origin)));
    char id[40], head[80];
    snprintf(id, sizeof id, "msg_%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    snprintf(head, sizeof head, "%s.%" PRId64 ".", id, unix_seconds);
    *headers = (WebhookHeaders){0};
    snprintf(headers->id, sizeof headers->id, "webhook-id: %s", id);
    snprintf(headers->timestamp, sizeof headers->timestamp, "webhook-timestamp: %" PRId64, unix_seconds);
    return !secret || sign(headers, head, body, secret);
}
