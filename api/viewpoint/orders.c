/* This file checks and screens a seat's orders. A seat always sees its own agents, so the costly sight is computed only
 * for orders that name other agents. */
#include "api/viewpoint/viewpoint.h"

#include <stdlib.h>
#include <string.h>

enum { PLACEHOLDER_ID = 0 }; /* No agent ever has this id. */

/* Returns the agent's team, or MUSTER_NOBODY if the agent is not visible. */
static int32_t team_of(const ApiViewpoint *viewpoint, int32_t id) {
    MusterAgent agent;
    return api_viewpoint_sees(viewpoint, id) && muster_world_agent(viewpoint->world, id, &agent) ? agent.team
                                                                                                 : MUSTER_NOBODY;
}

static bool is_own(const ApiViewpoint *viewpoint, int32_t id) {
    int32_t team = team_of(viewpoint, id);
    return team != MUSTER_NOBODY && api_viewpoint_owns(viewpoint, team);
}

/* An agent that does not exist counts as foreign too, so that the time of the reply does not tell it from a hidden
 * one. */
static bool selects_foreign_agents(const ApiViewpoint *viewpoint, const MusterCommand *orders) {
    for (int32_t i = 0; i < orders->orders.count; i++) {
        const MusterSelection *selection = &orders->orders.items[i].selection;
        for (int32_t j = 0; j < selection->agents.count; j++)
            if (!is_own(viewpoint, selection->agents.items[j])) return true;
    }
    return false;
}

static bool names_targets(const MusterCommand *orders) {
    for (int32_t i = 0; i < orders->orders.count; i++)
        if (muster_order_has_target(&orders->orders.items[i].order)) return true;
    return false;
}

static bool may_select(const ApiViewpoint *viewpoint, const MusterSelection *selection, MusterError *error) {
    if (selection->team != MUSTER_UNSET && !api_viewpoint_owns(viewpoint, selection->team)) {
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "team",
                           "is not played by this seat; order its own teams");
    }
    for (int32_t i = 0; i < selection->agents.count; i++) {
        int32_t id = selection->agents.items[i], team = team_of(viewpoint, id);
        if (team != MUSTER_NOBODY && !api_viewpoint_owns(viewpoint, team)) {
            return muster_fail(error, MUSTER_FAILED_PRECONDITION, "agents",
                               "names agent %d of team %d, which this seat does not play; order its own agents", id,
                               team);
        }
    }
    return true;
}

bool api_seat_may_order(const MusterWorld *world, const char *seat, const MusterCommand *orders, MusterError *error) {
    ApiViewpoint viewpoint = api_viewpoint_without_fog(world, seat);
    if (!viewpoint.is_seat) return true;
    bool ok =
        !selects_foreign_agents(&viewpoint, orders) || api_viewpoint_add_sight(&viewpoint) || muster_fail_memory(error);
    for (int32_t i = 0; ok && i < orders->orders.count; i++) {
        ok = may_select(&viewpoint, &orders->orders.items[i].selection, error) ||
             muster_fail_within(error, "orders[%d]", i);
    }
    api_viewpoint_close(&viewpoint);
    return ok;
}

bool api_seat_may_use_power(const MusterWorld *world, const char *seat, MusterPowerUse *use, MusterError *error) {
    ApiViewpoint viewpoint = api_viewpoint_without_fog(world, seat);
    const MusterScenario *scenario = muster_world_scenario(world);
    if (use->team == MUSTER_UNSET) use->team = viewpoint.teams ? __builtin_ctz(viewpoint.teams) : 0;
    if (!api_viewpoint_owns(&viewpoint, use->team))
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "team",
                           "is not played by this seat; use its own teams' powers");
    for (int32_t i = 0; viewpoint.is_seat && i < scenario->powers.count; i++) {
        if (strcmp(scenario->powers.items[i].name, use->name) == 0 &&
            !muster_power_is_for(&scenario->powers.items[i], use->team))
            return muster_fail(error, MUSTER_FAILED_PRECONDITION, "name",
                               "is a power of other teams; use this seat's own");
    }
    return true;
}

