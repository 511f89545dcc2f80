/* Implements the routes that list and read a world's agents, projectiles and FX hosts, through the caller's
 * viewpoint. */
#include "api/events/filter.h"
#include "api/support/names.h"
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/routes/list_page.h"
#include "service/routes/state_copy.h"
#include "service/routes/viewpoint.h"
#include "service/runner/bindings.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_ITEMS = 256 };

typedef struct {
    MomentQuery moment;
    PageQuery page;
    int32_t team;
    char *archetype;
    double area[4];
} AgentQuery;

static const MusterField agent_query_fields[] = {
    {FIELD_OPTIONAL_INT(AgentQuery, team, "team", 0, MUSTER_TEAM_COUNT - 1), .help = "Only this team."},
    {FIELD_TEXT(AgentQuery, archetype, "archetype", 128), .help = "Only this archetype."},
    {FIELD(AgentQuery, area, "area", MUSTER_FIELD_VECTOR), .flags = MUSTER_FIELD_OPTIONAL, .length = 4, .min = -1e9,
     .max = 1e9, .unit = "m", .help = "Only inside x0, y0, x1, y1, edges included."},
    {FIELDS_OF(AgentQuery, page, page_query_schema)},
    {FIELDS_OF(AgentQuery, moment, moment_query_schema)},
};

static bool check_agent_query(const void *value, MusterError *error) {
    return api_area_check(((const AgentQuery *)value)->area, error);
}

static const MusterSchema agent_query_schema = {SCHEMA_OF("AgentQuery", AgentQuery, agent_query_fields),
                                                .check = check_agent_query};

static bool find_archetype(const MusterScenario *scenario, const char *name, int32_t *index, Reply *reply) {
    *index = MUSTER_NOBODY;
    if (!name) return true;
    MusterSuggestion suggestion = {.typed = name};
    for (*index = 0; *index < scenario->archetypes.count; ++*index) {
        if (strcmp(scenario->archetypes.items[*index].name, name) == 0) return true;
        muster_suggestion_offer(&suggestion, scenario->archetypes.items[*index].name);
    }
    return reply_fail(reply, STATUS_INVALID_ARGUMENT, "archetype", "this world has no \"%s\"; try \"%s\"",
                      api_excerpt(name).text, suggestion.best ? suggestion.best : "default");
}

static bool is_wanted(const AgentQuery *query, int32_t archetype, const MusterAgent *agent) {
    return (query->team == MUSTER_UNSET || agent->team == query->team) &&
           (archetype == MUSTER_NOBODY || agent->archetype == archetype) &&
           api_area_holds(query->area, agent->position);
}

/* Bindings can be read only on the world's own turn, so an agent of the past shows none. */
static json_t *view_agent(RouteCall *call, const ApiViewpoint *viewpoint, const MusterAgent *agent) {
    bool is_past = ((const StateCopy *)call->work)->state;
    return api_viewpoint_view_agent(viewpoint, *agent,
                                    is_past ? json_null() : bindings_view(call->world, agent->unique_id));
}

static void list_agents(RouteCall *call, const ApiViewpoint *viewpoint) {
    const AgentQuery *query = call->query;
    const MusterScenario *scenario = muster_world_scenario(viewpoint->world);
    int64_t after;
    int32_t archetype;
    if (!list_page_start_number(&query->page, INT32_MAX, &after, &call->job.reply) ||
        !find_archetype(scenario, query->archetype, &archetype, &call->job.reply)) {
        return;
    }
    ListPage page = list_page_begin(&call->job.reply, "agents", &query->page);
    MusterAgent agents[BATCH_ITEMS];
    bool has_more = false;
    int32_t last_listed = 0; /* The page token must not name a hidden agent that was skipped. */
    for (int32_t count = BATCH_ITEMS; count == BATCH_ITEMS && !has_more;) {
        count = muster_world_agents(viewpoint->world, (int32_t)after, agents, BATCH_ITEMS);
        for (int32_t i = 0; i < count; i++) {
            bool is_listed =
                api_viewpoint_sees(viewpoint, agents[i].unique_id) && is_wanted(query, archetype, &agents[i]);
            has_more = is_listed && page.room == 0;
            if (has_more) break;
            after = agents[i].unique_id;
            if (!is_listed) continue;
            list_page_add(&page, view_agent(call, viewpoint, &agents[i]));
            last_listed = agents[i].unique_id;
        }
    }
    list_page_end_at_number(&page, has_more, last_listed);
}

