/* Each config struct has a schema, which is a table of its fields. Defaults, checks, copies, hashes, snapshots, JSON
 * and the OpenAPI document all walk those tables. A value owns its texts and lists, which come from malloc. */
#pragma once

#include "muster/base.h"

/* An optional INT or ENUM holds this when it was not given. */
#define MUSTER_UNSET INT32_MIN

/* Each kind's comment gives the C type of its member. */
typedef enum {
    MUSTER_FIELD_BOOL,   /* bool */
    MUSTER_FIELD_INT,    /* int32_t */
    MUSTER_FIELD_LONG,   /* int64_t */
    MUSTER_FIELD_NUMBER, /* double */
    MUSTER_FIELD_ENUM,   /* int32_t: an index into `names` */
    MUSTER_FIELD_FLAGS,  /* uint32_t: bit i stands for `names[i]`; written as a list of names */
    MUSTER_FIELD_TEXT,   /* char *: UTF-8 of at most `max` bytes; NULL reads as `default_text`, or else as "" */
    MUSTER_FIELD_VECTOR, /* double[length] */
    MUSTER_FIELD_STRUCT, /* an embedded struct of `schema` */
    MUSTER_FIELD_LIST,   /* a MUSTER_LIST of at most `max` items, each an `item` */
    MUSTER_FIELD_MAP,    /* a LIST of structs whose first field is a TEXT: written as an object with those as keys */
} MusterFieldKind;

enum {
    /* The field may be absent; see muster_field_is_set. An optional STRUCT is absent when its first field is. */
    MUSTER_FIELD_OPTIONAL = 1 << 0,
    /* The field is a STRUCT whose first field is the BOOL `enable`. That is off by default, and giving the struct
     * switches it on. */
    MUSTER_FIELD_SWITCH = 1 << 1,
    /* A reader moves a value that is out of range to the nearest bound, with a warning. */
    MUSTER_FIELD_CLAMPED = 1 << 2,
    /* The field cannot change the simulation's state, so it is in no hash. */
    MUSTER_FIELD_UNHASHED = 1 << 3,
    /* The field belongs to one server, and the core only stores it. It is in checkpoints, but in no lockstep
     * snapshot. */
    MUSTER_FIELD_SERVER_ONLY = 1 << 4,
    /* A snapshot holds the field in its header, and not among the scenario's fields. */
    MUSTER_FIELD_IN_HEADER = 1 << 5,
    /* The field is a VECTOR of two parts, which a reader also takes as one angle in degrees. */
    MUSTER_FIELD_DIRECTION = 1 << 6,
    /* The field is an optional LIST of one struct, and is written as that struct. It takes no memory while absent. */
    MUSTER_FIELD_BOXED = 1 << 7,
    /* The field is a MAP whose items have one field beside their key, and each is written as that field alone. */
    MUSTER_FIELD_BARE_VALUES = 1 << 8,
};

enum { MUSTER_LONGEST_VECTOR = 5 };

/* A TEXT may name something that the scenario defines. */
typedef enum {
    MUSTER_REFERS_TO_NOTHING,
    MUSTER_REFERS_TO_ARCHETYPE,
    MUSTER_REFERS_TO_STATUS,
    MUSTER_REFERS_TO_ABILITY,
    MUSTER_REFERS_TO_ZONE,
    MUSTER_REFERS_TO_TAG,
    MUSTER_REFERS_TO_COUNTER,
    MUSTER_REFERS_TO_POWER,
} MusterReferent;

/* Declares a list of `Item`. `given` tells an empty list from an absent one. Every such list has the layout of
 * MusterList. */
#define MUSTER_LIST(Item)                                                                                              \
    struct {                                                                                                           \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        int32_t count;                                                                                                 \
        bool given;                                                                                                    \
    }

typedef MUSTER_LIST(void) MusterList;

/* Declares the member of a BOXED field. Its `items` points to the value, or is NULL. */
#define MUSTER_BOX(Item) MUSTER_LIST(Item)

