/* Implements `agents:bind`, which binds agents to a receiver. Binding is not a command, because the simulation knows
 * nothing of receivers. */
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "service/routes/call.h"
#include "service/runner/receivers.h"

#include <stdlib.h>

typedef struct {
    MusterSelection selection;
    char *receiver;
} BindRequest;

static const MusterField agent_item = {.name = "", .kind = MUSTER_FIELD_INT, .min = INT32_MIN, .max = INT32_MAX};
static const MusterField fields[] = {
    {FIELD_LIST(BindRequest, selection.agents, "agents", agent_item, MUSTER_DEFAULT_LIMIT),
     .flags = MUSTER_FIELD_OPTIONAL, .help = "Agents by uniqueId."},
    {FIELD_OPTIONAL_INT(BindRequest, selection.team, "team", 0, MUSTER_TEAM_COUNT - 1),
     .help = "All the living of a team."},
    {FIELD_LIST(BindRequest, selection.select, "select", muster_selector_item, 1),
     .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_BOXED, .help = "All whom a selector picks."},
    {FIELD_TEXT(BindRequest, receiver, "receiver", MUSTER_RECEIVER_NAME_SIZE - 1),
     .help = "Its name. With none, the agents are unbound."},
};

static bool check_request(const void *value, MusterError *error) {
    return muster_selection_schema.check(value, error);
}

static const MusterSchema schema = {SCHEMA_OF("BindRequest", BindRequest, fields), .check = check_request};

typedef struct {
    IdRanges ids;
    ARRAY(MusterRejection) rejected;
} AgentsToBind;

static bool choose_team(const MusterWorld *state, int32_t team, AgentsToBind *choice) {
    MusterAgent agents[256];
    for (int32_t after = 0, count; (count = muster_world_agents(state, after, agents, MUSTER_COUNT_OF(agents)));) {
        for (int32_t i = 0; i < count; i++) {
            after = agents[i].unique_id;
            if (agents[i].team == team && agents[i].alive && !id_ranges_append(&choice->ids, (IdRange){after, after}))
                return false;
        }
    }
    return true;
}

static int compare_ids(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

/* A corpse may be bound too, since it has events to come. */
static bool choose_agents(const MusterWorld *state, int32_t *ids, int32_t count, AgentsToBind *choice) {
    if (count > 0) qsort(ids, (size_t)count, sizeof *ids, compare_ids);
    bool ok = true;
    for (int32_t i = 0; ok && i < count; i++) {
        MusterAgent agent;
        ok = muster_world_agent(state, ids[i], &agent)
                 ? id_ranges_append(&choice->ids, (IdRange){ids[i], ids[i]})
                 : ARRAY_PUSH(&choice->rejected, (MusterRejection){ids[i], MUSTER_REJECT_NOT_FOUND});
    }
    return ok;
}

static bool choose(const MusterWorld *state, const MusterSelection *who, AgentsToBind *choice, MusterError *error) {
    if (who->agents.given)
        return choose_agents(state, who->agents.items, who->agents.count, choice) || muster_fail_memory(error);
    if (!who->select.items) return choose_team(state, who->team, choice) || muster_fail_memory(error);
    MusterQuery query = {{who->select.items, 1, true}, MUSTER_NOBODY};
    int32_t count, *ids = muster_world_query(state, &query, (MusterAsker){.team = MUSTER_NOBODY}, &count, error);
    bool ok = ids && (choose_agents(state, ids, count, choice) || muster_fail_memory(error));
    free(ids);
    return ok;
}

static json_t *view(const AgentsToBind *choice, int32_t tick) {
    MusterResult result = {.rejected = choice->rejected.items, .rejected_count = choice->rejected.count};
    for (int32_t i = 0; i < choice->ids.count; i++)
        result.count += choice->ids.items[i].last - choice->ids.items[i].first + 1;
    return api_json_merge(json_pack("{si}", "tick", tick), api_view_merged_order_results((MusterResults){&result, 1}));
}

static JobProgress bind_agents(Job *job, LiveWorld *world) {
    const BindRequest *request = call_of(job)->body;
    const char *receiver = request->receiver ? request->receiver : "";
    if (receiver[0] && !live_world_metadata(world, METADATA_RECEIVER, receiver)) {
        receiver_refuse_name(world, receiver, STATUS_INVALID_ARGUMENT, "receiver", &job->reply);
        return JOB_DONE;
    }
    AgentsToBind choice = {0};
    MusterError error;
    if (choose(live_world_state(world), &request->selection, &choice, &error)) {
        call_answer(call_of(job), view(&choice, live_world_now(world).tick));
    } else {
        call_refuse(call_of(job), &error);
    }
    if (job->reply.status == STATUS_OK) bindings_add(world, receiver, choice.ids.items, choice.ids.count);
    free(choice.ids.items);
    free(choice.rejected.items);
    return JOB_DONE;
}

static const ApiMember reply_members[] = {{"tick", API_INTEGER, .help = "It holds for the events of later ticks."}};
static const ApiShape reply_shape = {"BindReply", "The agents that were bound.", API_MEMBERS(reply_members),
                                     .base = &api_order_result_shape};

static const Route bind_route = {
    {"POST", WORLD_PATH "/agents:bind", "bindAgents", "Agents", "Binds agents to a receiver", .body = &schema,
     .reply = &reply_shape, .takes_request_id = true},
    .job = {JOB_CHANGES, .run = bind_agents},
};

const RouteList bind_routes = {&bind_route, NULL};
