/* A short cut for the JSON that programs send many times a second. jansson's lexer spends some 300 instructions on a
 * byte, which was over a third of a bot's step. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* The value that jansson would give, for a sound text whose strings are ASCII without escapes. Anything else gives
 * NULL, and is left to jansson to read or to explain. */
json_t *api_json_read_plain(const char *start, const char *end, int32_t max_depth);
