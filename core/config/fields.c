/* The checks that several schemas share. */
#include "config/fields.h"

#include <string.h>

bool check_has_one_key(const MusterField *fields, int32_t count, const void *value, const char *example,
                       const char *list, MusterError *error) {
    const char *first = NULL;
    for (const MusterField *field = fields; field < fields + count; field++) {
        if (!muster_field_is_set(field, (const char *)value + field->offset)) continue;
        if (first)
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, field->name,
                               "is in one object with %s; give each an object of its own in the list %s", first, list);
        first = field->name;
    }
    return first || muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is empty; give one key, such as %s", example);
}

bool check_is_named(const char *name, MusterError *error) {
    return (name && *name) || muster_refuse(error, "", "has an entry with no name; name it");
}

bool check_is_plain_name(const char *name, const char *noun, MusterError *error) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    return (name && name[0] && !name[strspn(name, letters)]) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "is not a valid name for a %s; use 1 to 63 letters, digits, '-' and '_'", noun);
}

bool check_box_corners(const double box[4], const char *field, MusterError *error) {
    bool is_inside_out = box[0] > box[2] || box[1] > box[3];
    return !is_inside_out ||
           muster_refuse(error, field, "is inside out; give [x0, y0, x1, y1] with x0 <= x1 and y0 <= y1");
}
