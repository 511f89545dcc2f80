/* The schemas of a selector and of a query. */
#include "config/fields.h"
#include "muster/command.h"

#include <math.h>

/* A shape that was not given is NaN, and fails every comparison. */
static bool check_selector(const void *value, MusterError *error) {
    const MusterSelector *selector = value;
    if (!check_box_corners(selector->area, "area", error)) return false;
    if (selector->circle[2] < 0) return muster_refuse(error, "circle", "has a negative radius; give [x, y, r]");
    if (selector->sector[2] < 0 || selector->sector[4] < 0 || selector->sector[4] > 360)
        return muster_refuse(error, "sector",
                             "must be [x, y, r, facing, angle], with r at least 0 and an angle from 0 to 360");
    if (selector->beam[4] < 0)
        return muster_refuse(error, "beam", "has a negative width; give [x0, y0, x1, y1, width]");
    if (selector->cone[1] > 360) return muster_refuse(error, "cone", "must be [r, angle], with an angle up to 360");
    if (!isnan(selector->cone[0] + selector->sector[0]))
        return muster_refuse(error, "cone", "is given with sector; keep one");
    return isnan(selector->line[0] + selector->beam[0]) || muster_refuse(error, "line", "is given with beam; keep one");
}

const MusterEnum sort_mode_names = {NAMES("NEAREST", "FARTHEST", "WEAKEST", "RANDOM")};
static const MusterEnum relations = {NAMES("ENEMY", "ALLY", "SELF", "ANY", "SIDE")};

const MusterField agent_id_item = {.name = "", .kind = MUSTER_FIELD_INT, BOUNDS(INT32_MIN, INT32_MAX)};
const MusterField team_item = {.name = "", .kind = MUSTER_FIELD_INT, BOUNDS(0, MUSTER_TEAM_COUNT - 1)};
static const MusterField archetype_name_item = {.name = "",
                                                .kind = MUSTER_FIELD_TEXT,
                                                .max = LONGEST_ARCHETYPE_NAME_BYTES,
                                                .refers_to = MUSTER_REFERS_TO_ARCHETYPE};
static const MusterField tag_item = {
    .name = "", .kind = MUSTER_FIELD_TEXT, .max = MUSTER_NAME_SIZE - 1, .refers_to = MUSTER_REFERS_TO_TAG};
static const MusterField status_name_item = {
    .name = "", .kind = MUSTER_FIELD_TEXT, .max = MUSTER_NAME_SIZE - 1, .refers_to = MUSTER_REFERS_TO_STATUS};

#define AIMED(member) VECTOR(MusterSelector, member, #member, 0, LONGEST_METRES), .flags = MUSTER_FIELD_OPTIONAL
#define AMONG(member, key, item, most) LIST(MusterSelector, member, key, item, most), .flags = MUSTER_FIELD_OPTIONAL

static const MusterField selector_fields[] = {
    {AMONG(agents, "agents", agent_id_item, MOST_LIST_ITEMS), .help = "Keeps those with these uniqueIds."},
    {AMONG(teams, "teams", team_item, 4 * MUSTER_TEAM_COUNT), .help = "Keeps those of these teams."},
    {AMONG(archetypes, "archetypes", archetype_name_item, MUSTER_MAX_ARCHETYPES),
     .help = "Keeps those of these archetypes."},
    {AMONG(tags, "tags", tag_item, MOST_TAGS), .help = "Keeps those with any of these tags."},
    {AMONG(without_tags, "withoutTags", tag_item, MOST_TAGS), .help = "Keeps those with none of these tags."},
    {AMONG(statuses, "statuses", status_name_item, MOST_TAGS), .help = "Keeps those with any of these statuses."},
    {AMONG(without_statuses, "withoutStatuses", status_name_item, MOST_TAGS), .help = "Keeps those with none of them."},
    {ENUM(MusterSelector, relation, "relation", relations), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Seen from the source. SIDE is its ALLY or its SELF."},
    {TEXT(MusterSelector, zone, "zone", MUSTER_NAME_SIZE - 1), .flags = MUSTER_FIELD_OPTIONAL,
     .refers_to = MUSTER_REFERS_TO_ZONE, .help = "Keeps those whose centre is in the zone of this name."},
    {PLACE(MusterSelector, area, "area"), .help = "The same for [x0, y0, x1, y1]."},
    {PLACE(MusterSelector, circle, "circle"), .help = "The same for [x, y, r]."},
    {VECTOR(MusterSelector, sector, "sector", -LONGEST_METRES, LONGEST_METRES), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "The same for [x, y, r, facing, angle], where the angle is its whole width in degrees."},
    {PLACE(MusterSelector, beam, "beam"), .help = "The same for the rectangle along [x0, y0, x1, y1, width]."},
    {AIMED(cone), .help = "The same for the sector [r, angle] from the source towards its aim, or else its facing."},
    {AIMED(line), .help = "The same for the beam [length, width] from the source in that direction."},
    {METRES(MusterSelector, radius, "radius", 0), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Keeps those whose centre is this near to the point of aim."},
    {FRACTION(MusterSelector, health_below, "healthBelow", 0), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Keeps those with less than this share of health.max: 1 is all who are hurt."},
    {OPTIONAL_INT(MusterSelector, limit, "limit", 0, INT32_MAX), .help = "Keeps only the first so many."},
    {ENUM(MusterSelector, sort_mode, "sortMode", sort_mode_names), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Who comes first; by default the NEAREST. Ties go to the lower id."},
};
const MusterSchema muster_selector_schema = {SCHEMA("Selector", MusterSelector, selector_fields),
                                             .check = check_selector};
const MusterField muster_selector_item = {ITEM(muster_selector_schema)};

static bool check_query(const void *value, MusterError *error) {
    return ((const MusterQuery *)value)->select.items ||
           muster_refuse(error, "select", "is missing; give a selector, or {} for all");
}

static const MusterField query_fields[] = {
    {SELECTOR(MusterQuery, select, "select"), .help = "Who; {} is all the living."},
    {INT(MusterQuery, source_id, "sourceId", MUSTER_NOBODY, MUSTER_NOBODY, INT32_MAX),
     .help = "The agent that relations are seen from. Its place is the point of aim."},
};
const MusterSchema muster_query_schema = {SCHEMA("Query", MusterQuery, query_fields), .check = check_query};
