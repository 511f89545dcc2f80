/* Numbers as JSON text. Each function writes at `out`, which must have room for API_NUMBER_BYTES, and returns the end
 * of what it wrote. It adds no terminator. */
#pragma once

#include <stdint.h>

enum { API_NUMBER_BYTES = 32 };

char *api_put_integer(char *out, int64_t value);
/* MUSTER_POINTs, as an exact decimal. */
char *api_put_points(char *out, int64_t points);

/* The fewest digits that read back as the same value. Either zero is `0`, and what is not finite is `null`. */
char *api_put_float(char *out, float value);
char *api_put_double(char *out, double value);
