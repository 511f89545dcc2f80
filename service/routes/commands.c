/* Implements the routes whose body is a command: spawning, ordering and despawning agents, applying effects, spawning
 * and despawning FX hosts, and editing the terrain. */
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/routes/call.h"
#include "service/routes/viewpoint.h"
#include "service/runner/local_fx.h"
#include "service/runner/receivers.h"

static bool check_receivers(LiveWorld *world, MusterSpawnList spawns, Reply *reply) {
    for (int32_t i = 0; i < spawns.count; i++) {
        const char *name = spawns.items[i].receiver;
        if (!name || !name[0] || live_world_metadata(world, METADATA_RECEIVER, name)) continue;
        char field[48];
        snprintf(field, sizeof field, "spawns[%d].receiver", i);
        return receiver_refuse_name(world, name, STATUS_INVALID_ARGUMENT, field, reply);
    }
    return true;
}

static JobProgress answer(RouteCall *call, const LiveWorld *world, MusterResults results) {
    api_write_results(call_body_after_change(call), call->route->command_type, live_world_now(world).tick, results,
                      call->warnings);
    return JOB_DONE;
}

static JobProgress apply(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    MusterCommand *command = call->body;
    if (!is_local_fx_command(command) && !call_check_writable(call, world)) return JOB_DONE;
    /* The spawns stay valid after the command has moved to the journal. */
    MusterSpawnList spawns = command->type == MUSTER_COMMAND_SPAWN ? command->spawns : (MusterSpawnList){0};
    if (!check_receivers(world, spawns, &job->reply)) return JOB_DONE;
    MusterResults results;
    MusterError error;
    if (!live_world_apply(world, command, &results, &error)) return call_refuse(call, &error);
    for (int32_t i = 0; i < spawns.count; i++) {
        bindings_add_group(world, spawns.items[i].receiver, (int32_t)results.items[i].first_id, results.items[i].count);
    }
    return answer(call, world, results);
}

static const Route spawn_route = {
    {"POST", WORLD_PATH "/agents:spawn", "spawnAgents", "Agents", "Adds agents, now or in waves",
     .reply = &api_spawn_reply_shape, .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_SPAWN,
    .job = {JOB_CHANGES, .run = apply},
};

static bool may_order(RouteCall *call, LiveWorld *world) {
    const char *seat = call->caller.seat;
    Reply *reply = &call->job.reply;
    MusterError error;
    if (!call_check_writable(call, world) || !viewpoint_check_seat(world, seat, reply)) return false;
    if (!api_seat_may_order(live_world_state(world), seat, call->body, &error)) return viewpoint_forbid(reply, &error);
    return !seat[0] || live_world_record(world)->running ||
           reply_fail(reply, STATUS_FAILED_PRECONDITION, "",
                      "world %s is paused, so a seat gives its orders in a :step", live_world_id(world));
}

static JobProgress order(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    if (!may_order(call, world)) return JOB_DONE;
    ApiScreening screening = {0};
    MusterResults results;
    MusterError error;
    if (live_world_give_orders(world, call->caller.seat, call->body, &screening, &results, &error)) {
        answer(call, world, results);
    } else {
        call_refuse(call, &error);
    }
    api_screening_free(&screening);
    return JOB_DONE;
}

static const Route order_route = {
    {"POST", WORLD_PATH "/agents:command", "commandAgents", "Agents", "Gives orders",
     "A seat may order its own teams, while the world is running.", .reply = &api_order_reply_shape,
     .takes_request_id = true},
    ROLE_SEAT,
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_ORDER,
    .job = {JOB_CHANGES, .may_run_inline = true, .run = order},
};

static const Route despawn_route = {
    {"POST", WORLD_PATH "/agents:despawn", "despawnAgents", "Agents",
     "Recycles agents at the next tick, without a death", .reply = &api_despawn_reply_shape, .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_DESPAWN,
    .job = {JOB_CHANGES, .may_run_inline = true, .run = apply},
};

static const Route apply_route = {
    {"POST", WORLD_PATH "/agents:apply", "applyEffects", "Agents", "Puts effects on the agents that a selector picks",
     "They are picked now, and the effects land in the next tick, with its hits.", .reply = &api_apply_reply_shape,
     .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_APPLY,
    .job = {JOB_CHANGES, .may_run_inline = true, .run = apply},
};

static const Route spawn_fx_route = {
    {"POST", WORLD_PATH "/fxHosts:spawn", "spawnFxHosts", "FX", "Requests FX hosts", .reply = &api_fx_spawn_reply_shape,
     .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_SPAWN_FX,
    .job = {JOB_CHANGES, .run = apply},
};

static const Route despawn_fx_route = {
    {"POST", WORLD_PATH "/fxHosts:despawn", "despawnFxHosts", "FX", "Ends FX hosts",
     .reply = &api_fx_despawn_reply_shape, .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_DESPAWN_FX,
    .job = {JOB_CHANGES, .may_run_inline = true, .run = apply},
};

static const Route edit_terrain_route = {
    {"POST", WORLD_PATH "/terrain:edit", "editTerrain", "Worlds",
     "Adds and removes shapes, and overwrites cells of the map",
     "In the next tick, walkers find new ways, and those caught inside are moved out.",
     .reply = &api_terrain_reply_shape, .takes_request_id = true},
    .has_command_body = true,
    .command_type = MUSTER_COMMAND_EDIT_TERRAIN,
    .takes_scenario = true,
    .job = {JOB_CHANGES, .run = apply},
};

const RouteList commands_routes = {&spawn_route,    &order_route,      &despawn_route,      &apply_route,
                                   &spawn_fx_route, &despawn_fx_route, &edit_terrain_route, NULL};
