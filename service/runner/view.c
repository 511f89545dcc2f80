/* Keeps a world's view, which is the copy of its committed status that any thread may read, and makes the API's World
 * from that or from the state. */
#include "api/views/match.h"
#include "api/views/views.h"
#include "service/runner/turn.h"

#include <stdio.h>

void live_world_publish(LiveWorld *world) {
    assert(is_committed(world) && world->now.tick <= world->commits.stored_tick);
    assert(moment_compare(world->shown, world->now) <= 0 || world->worlds->lease_provider);
    world->shown = world->now;
    const MusterScenario *scenario = muster_world_scenario(world->state);
    MusterSummary summary = muster_world_summary(world->state);
    WorldRecord record;
    /* When there is no memory to copy the record's texts, the view goes without them until the next publication. */
    if (!world_record_copy(&record, &world->record)) {
        record = world->record;
        record.description = record.leader = NULL;
    }
    pthread_mutex_lock(&world->lock);
    WorldView *view = &world->view;
    world_record_free(&view->record);
    view->record = record;
    view->scenario = (MusterScenario){.rules = scenario->rules,
                                      .tick_rate = scenario->tick_rate,
                                      .seed = scenario->seed,
                                      .size = {scenario->size[0], scenario->size[1]}};
    view->summary = summary;
    view->actual_speed = world->pace.actual_speed;
    view->is_loading = false;
    view->load_error[0] = '\0';
    pthread_mutex_unlock(&world->lock);

    set_load(world, 1 + summary.agents.active / 1000 + core_thousandths(world));
    event_buffer_publish(world->event_buffer,
                         (EpochRecord){world->now.epoch, world->record.first_tick, world->now.tick});
    atomic_store(&world->is_listed, true);
}

void live_world_publish_absence(LiveWorld *world, const char *load_error) {
    pthread_mutex_lock(&world->lock);
    WorldView *view = &world->view;
    view->is_loading = !load_error;
    snprintf(view->load_error, sizeof view->load_error, "%s", load_error ? load_error : "");
    replace_invalid_utf8(view->load_error);
    pthread_mutex_unlock(&world->lock);
    atomic_store(&world->is_listed, true);
}

bool live_world_is_loading(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    bool is_loading = world->view.is_loading;
    pthread_mutex_unlock(&world->lock);
    return is_loading;
}

/* The caller holds the world's lock. */
static json_t *describe(const LiveWorld *world, const WorldRecord *record, const MusterScenario *scenario,
                        const MusterSummary *summary) {
    ApiWorldStatus status = {world->id, record->description, record->epoch, record->running, record->speed};
    json_t *json = api_json_set(api_view_world(&status, scenario, summary), "durable", json_boolean(world->is_durable));
    bool is_slow = world->view.actual_speed > 0 && record->running && record->speed == world->view.record.speed;
    if (is_slow) json = api_json_set(json, "actualSpeed", json_real(world->view.actual_speed));
    return world->view.follow ? api_json_set(json, "follow", json_deep_copy(world->view.follow)) : json;
}

json_t *live_world_view(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    const WorldView *view = &world->view;
    const char *error = view->record.epoch == 0 && view->is_loading ? "it is still being loaded" : view->load_error;
    json_t *json = error[0] ? json_pack("{ss ss}", "id", world->id, "error", error)
                            : describe(world, &view->record, &view->scenario, &view->summary);
    if (!error[0] && !view->record.running)
        json = add_committed_pause_reason(json, world, (Moment){view->record.epoch, view->summary.tick, 0});
    pthread_mutex_unlock(&world->lock);
    return json;
}

json_t *live_world_describe(LiveWorld *world) {
    MusterSummary summary = muster_world_summary(world->state);
    pthread_mutex_lock(&world->lock);
    json_t *json = describe(world, &world->record, muster_world_scenario(world->state), &summary);
    pthread_mutex_unlock(&world->lock);
    if (summary.has_game) json = api_add_game_to_teams(json, world->state);
    if (summary.has_match) json = api_json_set(json, "match", api_view_match(world->state));
    return world->record.running ? json : add_pause_reason(json, world, world->now);
}

bool live_world_view_is_whole(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    bool is_whole = !world->view.summary.has_game && !world->view.summary.has_match;
    pthread_mutex_unlock(&world->lock);
    return is_whole;
}

WorldCensus live_world_census(LiveWorld *world) {
    pthread_mutex_lock(&world->lock);
    const WorldView *view = &world->view;
    const MusterSummary *summary = &view->summary;
    WorldCensus census = {
        .is_running = view->record.running,
        .agents = summary->living_count,
        .projectiles = summary->projectile_count,
        .fx_hosts = summary->networked_fx_hosts.active + summary->local_fx_hosts.active,
        .memory_bytes = summary->memory_bytes,
        .due_ticks_per_second = view->record.running ? view->scenario.tick_rate * view->record.speed : 0,
    };
    if (view->load_error[0]) census = (WorldCensus){.is_broken = true};
    pthread_mutex_unlock(&world->lock);
    return census;
}

bool live_world_check_health(LiveWorld *world, Reply *reply) {
    pthread_mutex_lock(&world->lock);
    bool is_healthy = !world->view.load_error[0];
    if (!is_healthy) {
        reply_fail(reply, STATUS_UNAVAILABLE, "", "world %s cannot be loaded: %s", world->id, world->view.load_error);
    }
    pthread_mutex_unlock(&world->lock);
    return is_healthy;
}

void live_world_show_follow(LiveWorld *world, json_t *follow) {
    if (!follow) return;
    pthread_mutex_lock(&world->lock);
    json_decref(world->view.follow);
    world->view.follow = follow;
    pthread_mutex_unlock(&world->lock);
}
