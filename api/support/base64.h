/* Base64 with padding, as in RFC 4648. */
#pragma once

#include <stdint.h>

#include "api/support/buffer.h"

void api_append_base64(ApiBuffer *buffer, const uint8_t *bytes, size_t size);
/* Appends `,"key":"..."` to a JSON object that is being written, and frees `contents`, whose failure it passes on. */
void api_append_base64_member(ApiBuffer *buffer, const char *key, ApiBuffer *contents);

/* Appends the bytes that the text stands for. False when it is not base64. */
bool api_append_from_base64(ApiBuffer *buffer, const char *text, size_t length);
