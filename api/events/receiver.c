/* This file holds the schemas of webhooks, receivers and served scenarios, with the checks that compare their
 * fields. */
#include "api/events/receiver.h"

#include <string.h>

#include "api/support/base64.h"
#include "api/support/names.h"

#define SECRET_PREFIX "whsec_"
#define AT(Type, member, key, field_kind) .name = (key), .kind = (field_kind), .offset = offsetof(Type, member)
#define SCHEMA(title, Type, rows)                                                                                      \
    .name = (title), .size = sizeof(Type), .fields = (rows), .field_count = MUSTER_COUNT_OF(rows)

static const MusterField filter_fields[] = {
    {AT(ApiReceiverFilter, events, "", MUSTER_FIELD_STRUCT), .schema = &api_event_filter_schema},
    {AT(ApiReceiverFilter, bound_only, "boundOnly", MUSTER_FIELD_BOOL),
     .help = "Only events of the agents that are bound to this receiver, and of the FX hosts that they own."},
};
const MusterSchema api_receiver_filter_schema = {SCHEMA("ReceiverFilter", ApiReceiverFilter, filter_fields)};

/* The libraries of Standard Webhooks read a secret as base64, with or without the prefix. Any other secret is used as
 * the key just as it is. */
bool api_append_webhook_key(ApiBuffer *key, const char *secret) {
    bool has_prefix = strncmp(secret, SECRET_PREFIX, strlen(SECRET_PREFIX)) == 0;
    const char *text = has_prefix ? secret + strlen(SECRET_PREFIX) : secret;
    size_t start = key->size;
    if (*text && api_append_from_base64(key, text, strlen(text))) return true;
    key->size = start;
    api_buffer_append_text(key, secret);
    return *text && !has_prefix;
}

static bool check_webhook(const void *value, MusterError *error) {
    const ApiWebhook *webhook = value;
    if (!webhook->secret) return true;
    if (!webhook->url)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "url", "is missing; say where to send events");
    ApiBuffer key = {0};
    bool is_key = api_append_webhook_key(&key, webhook->secret);
    api_buffer_free(&key);
    return is_key ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "secret",
                       "must be " SECRET_PREFIX " and then padded base64, as `openssl rand -base64 32` prints");
}

static const MusterField webhook_fields[] = {
    {AT(ApiWebhook, url, "url", MUSTER_FIELD_TEXT), .flags = MUSTER_FIELD_OPTIONAL, .max = 2048,
     .help = "Where batches of events are POSTed."},
    {AT(ApiWebhook, secret, "secret", MUSTER_FIELD_TEXT), .flags = MUSTER_FIELD_OPTIONAL, .max = 512,
     .help = "Signs each batch: " SECRET_PREFIX " and then a key in base64. No reply ever shows it."},
    {AT(ApiWebhook, max_lag_ticks, "maxLagTicks", MUSTER_FIELD_INT), .default_value = 100, .max = MUSTER_LAST_TICK,
     .help = "The orders in a reply are rejected when the world is more ticks than this past the batch."},
};
static const MusterSchema webhook_schema = {SCHEMA("Webhook", ApiWebhook, webhook_fields), .check = check_webhook};

bool api_is_receiver_name(const char *name) {
    size_t length = strlen(name);
    return length < MUSTER_RECEIVER_NAME_SIZE && strspn(name, ".") < length &&
           strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") == length;
}

static bool check_receiver(const void *value, MusterError *error) {
    const char *name = ((const ApiReceiver *)value)->name;
    return !name || api_is_receiver_name(name) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "name", "is not a valid name; " API_RECEIVER_NAME_RULE);
}

