/* Reads a PNG image as a mask or as heights. Its samples are taken as they are stored, with no correction of gamma,
 * since that would bend the heights. */
#include "service/maps/map_file.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { SIGNATURE_BYTES = 8, WHITE = UINT16_MAX };

typedef struct {
    const char *next, *end;
    MusterError *error;
} Source;

bool is_png(const char *bytes, size_t size) {
    return size >= SIGNATURE_BYTES && png_sig_cmp((png_const_bytep)bytes, 0, SIGNATURE_BYTES) == 0;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    Source *source = png_get_io_ptr(png);
    if (size > (size_t)(source->end - source->next)) png_error(png, "it is cut short");
    memcpy(bytes, source->next, size);
    source->next += size;
}

static void on_error(png_structp png, png_const_charp message) {
    const Source *source = png_get_error_ptr(png);
    muster_fail(source->error, MUSTER_INVALID_ARGUMENT, "",
                "cannot be read as a PNG image: %s; save it again, with at most %d pixels a side", message,
                MUSTER_MAX_MAP_SIDE);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

/* Leaves red, green, blue and perhaps alpha for each pixel, of 16 bits each. */
static bool decode(png_structp png, png_infop info, Source *source) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_read_fn(png, source, read_bytes);
    png_set_user_limits(png, MUSTER_MAX_MAP_SIDE, MUSTER_MAX_MAP_SIDE);
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB, NULL);
    return true;
}

static double sample(png_const_bytep pixel, int channel) {
    return (double)png_get_uint_16(pixel + 2 * channel) / WHITE;
}

static double brightness(png_const_bytep pixel) {
    return 0.2126 * sample(pixel, 0) + 0.7152 * sample(pixel, 1) + 0.0722 * sample(pixel, 2);
}

/* A pixel that is mostly transparent is open, whatever its colour. */
static char *row_of_mask(png_const_bytep pixels, int32_t width, int channels) {
    char *row = calloc((size_t)width + 1, 1);
    for (int32_t i = 0; row && i < width; i++, pixels += 2 * channels)
        row[i] = brightness(pixels) < 0.5 && (channels == 3 || sample(pixels, 3) >= 0.5) ? '#' : '.';
    return row;
}

/* The heights are rounded to millimetres, which keeps their text short. */
static MusterHeightRow row_of_heights(png_const_bytep pixels, int32_t width, int channels, double white_height) {
    double *heights = calloc((size_t)width, sizeof *heights);
    for (int32_t i = 0; heights && i < width; i++, pixels += 2 * channels)
        heights[i] = round(brightness(pixels) * white_height * 1000) / 1000;
    return (MusterHeightRow){heights, heights ? width : 0, true};
}

static bool fill_map(png_structp png, png_infop info, double white_height, MusterMap *map) {
    int32_t width = (int32_t)png_get_image_width(png, info), height = (int32_t)png_get_image_height(png, info);
    int channels = png_get_channels(png, info);
    png_bytepp pixels = png_get_rows(png, info);
    if (isnan(white_height)) {
        MusterMapRows *rows = &map->rows;
        *rows = (MusterMapRows){calloc((size_t)height, sizeof *rows->items), .given = true};
        while (rows->items && rows->count < height &&
               (rows->items[rows->count] = row_of_mask(pixels[rows->count], width, channels)))
            rows->count++;
        return rows->count == height;
    }
    map->heights.items = calloc((size_t)height, sizeof *map->heights.items);
    map->heights.given = true;
    for (int32_t *count = &map->heights.count; map->heights.items && *count < height; ++*count) {
        map->heights.items[*count] = row_of_heights(pixels[*count], width, channels, white_height);
        if (!map->heights.items[*count].items) break;
    }
    return map->heights.count == height;
}

bool map_read_png(const char *bytes, size_t size, double white_height, MusterMap *map, MusterError *error) {
    Source source = {bytes, bytes + size, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool is_read =
        info ? decode(png, info, &source) && (fill_map(png, info, white_height, map) || muster_fail_memory(error))
             : muster_fail_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read;
}
