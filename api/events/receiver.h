/* A receiver is a named subscription to a world's events, with a filter and perhaps a webhook. This header describes
 * receivers, and the scenario that may list some. They belong to the server: the simulation never sees them. */
#pragma once

#include "api/codec/decode.h"
#include "api/events/filter.h"
#include "api/support/buffer.h"
#include "muster/scenario.h"

enum { API_MAX_RECEIVERS = 1000 };

typedef struct {
    ApiEventFilter events;
    bool bound_only;
} ApiReceiverFilter;

typedef struct {
    char *url; /* The URL is NULL when the receiver has no webhook. */
    char *secret;
    int32_t max_lag_ticks;
} ApiWebhook;

typedef struct {
    char *name;
    char *seat; /* The seat is NULL for a receiver that sees everything. */
    ApiReceiverFilter filter;
    ApiWebhook webhook;
} ApiReceiver;

typedef struct {
    MusterScenario simulation;
    MUSTER_LIST(ApiReceiver) receivers;
    MUSTER_LIST(char *) warnings; /* Nothing reads these. They are here so that what a server gave can be sent back. */
} ApiScenario;

extern const MusterSchema api_receiver_schema, api_receiver_filter_schema, api_scenario_schema;

bool api_is_receiver_name(const char *name);
#define API_RECEIVER_NAME_RULE "use 1 to 63 letters, digits, '-', '_' and '.'"

/* Fails with a suggestion when the scenario has no seat of that name. A NULL `seat` passes. */
bool api_check_seat(const MusterScenario *scenario, const char *seat, MusterError *error);

/* Appends the signing key that a webhook's secret stands for. Returns false when the secret is empty, or starts with
 * `whsec_` and base64 does not follow. */
bool api_append_webhook_key(ApiBuffer *key, const char *secret);

/* Reads a scenario for a run that has no server: its receivers are checked, and then left out. */
bool api_decode_simulation(const json_t *json, MusterScenario *scenario, const ApiDecodeOptions *options,
                           MusterError *error);

/* Removes `receiver` from each of the `spawns` of an encoded scenario or command, and returns `json`, which may be
 * NULL. */
json_t *api_without_receivers(json_t *json);