static const MusterField receiver_fields[] = {
    {AT(ApiReceiver, name, "name", MUSTER_FIELD_TEXT), .flags = MUSTER_FIELD_OPTIONAL,
     .max = MUSTER_RECEIVER_NAME_SIZE - 1, .help = "The same as in the path."},
    {AT(ApiReceiver, seat, "seat", MUSTER_FIELD_TEXT), .flags = MUSTER_FIELD_OPTIONAL, .max = MUSTER_SEAT_NAME_SIZE - 1,
     .help = "It has this seat's view, and its webhook orders this seat's teams alone."},
    {AT(ApiReceiver, filter, "filter", MUSTER_FIELD_STRUCT), .schema = &api_receiver_filter_schema,
     .help = "Which events it gets; by default all."},
    {AT(ApiReceiver, webhook, "webhook", MUSTER_FIELD_STRUCT), .flags = MUSTER_FIELD_OPTIONAL,
     .schema = &webhook_schema, .help = "Has them sent to a URL."},
};
const MusterSchema api_receiver_schema = {SCHEMA("ReceiverSettings", ApiReceiver, receiver_fields),
                                          .check = check_receiver};

static const MusterField receiver_item = {.name = "", .kind = MUSTER_FIELD_STRUCT, .schema = &api_receiver_schema};
static const MusterField warning_item = {.name = "", .kind = MUSTER_FIELD_TEXT, .max = 1024};
static const MusterField scenario_fields[] = {
    {AT(ApiScenario, simulation, "", MUSTER_FIELD_STRUCT), .schema = &muster_scenario_schema},
    {AT(ApiScenario, receivers, "receivers", MUSTER_FIELD_MAP), .flags = MUSTER_FIELD_OPTIONAL, .item = &receiver_item,
     .max = API_MAX_RECEIVERS, .help = "By name. They get the world's events from its first tick."},
    {AT(ApiScenario, warnings, "warnings", MUSTER_FIELD_LIST), .flags = MUSTER_FIELD_OPTIONAL, .item = &warning_item,
     .max = 1000,
     .help = "In a reply: what was cut so that this server accepts the scenario. A request's are ignored."},
};

static bool has_receiver(const ApiScenario *scenario, const char *name) {
    for (int32_t i = 0; i < scenario->receivers.count; i++) {
        if (strcmp(scenario->receivers.items[i].name, name) == 0) return true;
    }
    return false;
}

bool api_check_seat(const MusterScenario *scenario, const char *seat, MusterError *error) {
    if (!seat || muster_find_seat(scenario, seat) != MUSTER_NOBODY) return true;
    if (scenario->seats.count == 0)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "seat",
                           "this world has no seats; give its scenario `seats`");
    MusterSuggestion suggestion = {.typed = seat};
    for (int32_t i = 0; i < scenario->seats.count; i++)
        muster_suggestion_offer(&suggestion, scenario->seats.items[i].name);
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "seat", "this world has no seat \"%s\"; try \"%s\"",
                       api_excerpt(seat).text, suggestion.best ? suggestion.best : scenario->seats.items[0].name);
}

static bool check_scenario(const void *value, MusterError *error) {
    const ApiScenario *scenario = value;
    for (int32_t i = 0; i < scenario->receivers.count; i++) {
        const ApiReceiver *receiver = &scenario->receivers.items[i];
        if (!api_check_seat(&scenario->simulation, receiver->seat, error))
            return muster_fail_within(error, "receivers.%s", receiver->name);
    }
    for (int32_t i = 0; i < scenario->simulation.spawns.count; i++) {
        const char *name = scenario->simulation.spawns.items[i].receiver;
        if (!name || !name[0] || has_receiver(scenario, name)) continue;
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "receiver",
                    "is not among the scenario's `receivers`; add it there");
        return muster_fail_within(error, "spawns[%d]", i);
    }
    return true;
}

const MusterSchema api_scenario_schema = {SCHEMA("ServedScenario", ApiScenario, scenario_fields),
                                          .check = check_scenario};

bool api_decode_simulation(const json_t *json, MusterScenario *scenario, const ApiDecodeOptions *options,
                           MusterError *error) {
    ApiScenario whole;
    if (!api_decode(&api_scenario_schema, json, &whole, options, error)) return false;
    *scenario = whole.simulation;
    muster_field_free(&scenario_fields[1], &whole.receivers);
    muster_field_free(&scenario_fields[2], &whole.warnings);
    return true;
}

json_t *api_without_receivers(json_t *json) {
    json_t *spawns = json_object_get(json, "spawns");
    for (size_t i = 0; i < json_array_size(spawns); i++) json_object_del(json_array_get(spawns, i), "receiver");
    return json;
}