/* All the memory for the results is allocated beforehand, because once there are results the orders cannot be
 * undone. */
static bool allocate_screening(const MusterWorld *world, const MusterCommand *orders, ApiScreening *screening) {
    MusterSummary summary = muster_world_summary(world);
    size_t most = 1;
    for (int32_t i = 0; i < orders->orders.count; i++) {
        const MusterSelection *selection = &orders->orders.items[i].selection;
        most += (size_t)(selection->select.items   ? summary.living_count
                         : selection->agents.given ? selection->agents.count
                                                   : summary.teams[selection->team].alive);
    }
    screening->hidden_ids = malloc(most * sizeof(int32_t));
    screening->results = malloc(((size_t)orders->orders.count + 1) * sizeof(MusterResult));
    screening->rejections = malloc(most * sizeof(MusterRejection));
    return screening->hidden_ids && screening->results && screening->rejections;
}

static bool narrow_to_own_teams(const ApiViewpoint *viewpoint, MusterIntegers *teams) {
    static const MusterField team = {.kind = MUSTER_FIELD_INT}, list = {.kind = MUSTER_FIELD_LIST, .item = &team};
    uint32_t kept = teams->given ? 0 : viewpoint->teams;
    for (int32_t i = 0; i < teams->count; i++) kept |= viewpoint->teams & 1U << teams->items[i];
    teams->count = 0;
    if (!muster_list_extend(&list, teams, __builtin_popcount(kept))) return false;
    for (int32_t i = 0; kept; kept &= kept - 1) teams->items[i++] = __builtin_ctz(kept);
    return true;
}

static bool narrow_selectors(const ApiViewpoint *viewpoint, MusterCommand *orders) {
    for (int32_t i = 0; i < orders->orders.count; i++) {
        MusterSelector *selector = orders->orders.items[i].selection.select.items;
        if (selector && !narrow_to_own_teams(viewpoint, &selector->teams)) return false;
    }
    return true;
}

static void screen(const ApiViewpoint *viewpoint, MusterCommand *orders, int32_t *hidden_ids) {
    for (int32_t i = 0; i < orders->orders.count; i++) {
        MusterGroupOrder *group = &orders->orders.items[i];
        if (muster_order_has_target(&group->order))
            group->order.target_id = api_viewpoint_visible_id(viewpoint, group->order.target_id);
        for (int32_t j = 0; j < group->selection.agents.count; j++) {
            int32_t *id = &group->selection.agents.items[j];
            if (is_own(viewpoint, *id)) continue;
            *hidden_ids++ = *id;
            *id = PLACEHOLDER_ID;
        }
    }
}

bool api_seat_screen_orders(const MusterWorld *world, const char *seat, MusterCommand *orders,
                            ApiScreening *screening) {
    ApiViewpoint viewpoint = api_viewpoint_without_fog(world, seat);
    if (!viewpoint.is_seat) return true;
    bool ok = allocate_screening(world, orders, screening) && narrow_selectors(&viewpoint, orders) &&
              (!names_targets(orders) || api_viewpoint_add_sight(&viewpoint));
    if (ok) screen(&viewpoint, orders, screening->hidden_ids);
    api_viewpoint_close(&viewpoint);
    return ok;
}

MusterResults api_screening_restore(ApiScreening *screening, MusterResults results) {
    if (!screening->results) return results;
    const int32_t *hidden = screening->hidden_ids;
    MusterRejection *next = screening->rejections;
    for (int32_t i = 0; i < results.count; i++) {
        screening->results[i] = results.items[i];
        screening->results[i].rejected = next;
        for (int32_t j = 0; j < results.items[i].rejected_count; j++, next++) {
            *next = results.items[i].rejected[j];
            if (next->id == PLACEHOLDER_ID) next->id = *hidden++;
        }
    }
    return (MusterResults){screening->results, results.count};
}

void api_screening_free(ApiScreening *screening) {
    free(screening->hidden_ids);
    free(screening->results);
    free(screening->rejections);
}
