/* Runs a delivery as a chain of steps. Each step ends by posting a task, a job or an outbound call, which names the
 * step to follow, so a delivery holds no thread while it waits. */
#include "service/webhooks/delivery.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"
#include "service/webhooks/signature.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define FIRST_BACKOFF_NANOSECONDS (250 * MILLISECOND)
#define LONGEST_BACKOFF_NANOSECONDS (10 * SECOND)
enum {
    TIMEOUT_SECONDS = 10,
    MAX_RETRY_AFTER_SECONDS = 3600,
    HTTP_GONE = 410,
    MAX_REPLY_BYTES = 1 << 20,
    /* A receiver that gets no events still stores its bookmark this often, or a restart would simulate all those ticks
     * again. */
    MAX_UNSTORED_TICKS = 1000,
};

static DeliveryStep gather, send_batch;

static void destroy(Delivery *delivery) {
    pthread_mutex_lock(&delivery->webhooks->lock);
    ring_remove(&delivery->link);
    pthread_mutex_unlock(&delivery->webhooks->lock);
    /* The thread that posted this task may not have released the lock yet. */
    pthread_mutex_lock(&delivery->lock);
    pthread_mutex_unlock(&delivery->lock);
    muster_command_free(&delivery->orders);
    api_buffer_free(&delivery->body);
    api_buffer_free(&delivery->call.body);
    webhook_batch_close(&delivery->batch);
    pthread_mutex_destroy(&delivery->lock);
    free(delivery);
}

static void run_next_step(Task *task) {
    Delivery *delivery = CONTAINER_OF(task, Delivery, task);
    bool is_over =
        atomic_load(&delivery->is_cancelled) || event_buffer_has_ended(live_world_event_buffer(delivery->batch.world));
    (is_over ? destroy : delivery->next_step)(delivery);
}

/* The task is posted under the lock, so that a cancellation either finds it waiting or is seen here. */
static void go_on_after(Delivery *delivery, DeliveryStep *step, int64_t nanoseconds) {
    pthread_mutex_lock(&delivery->lock);
    delivery->next_step = step;
    int64_t due = clock_now_nanoseconds() + (atomic_load(&delivery->is_cancelled) ? 0 : nanoseconds);
    scheduler_post_at(delivery->webhooks->worlds->scheduler, &delivery->task, due);
    pthread_mutex_unlock(&delivery->lock);
}

static void wake(EventReader *reader) {
    Delivery *delivery = CONTAINER_OF(reader, Delivery, batch.reader);
    pthread_mutex_lock(&delivery->lock);
    if (delivery->is_asleep) scheduler_post(delivery->webhooks->worlds->scheduler, &delivery->task);
    delivery->is_woken = !delivery->is_asleep;
    delivery->is_asleep = false;
    pthread_mutex_unlock(&delivery->lock);
}

static void sleep_unless_woken(Delivery *delivery) {
    pthread_mutex_lock(&delivery->lock);
    delivery->next_step = gather;
    if (delivery->is_woken) scheduler_post(delivery->webhooks->worlds->scheduler, &delivery->task);
    delivery->is_asleep = !delivery->is_woken;
    delivery->is_woken = false;
    pthread_mutex_unlock(&delivery->lock);
}

void delivery_cancel(Delivery *delivery) {
    atomic_store(&delivery->is_cancelled, true);
    wake(&delivery->batch.reader);
    scheduler_run_now(delivery->webhooks->worlds->scheduler, &delivery->task);
}

DeliveryStatus delivery_status(Delivery *delivery) {
    pthread_mutex_lock(&delivery->lock);
    DeliveryStatus status = delivery->status;
    pthread_mutex_unlock(&delivery->lock);
    return status;
}

static void show(Delivery *delivery, DeliveryStatus status) {
    status.epoch = delivery->batch.bookmark.position.epoch;
    status.delivered_tick = delivery->batch.bookmark.position.tick - 1;
    replace_invalid_utf8(status.last_error);
    pthread_mutex_lock(&delivery->lock);
    delivery->status = status;
    pthread_mutex_unlock(&delivery->lock);
}

