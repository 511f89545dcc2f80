/* The schema of an order, and the checks of which fields go together. */
#include "config/fields.h"
#include "support/arithmetic.h"

#include <math.h>

void muster_direction_of_degrees(double degrees, double direction[2]) {
    Vec unit = direction_of_degrees(fmod(degrees, 360));
    direction[0] = unit.x + 0.0; /* Adding zero turns -0 into 0, which must not hash differently. */
    direction[1] = unit.y + 0.0;
}

static bool check_formation(const MusterOrder *order, MusterError *error) {
    if (order->formation == MUSTER_UNSET) {
        return (order->columns == MUSTER_UNSET && isnan(order->spacing)) ||
               muster_refuse(
                   error, "formation",
                   "is missing; columns and spacing go with a MOVE_TO or ATTACK_MOVE in LINE, COLUMN or WEDGE");
    }
    if (!muster_order_is_move(order->type))
        return muster_refuse(error, "formation",
                             "belongs to MOVE_TO and ATTACK_MOVE; use one of those, or leave it out");
    return order->keep_formation ||
           muster_refuse(error, "keepFormation", "is false, but a formation is given; leave one of them out");
}

static bool check_options(const MusterOrder *order, MusterError *error) {
    bool walks = muster_order_is_move(order->type);
    if (!isnan(order->facing) && !walks && order->type != MUSTER_ORDER_HOLD && order->type != MUSTER_ORDER_STOP)
        return muster_refuse(error, "facing",
                             "belongs to MOVE_TO, ATTACK_MOVE, HOLD and STOP; use one of those, or leave it out");
    if (order->match_speed && !walks && order->type != MUSTER_ORDER_STEER)
        return muster_refuse(error, "matchSpeed",
                             "belongs to MOVE_TO, ATTACK_MOVE and STEER; use one of those, or leave it out");
    if (!isnan(order->direction[0]) && order->type != MUSTER_ORDER_STEER)
        return muster_refuse(error, "direction", "belongs to STEER; use that, or give facing to turn an agent");
    if (order->ability && order->type != MUSTER_ORDER_CAST)
        return muster_refuse(error, "ability", "belongs to CAST; use that, or leave it out");
    return check_formation(order, error);
}

static bool check_needs(const MusterOrder *order, MusterError *error) {
    bool has_goal = !isnan(order->to[0]), has_target = order->target_id != MUSTER_UNSET;
    bool has_clip = order->anim_index != MUSTER_UNSET;
    switch (order->type) {
    case MUSTER_UNSET:
        return !(has_goal || has_target || has_clip) ||
               muster_refuse(error, "type", "is missing; give one, such as MOVE_TO");
    case MUSTER_ORDER_MOVE_TO:
    case MUSTER_ORDER_ATTACK_MOVE:
    case MUSTER_ORDER_ATTACK_GROUND:
        return has_goal || muster_refuse(error, "to", "is missing; give the goal as [x, y]");
    case MUSTER_ORDER_ATTACK:
        return has_target || muster_refuse(error, "targetId", "is missing; give an enemy's uniqueId");
    case MUSTER_ORDER_FOLLOW:
        return has_target || muster_refuse(error, "targetId", "is missing; give the leader's uniqueId");
    case MUSTER_ORDER_STEER:
        return !isnan(order->direction[0]) ||
               muster_refuse(error, "direction", "is missing; give one as [x, y], such as [1, 0]");
    case MUSTER_ORDER_PLAY_ANIMATION:
        return has_clip || muster_refuse(error, "animIndex", "is missing; give a clip's index");
    case MUSTER_ORDER_CAST:
        if (has_goal && has_target) return muster_refuse(error, "to", "is given with targetId; aim at one of them");
        return order->ability || muster_refuse(error, "ability", "is missing; give the name of one");
    default: return true;
    }
}

static bool check_order(const void *value, MusterError *error) {
    return check_needs(value, error) && check_options(value, error);
}

