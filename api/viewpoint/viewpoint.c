/* This file opens viewpoints, and shows a world's state through them. Each view is made as for a caller that sees
 * everything, and what a seat may not know is then removed or replaced. */
#include "api/viewpoint/viewpoint.h"

#include <stdlib.h>

#include "api/json/json.h"
#include "api/views/report.h"
#include "api/views/views.h"

static uint32_t teams_of(const MusterScenario *scenario, const char *name) {
    int32_t index = muster_find_seat(scenario, name);
    if (index == MUSTER_NOBODY) return 0;
    const MusterSeat *seat = &scenario->seats.items[index];
    uint32_t teams = 0;
    for (int32_t i = 0; i < seat->teams.count; i++) teams |= UINT32_C(1) << seat->teams.items[i];
    return teams;
}

ApiViewpoint api_viewpoint_without_fog(const MusterWorld *world, const char *seat) {
    bool is_seat = seat && seat[0];
    uint32_t teams = is_seat ? teams_of(muster_world_scenario(world), seat) : 0;
    return (ApiViewpoint){world, is_seat, seat, teams, .side = muster_world_side_of(world, teams)};
}

bool api_viewpoint_add_sight(ApiViewpoint *viewpoint) {
    bool sees_all = !viewpoint->is_seat || (!muster_world_scenario(viewpoint->world)->fog && viewpoint->teams != 0);
    if (sees_all) return true;
    viewpoint->sight = muster_sight_create(viewpoint->world, viewpoint->teams);
    return viewpoint->sight;
}

bool api_viewpoint_open(ApiViewpoint *viewpoint, const MusterWorld *world, const char *seat) {
    *viewpoint = api_viewpoint_without_fog(world, seat);
    if (api_viewpoint_add_sight(viewpoint) && (!viewpoint->sight || api_viewpoint_gather_hosts(viewpoint))) return true;
    api_viewpoint_close(viewpoint);
    return false;
}

void api_viewpoint_close(ApiViewpoint *viewpoint) {
    muster_sight_destroy(viewpoint->sight);
    free(viewpoint->hosts);
    *viewpoint = (ApiViewpoint){0};
}

/* Returns an object with only the listed keys of `whole`, which it releases. Listing what is kept, and not what is
 * dropped, means that a new key stays hidden until someone has thought about it. */
static json_t *keep_only(json_t *whole, const char *const *keys) {
    json_t *part = whole ? json_object() : NULL;
    for (; part && *keys; keys++) {
        json_t *member = json_object_get(whole, *keys);
        if (member) part = api_json_set(part, *keys, json_incref(member));
    }
    json_decref(whole);
    return part;
}

json_t *api_viewpoint_trim_world(const ApiViewpoint *viewpoint, json_t *world) {
    static const char *const keys[] = {"id",      "description",     "epoch", "tick",    "running",    "speed",
                                       "rules",   "tickRate",        "size",  "outcome", "agentCount", "fxHostCount",
                                       "durable", "terrainRevision", "match", NULL};
    if (!viewpoint->is_seat) return world;
    MusterSummary summary = muster_world_summary(viewpoint->world);
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++)
        summary.teams[team].has_played &= api_viewpoint_sides_with(viewpoint, team);
    world = api_add_game_to_teams(api_json_set(keep_only(world, keys), "teams", api_view_teams(&summary)),
                                  viewpoint->world);
    world = api_json_set(world, "seat",
                         json_pack("{ss so}", "name", viewpoint->seat, "teams", api_view_team_list(viewpoint->teams)));
    if (!viewpoint->sight) return world;
    int32_t living = muster_world_body_count(viewpoint->world, (MusterBodyFilter){.sight = viewpoint->sight});
    world = api_json_set(world, "agentCount", json_integer(living));
    return api_json_set(world, "fxHostCount", json_integer(viewpoint->host_count));
}

json_t *api_viewpoint_view_pools(const ApiViewpoint *viewpoint) {
    if (!viewpoint->sight) {
        MusterSummary summary = muster_world_summary(viewpoint->world);
        return api_view_pools(&summary);
    }
    MusterSummary seen = {.agents.active = muster_sight_agent_count(viewpoint->sight)};
    for (int32_t i = 0; i < viewpoint->host_count; i++) {
        bool is_local = viewpoint->hosts[i].host.id & MUSTER_LOCAL_HOST_BIT;
        (is_local ? &seen.local_fx_hosts : &seen.networked_fx_hosts)->active++;
    }
    return api_view_pools(&seen);
}

json_t *api_viewpoint_trim_scenario(json_t *scenario) {
    return keep_only(scenario, (const char *const[]){"size", "map", "obstacles", "pits", "zones", "alliances",
                                                     "statuses", "archetypes", "counters", "powers", "maxTicks",
                                                     "tieBreak", "tieBreakCounter", "fog", "fogLineOfSight", NULL});
}

json_t *api_viewpoint_view_report(const ApiViewpoint *viewpoint) {
    ApiReportScope scope = {viewpoint->is_seat ? viewpoint->side : UINT32_MAX, .hides_others = viewpoint->sight};
    return api_view_report(viewpoint->world, scope);
}

int32_t *api_viewpoint_query(const ApiViewpoint *viewpoint, const MusterQuery *query, int32_t *count,
                             MusterError *error) {
    MusterAsker asker = {viewpoint->sight, viewpoint->teams ? __builtin_ctz(viewpoint->teams) : MUSTER_NOBODY};
    return muster_world_query(viewpoint->world, query, asker, count, error);
}

json_t *api_viewpoint_view_agent(const ApiViewpoint *viewpoint, MusterAgent agent, json_t *receiver) {
    bool is_own = api_viewpoint_owns(viewpoint, agent.team);
    agent.target_id = api_viewpoint_visible_id(viewpoint, agent.target_id);
    if (muster_order_has_target(&agent.order))
        agent.order.target_id = api_viewpoint_visible_id(viewpoint, agent.order.target_id);
    if (!is_own) agent.order.type = MUSTER_UNSET;
    if (!is_own) agent.queued_orders = 0;
    json_t *view = api_view_agent(&agent, muster_world_scenario(viewpoint->world));
    if (viewpoint->is_seat) json_object_del(view, "slot");
    if (is_own) return api_json_set(view, "receiver", receiver);
    json_object_del(view, "statistics");
    json_decref(receiver);
    return view;
}

/* Even a seat's own projectiles are visible only where it has sight, because a homing one would lead it to a hidden
 * target. */
MusterProjectile *api_viewpoint_projectiles(const ApiViewpoint *viewpoint, int32_t *count) {
    int32_t total = muster_world_summary(viewpoint->world).projectile_count;
    MusterProjectile *projectiles = malloc(((size_t)total + 1) * sizeof *projectiles);
    *count = total = projectiles ? muster_world_projectiles(viewpoint->world, 0, projectiles, total) : 0;
    if (!viewpoint->sight) return projectiles;
    *count = 0;
    for (int32_t i = 0; i < total; i++) {
        MusterProjectile shot = projectiles[i];
        if (!muster_sight_covers(viewpoint->sight, shot.position[0], shot.position[1])) continue;
        shot.id = *count + 1;
        shot.instigator_id = api_viewpoint_visible_id(viewpoint, shot.instigator_id);
        projectiles[(*count)++] = shot;
    }
    return projectiles;
}
