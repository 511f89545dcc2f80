/* The command that ends a game by declaring its winner, or a draw. */
#include "commands/commands.h"
#include "world/game.h"
#include "world/teams.h"

static bool reserve_declaration(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    int32_t team = command->winner;
    bool plays = team < 0 || muster_scenario_teams(&world->scenario) >> team & 1 || world->teams[team].has_played ||
                 has_changed_counter(world, team);
    return outcome_check_not_final(world, error) &&
           (plays || muster_fail(error, MUSTER_INVALID_ARGUMENT, "winner",
                                 "team %d has had no part in this game; give one that has", team));
}

/* Like any command's event, the outcome belongs to the next tick. */
static bool declare_outcome(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    outcome_set(world, world->scalars.tick + 1, command->winner, MUSTER_DECLARED);
    return true;
}

const CommandSteps declare_outcome_steps = {.reserve = reserve_declaration, declare_outcome};
