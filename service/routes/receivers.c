/* Implements the routes that put, read, list and delete receivers, which are named and stored subscriptions. */
#include "service/runner/receivers.h"
#include "api/codec/encode.h"
#include "service/routes/call.h"
#include "service/routes/list_page.h"

#include <string.h>

#define RECEIVER_PATH WORLD_PATH "/receivers/{name}"

static const ApiMember webhook_members[] = {
    {"url", API_TEXT, .help = "Where batches of events are POSTed."},
    {"maxLagTicks", API_INTEGER, .help = "Orders in reply to an older batch are rejected."},
};
static const ApiShape webhook_shape = {"WebhookView", "A webhook, without its secret.", API_MEMBERS(webhook_members)};

static const ApiMember receiver_members[] = {
    {"name", API_TEXT, .help = "Unique in its world."},
    {"seat", API_TEXT, API_OPTIONAL, .help = "Whose view it has."},
    {"filter", API_CONFIG, .schema = &api_receiver_filter_schema},
    {"webhook", API_SHAPE, API_OPTIONAL, .shape = &webhook_shape, .help = "Not shown to a viewer."},
    {"delivery", API_SHAPE, API_OPTIONAL, .shape = &delivery_shape, .help = "Of a webhook. Not shown to a viewer."},
};
static const ApiShape receiver_shape = {"Receiver", "A named, stored subscription.", API_MEMBERS(receiver_members)};

static json_t *view(RouteCall *call, const ApiReceiver *receiver) {
    json_t *json = api_json_set(json_pack("{ss ss*}", "name", receiver->name, "seat", receiver->seat), "filter",
                                api_encode(&api_receiver_filter_schema, &receiver->filter));
    const ApiWebhook *webhook = &receiver->webhook;
    if (!webhook->url || call->caller.token_id[0]) return json;
    json =
        api_json_set(json, "webhook", json_pack("{ss si}", "url", webhook->url, "maxLagTicks", webhook->max_lag_ticks));
    return api_json_set(json, "delivery", webhooks_view(&call->service->webhooks, call->world, receiver->name));
}

static json_t *view_entry(RouteCall *call, const MetadataEntry *entry) {
    ApiReceiver receiver;
    if (!receiver_decode(entry->value, &receiver)) return NULL;
    json_t *json = view(call, &receiver);
    muster_value_free(&api_receiver_schema, &receiver);
    return json;
}

static bool read_receiver(RouteCall *call, json_t *body) {
    Reply *reply = &call->job.reply;
    if (!api_is_receiver_name(call->item_name)) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "name", "is not a valid name; " API_RECEIVER_NAME_RULE);
    }
    /* `delivery` is ignored, so that a client can send back what GET returned. */
    static const char *const ignored[] = {"delivery", NULL};
    ApiReceiver *receiver = call->work;
    MusterError error;
    if (!api_decode(&api_receiver_schema, body, receiver, &(ApiDecodeOptions){.other_keys = ignored}, &error)) {
        *receiver = (ApiReceiver){0};
        return reply_bad_input(reply, &error);
    }
    if (receiver->name && strcmp(receiver->name, call->item_name) != 0) {
        return reply_fail(reply, STATUS_INVALID_ARGUMENT, "name", "differs from the one in the path; leave it out");
    }
    if (!receiver->name) receiver->name = strdup(call->item_name);
    return receiver->name ? webhooks_check(&call->service->webhooks, receiver, "", reply) : reply_no_memory(reply);
}

static void free_receiver(void *work) {
    muster_value_free(&api_receiver_schema, work);
}

static JobProgress store_receiver(Job *job, LiveWorld *world) {
    const ApiReceiver *receiver = call_of(job)->work;
    MusterError error;
    if (!api_check_seat(live_world_scenario(world), receiver->seat, &error)) {
        reply_bad_input(&job->reply, &error);
    } else if (live_world_metadata(world, METADATA_RECEIVER, receiver->name) ||
               live_world_metadata_count(world, METADATA_RECEIVER) < API_MAX_RECEIVERS) {
        receiver_put(world, receiver);
    } else {
        reply_fail(&job->reply, STATUS_EXHAUSTED, "", "a world has at most %d receivers; delete one",
                   API_MAX_RECEIVERS);
    }
    return JOB_DONE;
}

static void answer_put(RouteCall *call) {
    bool is_started = webhooks_sync(&call->service->webhooks, call->world);
    call_answer(call, is_started ? view(call, call->work) : NULL);
    call_finish(call);
}

static void put(RouteCall *call) {
    static const JobType type = {JOB_CHANGES, .run = store_receiver};
    call_run_then(call, &type, answer_put);
}

static const Route put_receiver_route = {
    {"PUT", RECEIVER_PATH, "putReceiver", "Events", "Makes or replaces a receiver", .body = &api_receiver_schema,
     .reply = &receiver_shape},
    .reads_body_itself = true,
    .work_size = sizeof(ApiReceiver),
    .free_work = free_receiver,
    .prepare = read_receiver,
    .handle = put,
};

static void get(RouteCall *call) {
    MetadataEntry entry = {
        .value = metadata_find(live_world_committed_metadata(call->world), METADATA_RECEIVER, call->item_name)};
    if (entry.value) call_answer(call, view_entry(call, &entry));
    if (!entry.value) receiver_refuse_name(call->world, call->item_name, STATUS_NOT_FOUND, "", &call->job.reply);
    blob_release(entry.value);
    call_finish(call);
}

static const Route get_receiver_route = {
    {"GET", RECEIVER_PATH, "getReceiver", "Events", "Reads a receiver", .reply = &receiver_shape},
    ROLE_VIEWER,
    .handle = get,
};

static void list_now(RouteCall *call) {
    call_list_metadata(call, "receivers", METADATA_RECEIVER, view_entry);
}

static void list(RouteCall *call) {
    call_later(call, call->service->worlds.scheduler, list_now);
}

static const ApiMember receiver_list[] = {{"receivers", API_SHAPE, API_LIST, .shape = &receiver_shape},
                                          {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape receiver_list_shape = {"ReceiverList", "Receivers, by name.", API_MEMBERS(receiver_list)};

static const Route list_receivers_route = {
    {"GET", WORLD_PATH "/receivers", "listReceivers", "Events", "Lists receivers", .query = &page_query_schema,
     .reply = &receiver_list_shape},
    ROLE_VIEWER,
    .handle = list,
};

static JobProgress remove_receiver(Job *job, LiveWorld *world) {
    const char *name = call_of(job)->item_name;
    if (live_world_metadata(world, METADATA_RECEIVER, name)) {
        receiver_delete(world, name);
    } else {
        receiver_refuse_name(world, name, STATUS_NOT_FOUND, "", &job->reply);
    }
    return JOB_DONE;
}

static void answer_delete(RouteCall *call) {
    webhooks_sync(&call->service->webhooks, call->world);
    call_answer(call, json_object());
    call_finish(call);
}

static void delete_receiver(RouteCall *call) {
    static const JobType type = {JOB_CHANGES, .run = remove_receiver};
    call_run_then(call, &type, answer_delete);
}

static const Route delete_receiver_route = {
    {"DELETE", RECEIVER_PATH, "deleteReceiver", "Events", "Deletes a receiver, and ends its streams and its webhook",
     .reply = &api_empty_shape},
    .handle = delete_receiver,
};

const RouteList receivers_routes = {&list_receivers_route, &put_receiver_route, &get_receiver_route,
                                    &delete_receiver_route, NULL};
