/* Decodes a step's orders, observation and event filter, and writes the results of its orders. */
#include "service/routes/step/step_request.h"

#include "api/codec/command.h"
#include "api/codec/order_columns.h"
#include "api/views/views.h"
#include "service/routes/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const MusterField span_fields[] = {
    {FIELD_OPTIONAL_INT(StepSpan, ticks, "ticks", 1, MUSTER_LAST_TICK),
     .help = "How many to run; by default 1. With untilOutcome, the most; by default 12,000."},
    {FIELD_BOOL(StepSpan, until_outcome, "untilOutcome"), .help = "Stops once the battle is decided."},
    {FIELD_TICK(StepSpan, expected_tick, "expectedTick"),
     .help = "At any other tick the step is a 409, and does nothing."},
    {FIELD_OPTIONAL_INT(StepSpan, epoch, "epoch", 1, INT32_MAX), .help = "The same for the epoch."},
};
const MusterSchema step_span_schema = {SCHEMA_OF("Step", StepSpan, span_fields)};

static const ApiMember selection[] = {
    {"agents", API_INTEGER, API_LIST | API_OPTIONAL, .help = "Who, by id."},
    {"team", API_INTEGER, API_OPTIONAL, .help = "In place of agents: all the living of this team."},
    {"select", API_CONFIG, API_OPTIONAL, .schema = &muster_selector_schema,
     .help = "In place of agents: all whom this picks."},
};
static const ApiShape order_shape = {"StepOrder", "An order, as agents:command takes it.", API_MEMBERS(selection),
                                     .config = &muster_order_schema};

static const ApiMember extras[] = {
    {"orders", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &order_shape, .help = "Given before the first tick."},
    {"orderColumns", API_SHAPE, API_OPTIONAL, .shape = &api_order_columns_shape, .help = "Given after `orders`."},
    {"powers", API_CONFIG, API_LIST | API_OPTIONAL, .schema = &muster_power_use_schema,
     .help = "Used in turn, after the orders; 1,000 at most."},
    {"observe", API_CONFIG, API_OPTIONAL | API_OR_BOOLEAN, .schema = &api_observation_request_schema,
     .help = "Asks for an observation after the last tick."},
    {"events", API_CONFIG, API_OPTIONAL | API_OR_BOOLEAN, .schema = &api_event_filter_schema,
     .help = "Asks for the events of these ticks: all, or those that pass a filter."},
};
const ApiShape step_extras_shape = {"StepExtras", API_MEMBERS(extras)};

typedef bool StepKeyReader(StepRequest *request, json_t *json, MusterError *error);

static bool read_orders(StepRequest *request, json_t *orders, MusterError *error) {
    request->has_orders = api_decode_orders(orders, &request->orders, error);
    if (request->has_orders) request->listed_order_count = request->orders.orders.count;
    return request->has_orders;
}

static bool read_columns(StepRequest *request, json_t *columns, MusterError *error) {
    if (!request->has_orders) muster_command_init(&request->orders, MUSTER_COMMAND_ORDER);
    request->has_orders = request->has_columns = true;
    return api_decode_order_columns(columns, &request->orders, error) || muster_fail_within(error, "orderColumns");
}

static bool read_powers(StepRequest *request, json_t *powers, MusterError *error) {
    return step_powers_read(&request->powers, powers, error);
}

/* Describes a key whose value is `true`, `false`, or the parameters of what it asks for. */
typedef struct {
    const char *key;
    const MusterSchema *schema;
    const char *example;
} Option;

static bool read_option(Option option, json_t *json, void *value, bool *is_wanted, MusterError *error) {
    if (json_is_object(json)) {
        *is_wanted = api_decode(option.schema, json, value, NULL, error);
        return *is_wanted || muster_fail_within(error, "%s", option.key);
    }
    static const MusterField switch_field = {.name = "on", .kind = MUSTER_FIELD_BOOL};
    static const MusterSchema switch_schema = {
        .name = "Switch", .size = sizeof(bool), .fields = &switch_field, .field_count = 1};
    muster_value_init(option.schema, value);
    json_t *body = json_pack("{sO}", "on", json);
    bool ok = body && api_decode(&switch_schema, body, is_wanted, NULL, error);
    json_decref(body);
    return ok || muster_fail(error, MUSTER_INVALID_ARGUMENT, option.key, "must be true, or %s", option.example);
}

static bool read_observe(StepRequest *request, json_t *json, MusterError *error) {
    Option option = {"observe", &api_observation_request_schema, "parameters such as {\"format\": \"NPY\"}"};
    return read_option(option, json, &request->observation, &request->wants_observation, error);
}

static bool read_events(StepRequest *request, json_t *json, MusterError *error) {
    Option option = {"events", &api_event_filter_schema, "a filter such as {\"types\": [\"hit\"]}"};
    if (!read_option(option, json, &request->filter, &request->wants_events, error)) return false;
    if (request->wants_events) api_event_filter_prepare(&request->filter);
    return true;
}

static bool take(StepRequest *request, json_t *body, const char *key, StepKeyReader *read, MusterError *error) {
    json_t *json = NULL;
    bool ok = api_json_take(body, key, &json, error) && (!json || read(request, json, error));
    json_decref(json);
    return ok;
}

bool step_request_read_extras(StepRequest *request, json_t *body, MusterError *error) {
    return take(request, body, "orders", read_orders, error) &&
           take(request, body, "orderColumns", read_columns, error) &&
           take(request, body, "powers", read_powers, error) && take(request, body, "observe", read_observe, error) &&
           take(request, body, "events", read_events, error);
}

void step_request_free(StepRequest *request) {
    if (request->has_orders) muster_command_free(&request->orders);
    step_powers_free(&request->powers);
    if (request->wants_events) muster_value_free(&api_event_filter_schema, &request->filter);
}

void step_request_write_results(ApiBuffer *out, const StepRequest *request, MusterResults results) {
    int32_t listed = request->listed_order_count;
    api_buffer_append_text(out, "[");
    for (int32_t i = 0; i < listed + request->has_columns; i++) {
        if (i > 0) api_buffer_append_text(out, ",");
        int32_t count = i < listed ? 1 : results.count - listed;
        api_write_order_result(out, (MusterResults){count > 0 ? results.items + i : NULL, count});
    }
    api_buffer_append_text(out, "]");
}

void step_request_locate_error(const StepRequest *request, MusterError *error) {
    static const char prefix[] = "orders[";
    if (strncmp(error->field, prefix, strlen(prefix)) != 0) return;
    long row = strtol(error->field + strlen(prefix), NULL, 10) - request->listed_order_count;
    if (row >= 0) snprintf(error->field, sizeof error->field, "orderColumns[%ld]", row);
}
