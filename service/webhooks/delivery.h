/* One webhook at work. It goes round: gather a batch, store where that ends, send it until it is taken, and store the
 * new bookmark together with the reply's orders. One of these is under way at a time. */
#pragma once

#include "service/webhooks/batch.h"
#include "service/webhooks/reply_orders.h"
#include "service/webhooks/webhooks.h"

typedef struct {
    int32_t epoch, delivered_tick, failures;
    char last_error[512];
    ReplyResult last_result;
} DeliveryStatus;

typedef struct Delivery Delivery;
typedef void DeliveryStep(Delivery *delivery);

struct Delivery {
    Ring link; /* Under the lock of `webhooks`. */
    Webhooks *webhooks;
    atomic_bool is_cancelled;

    pthread_mutex_t lock; /* Of this group. */
    DeliveryStatus status;
    bool is_asleep, is_woken;

    Task task, history_task;
    DeliveryStep *next_step;
    Job job;
    OutboundCall call;
    Batch batch;
    ApiBuffer body;
    Bookmark stored, storing;
    MusterCommand orders;
    ReplyResult result;
    MusterError rejection; /* Of the orders. Its message is empty when there was none. */
};

/* With the lock of `webhooks`. It ends by itself, once it is cancelled or its world is gone. */
bool delivery_start(Webhooks *webhooks, LiveWorld *world, const char *receiver);
void delivery_cancel(Delivery *delivery);
DeliveryStatus delivery_status(Delivery *delivery);
