/* Refusing a feature that a world's rules do not have. A feature names the rules that it needs in its config row. */
#include "config/value_hash.h"
#include "rules/rules.h"

bool rules_have_field(int32_t version, const MusterField *field) {
    return field->min_rules <= version;
}

static bool refuse(int32_t needed, int32_t version, MusterError *error) {
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "needs rules %d, but the world has rules %d; give \"rules\": %d in its scenario, or to :fork or "
                       ":reset",
                       needed, version, needed);
}

/* Returns whether any value of the field could be refused. If none could, a long list of them is not read. */
static bool may_be_refused(const MusterField *field, int32_t version) {
    if (!rules_have_field(version, field) || field->name_min_rules) return true;
    if (field->item) return may_be_refused(field->item, version);
    for (int32_t i = 0; field->schema && i < field->schema->field_count; i++) {
        if (may_be_refused(&field->schema->fields[i], version)) return true;
    }
    return false;
}

static bool check_field(const MusterField *field, const void *place, int32_t version, MusterError *error);

static bool check_items(const MusterField *field, MusterList list, int32_t version, MusterError *error) {
    if (!may_be_refused(field->item, version)) return true;
    for (int32_t i = 0; i < list.count; i++) {
        const char *item = (const char *)list.items + (size_t)i * muster_field_size(field->item);
        if (!check_field(field->item, item, version, error)) return muster_fail_within_item(error, field, item, i);
    }
    return true;
}

static bool check_field(const MusterField *field, const void *place, int32_t version, MusterError *error) {
    if (!muster_field_is_set(field, place)) return true;
    if (!rules_have_field(version, field))
        return field_is_default(field, place) || refuse(field->min_rules, version, error);
    if (field->name_min_rules) {
        int32_t needed = field->name_min_rules[*(const int32_t *)place];
        return needed <= version || refuse(needed, version, error);
    }
    if (field->item) return check_items(field, muster_list_at(place), version, error);
    return !field->schema || muster_value_check_rules(field->schema, place, version, error);
}

bool muster_value_check_rules(const MusterSchema *schema, const void *value, int32_t version, MusterError *error) {
    if (version == MUSTER_RULES_VERSION) return true;
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        if (!check_field(field, (const char *)value + field->offset, version, error))
            return muster_fail_within(error, "%s", field->name);
    }
    return true;
}