static const ApiMember agent_list[] = {{"agents", API_SHAPE, API_LIST, .shape = &api_agent_shape},
                                       {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape agent_list_shape = {"AgentList", "Agents by id, corpses included.", API_MEMBERS(agent_list)};

static const Route list_agents_route = {
    {"GET", WORLD_PATH "/agents", "listAgents", "Agents", "Lists agents", .query = &agent_query_schema,
     .reply = &agent_list_shape},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .run = viewpoint_read},
    .read = list_agents,
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = state_copy_read_viewpoint,
};

static void get_agent(RouteCall *call, const ApiViewpoint *viewpoint) {
    MusterAgent agent;
    if (call->item_id <= INT32_MAX && api_viewpoint_sees(viewpoint, (int32_t)call->item_id) &&
        muster_world_agent(viewpoint->world, (int32_t)call->item_id, &agent)) {
        call_answer(call, view_agent(call, viewpoint, &agent));
        return;
    }
    reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "world %s has no agent of that uniqueId, or has recycled it",
               call->world_id);
}

static const Route get_agent_route = {
    {"GET", WORLD_PATH "/agents/{uniqueId}", "getAgent", "Agents", "Reads an agent", .query = &moment_query_schema,
     .reply = &api_agent_shape},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .may_run_inline = true, .run = viewpoint_read},
    .read = get_agent,
    .work_size = sizeof(StateCopy),
    .free_work = state_copy_free,
    .handle = state_copy_read_viewpoint,
};

static void list_projectiles(RouteCall *call, const ApiViewpoint *viewpoint) {
    int64_t after;
    if (!list_page_start_number(call->query, INT32_MAX, &after, &call->job.reply)) return;
    ListPage page = list_page_begin(&call->job.reply, "projectiles", call->query);
    int32_t count, next = 0;
    MusterProjectile *projectiles = api_viewpoint_projectiles(viewpoint, &count);
    if (!projectiles) call->job.reply.body.failed = true;
    for (; projectiles && next < count && page.room > 0; next++) {
        if (projectiles[next].id <= after) continue;
        list_page_add(&page, api_view_projectile(&projectiles[next]));
        after = projectiles[next].id;
    }
    list_page_end_at_number(&page, next < count, after);
    free(projectiles);
}

static const ApiMember projectile_list[] = {{"projectiles", API_SHAPE, API_LIST, .shape = &api_projectile_shape},
                                            {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape projectile_list_shape = {"ProjectileList", "Projectiles in flight, by id.",
                                               API_MEMBERS(projectile_list)};

static const Route list_projectiles_route = {
    {"GET", WORLD_PATH "/projectiles", "listProjectiles", "Agents", "Lists projectiles", .query = &page_query_schema,
     .reply = &projectile_list_shape},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .run = viewpoint_read},
    .read = list_projectiles,
};

static void list_fx_hosts(RouteCall *call, const ApiViewpoint *viewpoint) {
    int64_t after;
    if (!list_page_start_number(call->query, INT64_MAX - 1, &after, &call->job.reply)) return;
    ListPage page = list_page_begin(&call->job.reply, "fxHosts", call->query);
    MusterFxHost hosts[BATCH_ITEMS];
    int32_t count = 0, taken = 0;
    do {
        count = api_viewpoint_fx_hosts(viewpoint, after, hosts, BATCH_ITEMS);
        for (taken = 0; taken < count && page.room > 0; after = hosts[taken++].id)
            list_page_add(&page, api_view_fx_host(&hosts[taken]));
    } while (taken == BATCH_ITEMS);
    list_page_end_at_number(&page, taken < count, after);
}

static const ApiMember host_list[] = {{"fxHosts", API_SHAPE, API_LIST, .shape = &api_fx_host_shape},
                                      {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape host_list_shape = {"FxHostList", "Delayed and active hosts, by id.", API_MEMBERS(host_list)};

static const Route list_fx_hosts_route = {
    {"GET", WORLD_PATH "/fxHosts", "listFxHosts", "FX", "Lists FX hosts", .query = &page_query_schema,
     .reply = &host_list_shape},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .run = viewpoint_read},
    .read = list_fx_hosts,
};

static void get_fx_host(RouteCall *call, const ApiViewpoint *viewpoint) {
    MusterFxHost host;
    if (api_viewpoint_fx_host(viewpoint, call->item_id, &host)) {
        call_answer(call, api_view_fx_host(&host));
        return;
    }
    reply_fail(&call->job.reply, STATUS_NOT_FOUND, "", "world %s has no FX host of that id, or it has ended",
               call->world_id);
}

static const Route get_fx_host_route = {
    {"GET", WORLD_PATH "/fxHosts/{hostId}", "getFxHost", "FX", "Reads an FX host", .reply = &api_fx_host_shape},
    ROLE_VIEWER_OR_SEAT,
    .job = {JOB_READS, .may_run_inline = true, .run = viewpoint_read},
    .read = get_fx_host,
};

const RouteList entities_routes = {&list_agents_route,   &get_agent_route,   &list_projectiles_route,
                                   &list_fx_hosts_route, &get_fx_host_route, NULL};
