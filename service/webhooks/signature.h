/* The headers of the Standard Webhooks specification. */
#pragma once

#include "api/support/buffer.h"

#include <stdint.h>

typedef struct {
    char id[64], timestamp[48];
    char signature[80]; /* Empty when there is no secret. */
} WebhookHeaders;

/* Whole header lines. The id follows from `origin` and the body. `secret` may be NULL. False without memory. */
bool webhook_headers_make(WebhookHeaders *headers, const char *origin, const ApiBuffer *body, const char *secret,
                          int64_t unix_seconds);