/* The wait doubles with each failure, and has jitter so that the webhooks of one endpoint do not all retry at once. */
static void retry(Delivery *delivery, DeliveryStep *step, const char *reason) {
    DeliveryStatus status = delivery->status;
    const WebhookBatch *batch = &delivery->batch;
    if (status.failures == 0 && !atomic_load(&delivery->webhooks->worlds->is_stopping)) {
        log_line(LOG_WARNING, "world %s: the webhook of %s failed, and is tried again: %s", live_world_id(batch->world),
                 batch->matcher.settings.name, reason);
    }
    meter_add(METER_WEBHOOK_FAILURES, 1);
    int64_t backoff =
        min_int64(FIRST_BACKOFF_NANOSECONDS << min_int64(status.failures++, 16), LONGEST_BACKOFF_NANOSECONDS);
    snprintf(status.last_error, sizeof status.last_error, "%s", reason);
    show(delivery, status);
    go_on_after(delivery, step, backoff - backoff / 400 * randombytes_uniform(100));
}

static void start_over(Delivery *delivery, const char *reason) {
    api_buffer_free(&delivery->body);
    webhook_batch_restart(&delivery->batch, delivery->batch.bookmark);
    retry(delivery, gather, reason);
}

static JobProgress write_bookmark(Job *job, LiveWorld *world) {
    Delivery *delivery = CONTAINER_OF(job, Delivery, job);
    const ReceiverMatcher *matcher = &delivery->batch.matcher;
    if (live_world_metadata(world, METADATA_RECEIVER, matcher->settings.name) != matcher->value) {
        reply_fail(&job->reply, STATUS_ABORTED, "", "the receiver is being changed");
        return JOB_DONE;
    }
    reply_orders_apply(&delivery->orders, &delivery->batch, &delivery->result, &delivery->rejection);
    bookmark_put(world, matcher->settings.name, delivery->storing);
    return JOB_DONE;
}

static void finish_storing(Job *job) {
    Delivery *delivery = CONTAINER_OF(job, Delivery, job);
    muster_command_free(&delivery->orders);
    muster_command_init(&delivery->orders, MUSTER_COMMAND_ORDER);
    bool is_stored = job->reply.status == STATUS_OK;
    MusterError error;
    if (!is_stored) reply_to_error(&job->reply.body, &error);
    reply_free(&job->reply);
    if (is_stored) delivery->stored = delivery->storing;
    /* The delivery ends on the world's turn, so that a later PUT of the receiver finds none and starts another. */
    if (is_stored && delivery->stored.is_disabled) atomic_store(&delivery->is_cancelled, true);
    if (is_stored) go_on_after(delivery, delivery->next_step, 0);
    if (!is_stored) start_over(delivery, error.message);
}

static void store(Delivery *delivery, Bookmark bookmark, DeliveryStep *then) {
    static const JobType type = {JOB_CHANGES, .run = write_bookmark};
    delivery->storing = bookmark;
    delivery->next_step = then;
    delivery->job = (Job){.type = &type, .finish = finish_storing};
    live_world_post(delivery->batch.world, &delivery->job);
}

static void conclude(Delivery *delivery) {
    DeliveryStatus status = delivery->status;
    const MusterError *rejection = &delivery->rejection;
    meter_add(METER_WEBHOOK_DELIVERIES, 1);
    status.failures = 0;
    if (delivery->result.is_known) status.last_result = delivery->result;
    if (rejection->message[0]) {
        snprintf(status.last_error, sizeof status.last_error, "the reply's orders were rejected: %.128s%s%.320s",
                 rejection->field, rejection->field[0] ? ": " : "", rejection->message);
    }
    api_buffer_free(&delivery->body);
    webhook_batch_restart(&delivery->batch, delivery->stored);
    show(delivery, status);
    gather(delivery);
}

/* The batch stays pending, so it is the first to be sent if the webhook is enabled again. */
static void disable(Delivery *delivery) {
    const WebhookBatch *batch = &delivery->batch;
    log_line(LOG_WARNING, "world %s: the webhook of %s is disabled: " DISABLED_REASON, live_world_id(batch->world),
             batch->matcher.settings.name);
    meter_add(METER_WEBHOOK_FAILURES, 1);
    Bookmark bookmark = batch->bookmark;
    bookmark.is_disabled = true;
    store(delivery, bookmark, destroy);
}

static void take_reply(Delivery *delivery) {
    OutboundCall *call = &delivery->call;
    delivery->rejection = (MusterError){0};
    delivery->result.is_known = false;
    if (call->status == 200) reply_orders_read(&call->body, &delivery->orders, &delivery->rejection);
    api_buffer_free(&call->body);
    if (call->status / 100 == 2) {
        store(delivery, (Bookmark){.position = delivery->batch.cursor.position}, conclude);
        return;
    }
    if (call->status == HTTP_GONE) {
        disable(delivery);
        return;
    }
    delivery->not_before_nanoseconds =
        clock_now_nanoseconds() + min_int64(call->retry_after_seconds, MAX_RETRY_AFTER_SECONDS) * SECOND;
    if (call->status != 0)
        snprintf(call->failure, sizeof call->failure, "the endpoint answered HTTP %ld", call->status);
    retry(delivery, send_batch, call->failure);
}

