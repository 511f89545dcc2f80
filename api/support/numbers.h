/* These functions write numbers as JSON text. Each writes at `out`, which must have room for API_NUMBER_BYTES, and
 * returns the end of what it wrote. None adds a terminator. */
#pragma once

#include <stdint.h>

enum { API_NUMBER_BYTES = 32 };

char *api_put_integer(char *out, int64_t value);
/* Writes a count of MUSTER_POINTs, the fixed-point unit of health and damage, as an exact decimal. */
char *api_put_points(char *out, int64_t points);

/* These two write the fewest digits that read back as the same value. Both zeros are written as `0`, and a value that
 * is not finite as `null`. */
char *api_put_float(char *out, float value);
char *api_put_double(char *out, double value);
