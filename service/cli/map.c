/* Implements `muster map`, which turns another program's map into the JSON of a scenario's `map`. */
#include "service/cli/command.h"
#include "service/maps/map_file.h"
#include "service/platform/files.h"

#include <math.h>

typedef struct {
    double cell_size, heights;
} MapFlags;

static const MusterField fields[] = {
    {FIELD(MapFlags, cell_size, "cellSize", MUSTER_FIELD_NUMBER), .default_value = 1, .min = 0.1, .max = 1000,
     .unit = "METRES", .help = "The side of a cell or pixel."},
    {FIELD(MapFlags, heights, "heights", MUSTER_FIELD_NUMBER), .flags = MUSTER_FIELD_OPTIONAL, .min = -10000,
     .max = 10000, .unit = "METRES",
     .help = "Reads the image as a height map, in which black is 0 and white is this high."},
};
static const MusterSchema schema = {SCHEMA_OF("MapFlags", MapFlags, fields)};

static bool read_map(const ApiBuffer *file, const MapFlags *flags, MusterMap *map, MusterError *error) {
    if (is_png(file->bytes, file->size)) return map_read_png(file->bytes, file->size, flags->heights, map, error);
    if (!isnan(flags->heights))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--heights",
                           "needs a PNG image; leave it out for a .map file");
    return map_read_moving_ai(file->bytes, file->size, map, error);
}

static CliExit convert(const void *value, CliOperands operands) {
    const MapFlags *flags = value;
    const char *path = operands.items[0];
    ApiBuffer file = {0}, out = {0};
    MusterMap map;
    muster_value_init(&muster_map_schema, &map);
    map.cell_size = flags->cell_size;
    MusterError error;
    bool ok = file_read(path, FILE_MAX_BYTES, &file, &error) && read_map(&file, flags, &map, &error) &&
              muster_value_check(&muster_map_schema, &map, &error);
    if (ok) map_write(&out, &map);
    ok = ok && (!out.failed || muster_fail_memory(&error));
    if (ok) fwrite(out.bytes, 1, out.size, stdout);
    muster_value_free(&muster_map_schema, &map);
    api_buffer_free(&file);
    api_buffer_free(&out);
    return ok ? CLI_DONE : cli_report(path, &error);
}

const CliCommand cli_map_command = {
    .name = "map",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Turns a Moving AI map or a PNG image into a scenario's map",
    .details = "An image is a mask, in which dark pixels are blocked, unless --heights is given. - is standard input. "
               "Prints the value of a scenario's `map`.",
    .flags = &schema,
    .run = convert,
};
