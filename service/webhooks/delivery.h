/* A delivery runs one webhook, in a loop: it gathers a batch, stores where the batch ends, sends it until it is
 * accepted, and stores the new bookmark together with the reply's orders. Only one of these steps is under way at a
 * time. */
#pragma once

#include "service/webhooks/batch.h"
#include "service/webhooks/reply_orders.h"
#include "service/webhooks/webhooks.h"

#define DISABLED_REASON "the endpoint answered HTTP 410 Gone; PUT the receiver again to go on"

typedef struct {
    int32_t epoch, delivered_tick, failures;
    char last_error[512];
    ReplyResult last_result;
    bool is_disabled;
} DeliveryStatus;

typedef struct Delivery Delivery;
typedef void DeliveryStep(Delivery *delivery);

struct Delivery {
    Ring link; /* The delivery's link in `webhooks->deliveries`, under that list's lock. */
    Webhooks *webhooks;
    atomic_bool is_cancelled;

    pthread_mutex_t lock; /* Guards `status` and the two flags after it. */
    DeliveryStatus status;
    bool is_asleep, is_woken;

    Task task, history_task;
    DeliveryStep *next_step; /* The step that `task` runs next. */
    Job job;
    OutboundCall call;
    int64_t not_before_nanoseconds; /* The endpoint's Retry-After lasts until this time. */
    WebhookBatch batch;
    ApiBuffer body;           /* The request body, which stays the same for each retry. */
    Bookmark stored, storing; /* The last bookmark that was committed, and the one that `job` writes. */
    MusterCommand orders;
    ReplyResult result;
    MusterError rejection; /* Why the reply's orders were rejected. Its message is empty when they were not. */
};

/* Starts a delivery. The caller holds the lock of `webhooks`. A delivery frees itself once it is cancelled or disabled,
 * or its world is gone. */
bool delivery_start(Webhooks *webhooks, LiveWorld *world, const char *receiver);
void delivery_cancel(Delivery *delivery);
DeliveryStatus delivery_status(Delivery *delivery);
