#include "service/service.h"

#include "service/base/fields.h"
#include "service/routes/routes.h"

#include <semaphore.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

/* A large world holds its thread for a whole tick. The spare ones keep small worlds and reads going meanwhile. */
enum { SPARE_TURN_THREADS = 3, MOST_HTTP_THREADS = 8 };

static bool open_worlds(Service *service, MusterError *error) {
    const ServiceOptions *options = service->options;
    Worlds *worlds = &service->worlds;
    *worlds = (Worlds){.runtime = options->runtime, .budget = options->budget, .limits = options->world_limits};
    history_init(&service->history, worlds);
    if (strcmp(options->data, DATA_IN_MEMORY) != 0) {
        if (strstr(options->data, "://"))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--data", "must be a folder, or " DATA_IN_MEMORY);
        worlds->store = sqlite_store_open(options->data, error);
        if (!worlds->store) return false;
    }
    worlds->scheduler = scheduler_create(options->thread_count + SPARE_TURN_THREADS, error);
    worlds->history_scheduler = worlds->scheduler ? scheduler_create(options->thread_count + 1, error) : NULL;
    service->has_worlds = worlds->history_scheduler;
    return service->has_worlds && worlds_open(worlds, error);
}

bool service_open(Service *service, const ServiceOptions *options, MusterError *error) {
    *service = (Service){.options = options,
                         .listener.socket = -1,
                         .barriers.lock = PTHREAD_MUTEX_INITIALIZER,
                         .access = {.host = options->host, .origins = options->origins, .worlds = &service->worlds}};
    if (sodium_init() < 0)
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "there is no source of randomness");
    json_object_seed(0); /* Before there are threads to race for it. */
    if (!listener_open(&service->listener, options->host, options->port, error) || !open_worlds(service, error))
        return false;
    if (!operations_open(&service->operations, &service->worlds, options->thread_count, error)) return false;
    OutboundRule rule = {service->listener.is_loopback, options->outbound_hosts};
    return webhooks_start(&service->webhooks, &service->history, rule, error) &&
           followers_start(&service->followers, &service->worlds, rule,
                           (size_t)options->request_limits.max_import_mib << 20, error);
}

typedef struct {
    Job job;
    const ApiScenario *scenario;
    MusterError *error;
    sem_t finished;
} Creation;

static JobProgress create(Job *job, LiveWorld *world) {
    Creation *creation = CONTAINER_OF(job, Creation, job);
    if (!live_world_found(world, creation->scenario, creation->error)) job->reply.status = STATUS_INVALID_ARGUMENT;
    return JOB_DONE;
}

static void finish_creation(Job *job) {
    sem_post(&CONTAINER_OF(job, Creation, job)->finished);
}

bool service_add_world(Service *service, const ApiScenario *scenario, bool *existed, MusterError *error) {
    static const JobType type = {.kind = JOB_FOUNDS, .run = create};
    Creation creation = {{.type = &type, .finish = finish_creation}, .scenario = scenario, .error = error};
    Reply *reply = &creation.job.reply;
    if (webhooks_check_scenario(&service->webhooks, scenario, reply)) {
        sem_init(&creation.finished, 0, 0);
        worlds_found(&service->worlds, scenario->simulation.id, scenario->simulation.durable, &creation.job);
        while (sem_wait(&creation.finished) != 0) continue;
        sem_destroy(&creation.finished);
    }
    *existed = reply->status == STATUS_ALREADY_EXISTS;
    bool ok = *existed || reply->status == STATUS_OK;
    if (!ok && reply->body.size > 0) reply_to_error(&reply->body, error);
    reply_free(reply);
    return ok;
}

bool service_start(Service *service, MusterError *error) {
    const ServiceOptions *options = service->options;
    if (options->token) {
        access_set_token(&service->access, options->token);
    } else if (!service->listener.is_loopback) {
        if (!access_use_stored_token(&service->access, service->worlds.store, service->generated_token, error))
            return false;
    }
    if (options->metrics_token) access_set_metrics_token(&service->access, options->metrics_token);
    if (!webhooks_sync_all(&service->webhooks)) return muster_fail_memory(error);
    HttpOptions http = {
        .handler = routes_handler(service),
        .budget = options->budget,
        .thread_count = options->thread_count < MOST_HTTP_THREADS ? options->thread_count : MOST_HTTP_THREADS,
        .limits = &options->request_limits,
    };
    service->http = http_start(&service->listener, &http, error);
    return service->http;
}

bool service_is_ready(Service *service, MusterError *why_not) {
    return !atomic_load(&service->worlds.is_stopping) ||
           muster_fail(why_not, MUSTER_FAILED_PRECONDITION, "", "the server is stopping");
}

void service_close(Service *service) {
    Worlds *worlds = &service->worlds;
    if (service->http) http_drain(service->http);
    if (service->has_worlds) worlds_stop(worlds);
    followers_stop(&service->followers);
    webhooks_stop(&service->webhooks);
    if (service->http) http_stop(service->http);
    operations_close(service->operations);
    if (service->has_worlds) {
        history_clear(&service->history);
        worlds_close(worlds);
        scheduler_destroy(worlds->history_scheduler);
    }
    if (worlds->scheduler) scheduler_destroy(worlds->scheduler);
    followers_free(&service->followers);
    webhooks_free(&service->webhooks);
    barriers_free(&service->barriers);
    if (worlds->store) worlds->store->methods->close(worlds->store);
    if (service->listener.socket >= 0) close(service->listener.socket);
}
