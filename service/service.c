/* Starts the parts of a server from the store upwards, and stops them in an order that leaves no request or world
 * waiting. */
#include "service/service.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/routes/routes.h"
#include "service/store/postgres.h"
#include "service/telemetry/log.h"

#include <semaphore.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

/* A large world holds its thread for a whole tick. Spare threads keep small worlds and reads going meanwhile, and when
 * those are held too, each slow task gets a thread of its own. Each thread for history holds a copy of a world, so
 * there are few of them. */
enum { SPARE_TURN_THREADS = 3, MAX_EXTRA_HISTORY_THREADS = 16, MAX_HTTP_THREADS = 8 };
#define SLOW_TURN_NANOSECONDS (20 * MILLISECOND)
#define SLOW_HISTORY_NANOSECONDS (250 * MILLISECOND)

static void on_loaded(Worlds *worlds, LiveWorld *world) {
    Service *service = CONTAINER_OF(worlds, Service, worlds);
    const char *id = live_world_id(world);
    if (service->cluster && live_world_state(world))
        log_line(LOG_INFO, "world %s is taken over at tick %d", id, live_world_now(world).tick);
    webhooks_sync(&service->webhooks, world);
    if (live_world_record(world)->leader && !followers_add(&service->followers, world))
        log_line(LOG_ERROR, "world %s cannot follow its leader: out of memory", id);
}

static bool open_store(Service *service, MusterError *error) {
    const ServiceOptions *options = service->options;
    Worlds *worlds = &service->worlds;
    if (strcmp(options->data, DATA_IN_MEMORY) == 0) return true;
    if (is_postgres_url(options->data)) {
        ClusterSetup setup = {options->data, postgres_make_client(), &options->cluster, &service->listener, worlds};
        worlds->store = postgres_store_open(options->data, setup.id, error);
        return worlds->store && cluster_open(&service->cluster, setup, error);
    }
    if (resembles_database(options->data))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--data",
                           "must be a folder, a postgresql:// URL, or " DATA_IN_MEMORY);
    worlds->store = sqlite_store_open(options->data, error);
    return worlds->store;
}

static int64_t read_fair_clock(void *scheduler) {
    return scheduler_fair_nanoseconds(scheduler);
}

static bool start_schedulers(Worlds *worlds, int32_t thread_count, MusterError *error) {
    SchedulerSize turns = {thread_count + SPARE_TURN_THREADS, INT32_MAX, SLOW_TURN_NANOSECONDS};
    SchedulerSize history = {thread_count + 1, thread_count + 1 + MAX_EXTRA_HISTORY_THREADS, SLOW_HISTORY_NANOSECONDS};
    worlds->scheduler = scheduler_create_elastic(turns, error);
    worlds->history_scheduler = worlds->scheduler ? scheduler_create_elastic(history, error) : NULL;
    worlds->runtime.time_limit.now_nanoseconds = read_fair_clock;
    worlds->runtime.time_limit.context = worlds->scheduler;
    return worlds->history_scheduler;
}

static bool open_worlds(Service *service, MusterError *error) {
    const ServiceOptions *options = service->options;
    Worlds *worlds = &service->worlds;
    *worlds = (Worlds){.runtime = options->runtime,
                       .budget = options->budget,
                       .limits = options->world_limits,
                       .load_count = options->thread_count + 1,
                       .on_loaded = on_loaded};
    history_init(&service->history, worlds);
    if (!open_store(service, error)) return false;
    service->has_worlds = start_schedulers(worlds, options->thread_count, error);
    return service->has_worlds && worlds_open(worlds, error);
}

bool service_open(Service *service, const ServiceOptions *options, MusterError *error) {
    *service = (Service){.options = options,
                         .listener.socket = -1,
                         .barriers.lock = PTHREAD_MUTEX_INITIALIZER,
                         .envs.lock = PTHREAD_MUTEX_INITIALIZER,
                         .access = {.host = options->host, .origins = options->origins, .worlds = &service->worlds}};
    request_memory_init(&service->request_memory, options->budget);
    api_set_ledger(&service->request_memory.ledger);
    if (sodium_init() < 0)
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "there is no source of randomness");
    json_object_seed(0); /* jansson is seeded before other threads use it, so that they cannot race to do so. */
    if (!listener_open(&service->listener, options->host, options->port, error) || !open_worlds(service, error))
        return false;
    if (!matchup_queue_open(&service->matchup_queue, &service->worlds, options->thread_count, error)) return false;
    OutboundRule rule = {service->listener.is_loopback, options->outbound_hosts};
    return webhooks_start(&service->webhooks, &service->history, rule, error) &&
           followers_start(&service->followers, &service->worlds, rule,
                           (size_t)options->request_limits.max_import_mib << 20, error) &&
           (worlds_start_loading(&service->worlds) || muster_fail_memory(error)) &&
           (!service->cluster || cluster_join(service->cluster, error));
}

typedef struct {
    Job job;
    const ApiScenario *scenario;
    MusterError *error;
    sem_t finished;
} Creation;

