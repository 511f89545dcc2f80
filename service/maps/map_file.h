/* Reads a map from the files that other programs make: Moving AI's `.map`, and PNG images. */
#pragma once

#include "api/support/buffer.h"
#include "muster/terrain.h"

/* Each fills in the rows or the heights of a map that starts as its schema's default. The caller frees the map, even
 * after a failure, and checks it. */

bool map_read_moving_ai(const char *bytes, size_t size, MusterMap *map, MusterError *error);

bool is_png(const char *bytes, size_t size);
/* With a `white_height` of NaN the image is a mask, in which dark pixels are blocked. Otherwise black is a height of 0,
 * and white that many metres. */
bool map_read_png(const char *bytes, size_t size, double white_height, MusterMap *map, MusterError *error);

/* Writes the map as JSON, with one row to a line. */
void map_write(ApiBuffer *out, const MusterMap *map);
