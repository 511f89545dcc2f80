/* This file rewrites the forms in which Unreal gives a transform and which its schema cannot describe: a rotator in
 * place of the quaternion, and the text `x,y,z|pitch,yaw,roll|sx,sy,sz`. The result still has Unreal's axes. */
#include <math.h>
#include <string.h>

#include "api/codec/decoder.h"
#include "api/json/json.h"
#include "api/support/names.h"
#include "muster/fx.h"

enum { PITCH, YAW, ROLL, ANGLE_COUNT };
enum { LONGEST_PART_BYTES = 200 };

/* Unreal rolls about x, then pitches about y, and then yaws about z. Only its yaw turns the same way as its axes do. */
static json_t *quaternion_of(const double degrees[ANGLE_COUNT]) {
    double cosine[ANGLE_COUNT], sine[ANGLE_COUNT];
    for (int i = 0; i < ANGLE_COUNT; i++) {
        double half[3];
        muster_direction_of_degrees(degrees[i] / 2, half);
        cosine[i] = half[0];
        sine[i] = i == YAW ? half[1] : -half[1];
    }
    double x = sine[ROLL] * cosine[PITCH], y = cosine[ROLL] * sine[PITCH], z = -sine[ROLL] * sine[PITCH],
           w = cosine[ROLL] * cosine[PITCH];
    return json_pack("[ffff]", cosine[YAW] * x - sine[YAW] * y + 0.0, cosine[YAW] * y + sine[YAW] * x + 0.0,
                     cosine[YAW] * z + sine[YAW] * w + 0.0, cosine[YAW] * w - sine[YAW] * z + 0.0);
}

static int32_t angle_named(const char *key) {
    static const char *const names[] = {"pitch", "yaw", "roll", "p", "y", "r"};
    int32_t index = api_find_name(&(MusterEnum){names, MUSTER_COUNT_OF(names)}, key);
    return index < 0 ? index : index % ANGLE_COUNT;
}

/* A `Y` alone is a quaternion's. */
static bool is_rotator(const json_t *rotation) {
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)rotation, key, member) {
        if (angle_named(key) >= 0 && !api_names_match(key, "y")) return true;
    }
    return false;
}

static json_t *read_rotator(ApiDecoder *decoder, const json_t *rotator, const ApiPath *path) {
    double degrees[ANGLE_COUNT] = {0};
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)rotator, key, member) {
        int32_t angle = angle_named(key);
        if (angle >= 0 && api_read_number(member, &degrees[angle]) && fabs(degrees[angle]) <= 1e6) continue;
        api_fail_at(decoder->error, &(ApiPath){path, key, 0},
                    "does not fit a rotator; give Pitch, Yaw and Roll in degrees");
        return NULL;
    }
    json_t *quaternion = quaternion_of(degrees);
    if (!quaternion) muster_fail_memory(decoder->error);
    return quaternion;
}

static json_t *split_at_bars(const char *text) {
    json_t *parts = json_array();
    for (const char *part = text; parts && json_array_size(parts) <= 3; part += strcspn(part, "|") + 1) {
        parts = api_json_append(parts, json_stringn(part, strcspn(part, "|")));
        if (!strchr(part, '|')) break;
    }
    const char *rotator = json_array_size(parts) == 3 ? json_string_value(json_array_get(parts, 1)) : NULL;
    json_t *angles = rotator && strlen(rotator) <= LONGEST_PART_BYTES ? api_split_at_commas(rotator) : NULL;
    json_t *transform = json_array_size(angles) != ANGLE_COUNT
                            ? NULL
                            : json_pack("{sO s{sO sO sO} sO}", "translation", json_array_get(parts, 0), "rotation",
                                        "Pitch", json_array_get(angles, PITCH), "Yaw", json_array_get(angles, YAW),
                                        "Roll", json_array_get(angles, ROLL), "scale", json_array_get(parts, 2));
    json_decref(angles);
    json_decref(parts);
    return transform;
}

/* Returns the object that a text stands for. Anything else is kept, for the usual decoding to judge. */
static json_t *unfolded(const json_t *json) {
    const char *text = json_string_value(json);
    json_t *parsed = !text ? NULL : strchr(text, '|') ? split_at_bars(text) : api_parse_unreal_text(text);
    return parsed ? parsed : json_copy((json_t *)json);
}

static bool replace_rotator(ApiDecoder *decoder, json_t *transform, const ApiPath *path) {
    json_t *rotation = unfolded(api_json_get(transform, "rotation")), *given = NULL;
    bool ok = true;
    if (is_rotator(rotation)) {
        json_t *quaternion = api_json_take(transform, "rotation", &given, decoder->error)
                                 ? read_rotator(decoder, rotation, &(ApiPath){path, "rotation", 0})
                                 : NULL;
        ok = quaternion &&
             (json_object_set_new(transform, "rotation", quaternion) == 0 || muster_fail_memory(decoder->error));
    }
    json_decref(given);
    json_decref(rotation);
    return ok;
}

json_t *api_modernise_transform(ApiDecoder *decoder, const json_t *transform, const ApiPath *path) {
    json_t *copy = unfolded(transform);
    if (!copy) muster_fail_memory(decoder->error);
    if (!copy || replace_rotator(decoder, copy, path)) return copy;
    json_decref(copy);
    return NULL;
}