static JobProgress create(Job *job, LiveWorld *world) {
    Creation *creation = CONTAINER_OF(job, Creation, job);
    if (!live_world_begin_new(world, creation->scenario, creation->error)) job->reply.status = STATUS_INVALID_ARGUMENT;
    return JOB_DONE;
}

static void finish_creation(Job *job) {
    sem_post(&CONTAINER_OF(job, Creation, job)->finished);
}

bool service_add_world(Service *service, const ApiScenario *scenario, bool *existed, MusterError *error) {
    static const JobType type = {.kind = JOB_CREATES, .run = create};
    Creation creation = {{.type = &type, .finish = finish_creation}, .scenario = scenario, .error = error};
    Reply *reply = &creation.job.reply;
    const char *id = scenario->simulation.id;
    /* A world that exists is not asked, because it may be slow to load. */
    if (webhooks_check_scenario(&service->webhooks, scenario, reply) &&
        (!worlds_key_of(&service->worlds, id) || reply_id_taken(reply, id))) {
        sem_init(&creation.finished, 0, 0);
        worlds_create(&service->worlds, id, scenario->simulation.durable, &creation.job);
        while (sem_wait(&creation.finished) != 0) continue;
        sem_destroy(&creation.finished);
    }
    *existed = reply->status == STATUS_ALREADY_EXISTS;
    bool ok = *existed || reply->status == STATUS_OK;
    if (!ok && reply->body.size > 0) reply_to_error(&reply->body, error);
    LiveWorld *created = reply->status == STATUS_OK ? worlds_find(&service->worlds, id) : NULL;
    if (created) ok = webhooks_sync(&service->webhooks, created) || muster_fail_memory(error);
    live_world_release(created);
    reply_free(reply);
    return ok;
}

/* Replicas that start at the same time may each generate a token. The first one that is stored holds for all. */
static bool use_stored_token(Service *service, MusterError *error) {
    Access *access = &service->access;
    if (!access_use_stored_token(access, service->worlds.store, service->generated_token, error)) return false;
    if (!service->cluster || !service->generated_token[0]) return true;
    uint8_t own_hash[TOKEN_HASH_BYTES];
    token_hash(service->generated_token, own_hash);
    if (!access_use_stored_token(access, service->worlds.store, (char[GENERATED_TOKEN_SIZE]){""}, error)) return false;
    if (memcmp(own_hash, access->token_hash, sizeof own_hash) != 0) service->generated_token[0] = '\0';
    return true;
}

bool service_start(Service *service, MusterError *error) {
    const ServiceOptions *options = service->options;
    if (options->token) {
        access_set_token(&service->access, options->token);
    } else if (!service->listener.is_loopback && !use_stored_token(service, error)) {
        return false;
    }
    if (options->metrics_token) access_set_metrics_token(&service->access, options->metrics_token);
    HttpOptions http = {
        .handler = routes_handler(service),
        .thread_count = options->thread_count < MAX_HTTP_THREADS ? options->thread_count : MAX_HTTP_THREADS,
        .limits = &options->request_limits,
    };
    service->http = http_start(&service->listener, &http, error);
    return service->http;
}

bool service_is_ready(Service *service, MusterError *why_not) {
    if (atomic_load(&service->worlds.is_stopping))
        return muster_fail(why_not, MUSTER_FAILED_PRECONDITION, "", "the server is stopping");
    if (service->worlds.store && atomic_load(&service->worlds.store->is_full))
        return muster_fail(why_not, MUSTER_FAILED_PRECONDITION, "",
                           "the disk is full or takes no writes; delete a world, or make room on it");
    return !service->cluster || cluster_has_valid_leases(service->cluster) ||
           muster_fail(why_not, MUSTER_FAILED_PRECONDITION, "", "the database cannot be reached");
}

static void stop_alone(Service *service) {
    if (service->http) http_drain(service->http);
    worlds_stop(&service->worlds);
    followers_stop(&service->followers);
    webhooks_stop(&service->webhooks);
}

/* A replica's webhooks end before another replica's can begin. It keeps answering meanwhile, to redirect requests to
 * their worlds' new replicas. */
static void hand_over(Service *service) {
    cluster_stop_worlds(service->cluster);
    followers_stop(&service->followers);
    webhooks_stop(&service->webhooks);
    cluster_leave(service->cluster);
    if (service->http) http_drain(service->http);
}

void service_close(Service *service) {
    Worlds *worlds = &service->worlds;
    if (service->has_worlds) (service->cluster ? hand_over : stop_alone)(service);
    if (service->http) http_stop(service->http);
    matchup_queue_close(service->matchup_queue);
    if (service->has_worlds) {
        history_clear(&service->history);
        worlds_close(worlds);
        scheduler_destroy(worlds->history_scheduler);
    }
    if (worlds->scheduler) scheduler_destroy(worlds->scheduler);
    envs_free(&service->envs);
    cluster_close(service->cluster);
    followers_free(&service->followers);
    webhooks_free(&service->webhooks);
    barriers_free(&service->barriers);
    if (worlds->store) worlds->store->methods->close(worlds->store);
    if (service->listener.socket >= 0) close(service->listener.socket);
    api_set_ledger(NULL);
}