/* These are no errors, because clients may send them with every type. */
static const char *ignored_field(const void *value) {
    enum {
        TAKES_PLACE = 1 << MUSTER_ORDER_MOVE_TO | 1 << MUSTER_ORDER_ATTACK_MOVE | 1 << MUSTER_ORDER_ATTACK_GROUND |
                      1 << MUSTER_ORDER_PATROL | 1 << MUSTER_ORDER_CAST,
        TAKES_TARGET = 1 << MUSTER_ORDER_ATTACK | 1 << MUSTER_ORDER_FOLLOW | 1 << MUSTER_ORDER_CAST,
    };
    const MusterOrder *order = value;
    if (order->type == MUSTER_UNSET) return NULL;
    if (!isnan(order->to[0]) && !(TAKES_PLACE >> order->type & 1)) return "to";
    return order->target_id > 0 && !(TAKES_TARGET >> order->type & 1) ? "targetId" : NULL;
}

const MusterEnum muster_order_type_names = {NAMES("MOVE_TO", "ATTACK_MOVE", "ATTACK", "STOP", "HOLD", "PATROL", "SLEEP",
                                                  "WAKE", "PLAY_ANIMATION", NULL, "FOLLOW", "STEER", "ATTACK_GROUND",
                                                  "CAST")};
static const int32_t type_min_rules[MUSTER_ORDER_TYPE_COUNT] = {
    [MUSTER_ORDER_FOLLOW] = 2, [MUSTER_ORDER_STEER] = 2, [MUSTER_ORDER_ATTACK_GROUND] = 2, [MUSTER_ORDER_CAST] = 2};
static const MusterEnum formations = {NAMES("LINE", "COLUMN", "WEDGE")};

static const MusterField order_fields[] = {
    {ENUM(MusterOrder, type, "type", muster_order_type_names), .flags = MUSTER_FIELD_OPTIONAL,
     .name_min_rules = type_min_rules, .help = "What to do. An order replaces the last one, unless it is queued."},
    {PLACE(MusterOrder, to, "to"),
     .help = "The goal of MOVE_TO, ATTACK_MOVE, ATTACK_GROUND and CAST; for PATROL, a new origin."},
    {OPTIONAL_INT(MusterOrder, target_id, "targetId", MUSTER_NOBODY, INT32_MAX),
     .help = "The enemy of ATTACK, the leader of FOLLOW, or the target of CAST."},
    {OPTIONAL_INT(MusterOrder, anim_index, "animIndex", 0, INT32_MAX), .help = "The clip of PLAY_ANIMATION."},
    {BOOL(MusterOrder, keep_formation, "keepFormation", true),
     .help = "Each agent heads for its own place around the goal; false sends all to the one point."},
    {BOOL(MusterOrder, queue, "queue", false), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .help = "True: it begins when the agent has done its earlier orders."},
    {BOOL(MusterOrder, match_speed, "matchSpeed", false), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .help = "True: all walk at the speed of the slowest."},
    {NUMBER(MusterOrder, facing, "facing", 0, -1000000, 1000000), .flags = MUSTER_FIELD_OPTIONAL, .unit = "deg",
     .min_rules = 2, .help = "The way that the group faces at its goal; 0 is +x, and 90 is +y."},
    {ENUM(MusterOrder, formation, "formation", formations), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .help = "The shape that the group takes around its goal. Without facing, it faces the way that it went."},
    {OPTIONAL_INT(MusterOrder, columns, "columns", 1, INT32_MAX), .min_rules = 2,
     .help = "How many stand abreast in the formation, at most."},
    {METRES(MusterOrder, spacing, "spacing", 0), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .help = "Between neighbours in the formation; by default three times the largest radius."},
    {VECTOR(MusterOrder, direction, "direction", -LONGEST_METRES, LONGEST_METRES),
     .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_DIRECTION, .min_rules = 2,
     .help = "The way that STEER goes. A length below 1 is that share of its speed. One number is read as degrees."},
    {TEXT(MusterOrder, ability, "ability", MUSTER_NAME_SIZE - 1), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .refers_to = MUSTER_REFERS_TO_ABILITY,
     .help = "What to CAST. With neither targetId nor to, the caster aims at itself."},
};
const MusterSchema muster_order_schema = {SCHEMA("Order", MusterOrder, order_fields), .check = check_order,
                                          .ignored_field = ignored_field};
