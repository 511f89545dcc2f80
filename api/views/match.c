/* Writes a World's `match`, and gives its shape. */
#include "api/views/match.h"

static json_t *view_seat(const MusterWorld *world, int32_t index) {
    const MusterSeat *seat = &muster_world_scenario(world)->seats.items[index];
    json_t *teams = json_array();
    for (int32_t i = 0; i < seat->teams.count; i++) teams = api_json_append(teams, json_integer(seat->teams.items[i]));
    return json_pack("{ss so si sf}", "name", seat->name, "teams", teams, "lateTurns",
                     muster_world_seat_record(world, index).late_turns, "timeBank",
                     muster_world_time_bank(world, index));
}

json_t *api_view_match(const MusterWorld *world) {
    const MusterScenario *scenario = muster_world_scenario(world);
    json_t *seats = json_array();
    for (int32_t i = 0; i < scenario->seats.count; i++) seats = api_json_append(seats, view_seat(world, i));
    json_t *match = json_pack("{sf so}", "stepDeadline", scenario->step_deadline, "seats", seats);
    return scenario->turn_ticks == MUSTER_UNSET ? match
                                                : api_json_set(match, "turnTicks", json_integer(scenario->turn_ticks));
}

static const ApiMember seat[] = {
    {"name", API_TEXT, .help = "As in the scenario."},
    {"teams", API_INTEGER, API_LIST, .help = "Those that it plays."},
    {"lateTurns", API_INTEGER, .help = "How many turns have run without it."},
    {"timeBank", API_NUMBER, .help = "The seconds that it has left beyond stepDeadline."},
    {"secondsLeft", API_NUMBER, API_OPTIONAL,
     .help = "In a GET, while a turn waits for this seat: how long it has until the turn runs without it."},
};
static const ApiShape seat_shape = {"MatchSeat", "One seat's record.", API_MEMBERS(seat)};

static const ApiMember match[] = {
    {"stepDeadline", API_NUMBER, .help = "The seconds that a turn waits for a seat, from the first vote."},
    {"turnTicks", API_INTEGER, API_OPTIONAL, .help = "The length of every turn, if the scenario fixes it."},
    {"seats", API_SHAPE, API_LIST, .shape = &seat_shape},
};
const ApiShape api_match_shape = {"Match", "How the seats take turns.", API_MEMBERS(match)};