/* The names of an enum's values, in order. A value that no input may have is named NULL. */
typedef struct {
    const char *const *names;
    int32_t count;
} MusterEnum;

typedef struct MusterSchema MusterSchema;

typedef struct MusterField {
    const char *name;  /* The name is the JSON key, in lowerCamelCase. */
    const char *alias; /* Unreal's name for the field, where that differs by more than case and underscores. */
    MusterFieldKind kind;
    uint32_t flags;
    size_t offset;
    double min, max;      /* The limits are inclusive, and apply to each part of a VECTOR. */
    double default_value; /* This is the default of a BOOL, INT, LONG, NUMBER, ENUM or FLAGS. */
    double default_vector[MUSTER_LONGEST_VECTOR];
    const char *default_text;
    /* A reader that is not given the field calls this with the struct that holds it, once the rest is read, so that the
     * default can follow from other fields. It may be NULL. */
    void (*derive_default)(void *value);
    int32_t length; /* A VECTOR has this many parts. */
    MusterReferent refers_to;
    const MusterEnum *names;
    int32_t min_rules; /* The field may leave its default only under these rules or newer. 0 allows it under any. */
    /* This gives the same for each name of an ENUM. It is NULL if any rules allow them all. */
    const int32_t *name_min_rules;
    const MusterSchema *schema;
    const struct MusterField *item;
    const char *unit; /* The unit is such as "m", "s" or "m/s", or NULL. */
    const char *help;
} MusterField;

struct MusterSchema {
    const char *name;
    size_t size;
    const MusterField *fields;
    int32_t field_count;
    /* This checks rules that span fields, once each field is known to be in range. It may be NULL. */
    bool (*check)(const void *value, MusterError *error);
    /* This returns the name of a field that is given but has no effect, or NULL. A reader warns of it. It may be NULL.
     */
    const char *(*ignored_field)(const void *value);
    /* This returns whether a list item is left out of hashes altogether. It may be NULL. */
    bool (*is_unhashed)(const void *value);
};

/* Sets every field to its default. It allocates nothing, and frees nothing that `value` held. */
void muster_value_init(const MusterSchema *schema, void *value);
void muster_value_free(const MusterSchema *schema, void *value);
/* Makes a deep copy. If memory runs out it returns false, and `copy` needs no freeing. */
bool muster_value_copy(const MusterSchema *schema, void *copy, const void *value);
bool muster_value_check(const MusterSchema *schema, const void *value, MusterError *error);
/* Returns the size of the struct together with that of all its texts and lists. */
size_t muster_value_bytes(const MusterSchema *schema, const void *value);

/* These work on one field of a value, and `place` is that field's own address. */
void muster_field_init(const MusterField *field, void *place);
void muster_field_free(const MusterField *field, void *place);
size_t muster_field_size(const MusterField *field);
/* Returns false for an optional field that is absent: MUSTER_UNSET, NaN, false, a NULL text or a list that was not
 * given. */
bool muster_field_is_set(const MusterField *field, const void *place);
const char *muster_field_text(const MusterField *field, const void *place);

/* Grows the LIST or MAP at `place` by `count` items at their defaults, and marks it as given. The new items are its
 * last ones. Returns false when memory runs out. */
bool muster_list_extend(const MusterField *field, void *place, int32_t count);
/* A list is read through a copy of its header, which is safe for every item type. */
MusterList muster_list_at(const void *place);

/* Puts an item's key, or else its index, in front of the error's field. Returns false. */
bool muster_fail_within_item(MusterError *error, const MusterField *list, const void *item, int32_t index);

/* Writes the unit vector at an angle, with the same bits on every machine. 0 degrees is +x, and 90 is +y. */
void muster_direction_of_degrees(double degrees, double direction[2]);

/* Returns whether the field, or a field within it, may hold memory of its own. */
static inline bool muster_field_may_own(const MusterField *field) {
    return field->kind == MUSTER_FIELD_TEXT || field->kind == MUSTER_FIELD_STRUCT || field->kind == MUSTER_FIELD_LIST ||
           field->kind == MUSTER_FIELD_MAP;
}
