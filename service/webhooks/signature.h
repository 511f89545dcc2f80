/* Makes the id, timestamp and signature headers of the Standard Webhooks specification. */
#pragma once

#include "api/support/buffer.h"

#include <stdint.h>

typedef struct {
    char id[64], timestamp[48];
    char signature[80]; /* This line is empty when there is no secret. */
} WebhookHeaders;

/* Writes whole header lines. The id is a hash of `origin` and the body, so a retry has the same one. `secret` may be
 * NULL. Returns false when memory runs out. */
bool webhook_headers_make(WebhookHeaders *headers, const char *origin, const ApiBuffer *body, const char *secret,
                          int64_t unix_seconds);
