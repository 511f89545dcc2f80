/* The schema of a spawn, and the checks of which fields go together. */
#include "config/spawn.h"
#include "config/fields.h"

#include <math.h>

static bool check_positions(const MusterSpawn *spawn, MusterError *error) {
    if (!isnan(spawn->at[0]) || !isnan(spawn->area[0]) || spawn->formation != MUSTER_UNSET) {
        return muster_refuse(error, "positions",
                             "is a placement by itself; leave out at, area and formation, or leave it out");
    }
    int32_t listed = spawn->positions.count;
    if (spawn->count == MUSTER_UNSET || spawn->count == listed || listed == 1) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "count", "is %d, but there are %d positions; leave it out",
                       spawn->count, listed);
}

static bool check_placement(const MusterSpawn *spawn, MusterError *error) {
    if (spawn->positions.given) return check_positions(spawn, error);
    bool has_area = !isnan(spawn->area[0]);
    if (has_area && spawn->formation != MUSTER_UNSET && spawn->formation != MUSTER_SCATTER) {
        return muster_refuse(error, "area", "belongs to the formation SCATTER; use that, or give a centre as `at`");
    }
    if ((has_area || spawn->formation == MUSTER_SCATTER) && !isnan(spawn->at[0])) {
        return muster_refuse(error, "at", "does not place a SCATTER; give an area alone, or use GRID or CIRCLE");
    }
    return check_box_corners(spawn->area, "area", error);
}

static bool check_spawn(const void *value, MusterError *error) {
    const MusterSpawn *spawn = value;
    if (spawn->growth > 0 && spawn->positions.count > 1)
        return muster_refuse(error, "growth", "cannot go with several positions; place the wave with at or area");
    if (spawn->growth > 0 && spawn->count == 0)
        return muster_refuse(error, "count", "is 0; start a growing wave with at least 1");
    if ((spawn->times > 1 || spawn->growth > 0) && spawn->every_ticks == MUSTER_UNSET) {
        return muster_refuse(error, "everyTicks", "is missing; a wave that comes several times needs it");
    }
    return check_placement(spawn, error);
}

static const MusterEnum formations = {NAMES("GRID", "CIRCLE", "SCATTER")};
static const MusterField point_item = {VECTOR(MusterPoint, xy, "", -LONGEST_METRES, LONGEST_METRES), .unit = "m"};

#define COMMON_FIELDS(usual_centre)                                                                                    \
    {NUMBER(MusterSpawn, health, "health", 1, 0.000001, 1), .min_rules = 2, .flags = MUSTER_FIELD_OPTIONAL,            \
     .help = "The share of health.max that they start with; by default all."},                                         \
        {STRUCT(MusterSpawn, order, "order", muster_order_schema), .flags = MUSTER_FIELD_OPTIONAL,                     \
         .help = "A first order."},                                                                                    \
        {LIST(MusterSpawn, positions, "positions", point_item, MOST_LIST_ITEMS), .flags = MUSTER_FIELD_OPTIONAL,       \
         .help = "A point for each agent, or one for them all."},                                                      \
        {PLACE(MusterSpawn, at, "at"), .help = "The centre of a GRID or CIRCLE; by default " usual_centre "."},        \
        {ENUM(MusterSpawn, formation, "formation", formations), .flags = MUSTER_FIELD_OPTIONAL,                        \
         .help = "By default GRID, or SCATTER where an area is given. CIRCLE is a filled disc."},                      \
        {OPTIONAL_INT(MusterSpawn, columns, "columns", 1, INT32_MAX),                                                  \
         .help = "Of a GRID, along x; by default a square's."},                                                        \
        {METRES(MusterSpawn, spacing, "spacing", 1.5), .help = "Between neighbours in a GRID or CIRCLE."}, {           \
        PLACE(MusterSpawn, area, "area"), .help = "[x0, y0, x1, y1] of a SCATTER; by default the whole field."         \
    }

static const MusterField spawn_fields[] = {
    {TEXT(MusterSpawn, archetype, "archetype", LONGEST_ARCHETYPE_NAME_BYTES), .default_text = "default",
     .help = "The name of an archetype."},
    {INT(MusterSpawn, team, "team", 0, 0, MUSTER_TEAM_COUNT - 1),
     .help = "Different teams are enemies, unless they are allied."},
    {OPTIONAL_INT(MusterSpawn, count, "count", 0, INT32_MAX), .help = "By default 1, or one for each position."},
    {NUMBER(MusterSpawn, facing, "facing", 0, -1000000, 1000000), .unit = "deg", .help = "0 faces +x, 90 faces +y."},
    COMMON_FIELDS("the field's"),
    {OPTIONAL_INT(MusterSpawn, at_tick, "atTick", 0, MUSTER_LAST_TICK), .help = "When it first comes; by default now."},
    {OPTIONAL_INT(MusterSpawn, every_ticks, "everyTicks", 1, MUSTER_LAST_TICK), .help = "It comes again this often."},
    {OPTIONAL_INT(MusterSpawn, times, "times", 1, INT32_MAX), .help = "How often in all; by default without end."},
    {OPTIONAL_INT(MusterSpawn, growth, "growth", 0, MUSTER_DEFAULT_LIMIT), .min_rules = 2,
     .help = "Each time brings this many more than the last."},
    {TEXT(MusterSpawn, receiver, "receiver", MUSTER_RECEIVER_NAME_SIZE - 1),
     .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_UNHASHED | MUSTER_FIELD_SERVER_ONLY,
     .help = "The name of a receiver to bind its agents to."},
};
const MusterSchema muster_spawn_schema = {SCHEMA("Spawn", MusterSpawn, spawn_fields), .check = check_spawn};
const MusterField spawn_item = {ITEM(muster_spawn_schema)};

enum { MOST_SPAWNED_BY_EFFECT = 1000 };

static bool check_effect_spawn(const void *value, MusterError *error) {
    return check_placement(value, error);
}

static const MusterField effect_spawn_fields[] = {
    {TEXT(MusterSpawn, archetype, "archetype", LONGEST_ARCHETYPE_NAME_BYTES), .default_text = "default",
     .refers_to = MUSTER_REFERS_TO_ARCHETYPE, .help = "The name of an archetype."},
    {OPTIONAL_INT(MusterSpawn, team, "team", 0, MUSTER_TEAM_COUNT - 1),
     .help = "By default the source's, or else the subject's."},
    {OPTIONAL_INT(MusterSpawn, count, "count", 0, MOST_SPAWNED_BY_EFFECT),
     .help = "By default 1, or one for each position."},
    {NUMBER(MusterSpawn, facing, "facing", 0, -1000000, 1000000), .flags = MUSTER_FIELD_OPTIONAL, .unit = "deg",
     .help = "By default the subject's."},
    COMMON_FIELDS("where the effect lands"),
};
static const MusterSchema effect_spawn_schema = {SCHEMA("SpawnEffect", MusterSpawn, effect_spawn_fields),
                                                 .check = check_effect_spawn};
const MusterField effect_spawn_item = {ITEM(effect_spawn_schema)};

void spawn_fill_in(MusterSpawn *spawn) {
    if (spawn->count == MUSTER_UNSET) spawn->count = spawn->positions.given ? spawn->positions.count : 1;
    if (spawn->formation == MUSTER_UNSET && !spawn->positions.given) {
        spawn->formation = isnan(spawn->area[0]) ? MUSTER_GRID : MUSTER_SCATTER;
    }
}