static void on_reply(OutboundCall *call) {
    go_on_after(CONTAINER_OF(call, Delivery, call), take_reply, 0);
}

static void send_batch(Delivery *delivery) {
    /* A long wait is taken in parts, so that the delivery soon notices when its world is gone. */
    int64_t wait = delivery->not_before_nanoseconds - clock_now_nanoseconds();
    if (wait > 0) {
        go_on_after(delivery, send_batch, min_int64(wait, LONGEST_BACKOFF_NANOSECONDS));
        return;
    }
    const WebhookBatch *batch = &delivery->batch;
    const ApiReceiver *receiver = &batch->matcher.settings;
    char origin[128];
    snprintf(origin, sizeof origin, "%" PRId64 " %s %" PRId64, live_world_key(batch->world), receiver->name,
             batch->bookmark.position.index);
    WebhookHeaders headers;
    if (!webhook_headers_make(&headers, origin, &delivery->body, receiver->webhook.secret, time(NULL))) {
        retry(delivery, send_batch, "out of memory");
        return;
    }
    const char *lines[] = {"Content-Type: application/json", headers.id, headers.timestamp,
                           headers.signature[0] ? headers.signature : NULL, NULL};
    delivery->call = (OutboundCall){receiver->webhook.url,
                                    .header_lines = lines,
                                    .upload = &delivery->body,
                                    .timeout_seconds = TIMEOUT_SECONDS,
                                    .max_body_bytes = MAX_REPLY_BYTES,
                                    .done = on_reply};
    outbound_send(delivery->webhooks->outbound, &delivery->call);
}

static void seal(Delivery *delivery) {
    webhook_batch_write(&delivery->batch, &delivery->body);
    if (delivery->body.failed) {
        start_over(delivery, "out of memory");
    } else {
        store(delivery, delivery->batch.bookmark, send_batch);
    }
}

static void rest(Delivery *delivery) {
    EventPosition position = delivery->batch.bookmark.position, stored = delivery->stored.position;
    if (position.epoch != stored.epoch || position.tick - stored.tick > MAX_UNSTORED_TICKS) {
        store(delivery, delivery->batch.bookmark, gather);
    } else {
        sleep_unless_woken(delivery);
    }
}

static void read_history(Task *task) {
    Delivery *delivery = CONTAINER_OF(task, Delivery, history_task);
    HistoryResult result = webhook_batch_fill_from_history(&delivery->batch, delivery->webhooks->history);
    if (result == HISTORY_WRITTEN || result == HISTORY_WAITS) {
        go_on_after(delivery, gather, result == HISTORY_WAITS ? HISTORY_RETRY_NANOSECONDS : 0);
    } else {
        start_over(delivery, "its events could not be made again");
    }
}

static void gather(Delivery *delivery) {
    WebhookBatchState state = webhook_batch_fill(&delivery->batch);
    show(delivery, delivery->status);
    switch (state) {
    case BATCH_GOES_ON: go_on_after(delivery, gather, 0); break;
    case BATCH_WAITS: rest(delivery); break;
    case BATCH_NEEDS_HISTORY:
        scheduler_post(delivery->webhooks->worlds->history_scheduler, &delivery->history_task);
        break;
    case BATCH_IS_READY: seal(delivery); break;
    case BATCH_IS_EARLY: retry(delivery, gather, "the world cannot be loaded"); break;
    case BATCH_HAS_NO_WORLD: destroy(delivery); break;
    }
}

bool delivery_start(Webhooks *webhooks, LiveWorld *world, const char *receiver) {
    Delivery *delivery = malloc(sizeof *delivery);
    if (!delivery) return false;
    *delivery = (Delivery){.webhooks = webhooks,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .task.run = run_next_step,
                           .history_task.run = read_history};
    if (!webhook_batch_open(&delivery->batch, world, receiver, wake)) {
        free(delivery);
        return false;
    }
    muster_command_init(&delivery->orders, MUSTER_COMMAND_ORDER);
    delivery->stored = delivery->batch.bookmark;
    show(delivery, delivery->status);
    ring_append(&webhooks->deliveries, &delivery->link);
    go_on_after(delivery, gather, 0);
    return true;
}
