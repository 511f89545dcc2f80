/* These functions encode and decode base64 with the standard alphabet and padding of RFC 4648. */
#pragma once

#include <stdint.h>

#include "api/support/buffer.h"

void api_append_base64(ApiBuffer *buffer, const uint8_t *bytes, size_t size);
/* Appends `,"key":"..."` to a JSON object that is being written, with `contents` in base64 between the quotes. Frees
 * `contents`, and marks `buffer` as failed if `contents` had failed. */
void api_append_base64_member(ApiBuffer *buffer, const char *key, ApiBuffer *contents);

/* Appends the bytes that the text stands for. Returns false, and appends nothing, when the text is not base64. A lack
 * of memory is reported through the buffer. */
bool api_append_from_base64(ApiBuffer *buffer, const char *text, size_t length);
