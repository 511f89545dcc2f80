/* One tick of a world. It runs the phases in order, and stops early if memory or time runs out, which spoils the
 * world. */
#include "commands/commands.h"
#include "game/triggers.h"
#include "phases/phases.h"
#include "report/report.h"
#include "world/game.h"
#include "world/pool.h"
#include "world/teams.h"

/* The applications of this tick have landed, and triggers may leave new ones for the next. */
static void phase_game(MusterWorld *world) {
    if (world->schedule.applications.given) muster_field_free(applications_field, &world->schedule.applications);
    triggers_run(world);
    counters_announce(world);
    outcome_decide(world);
}

static void run_phases(MusterWorld *world) {
    static void (*const phases[])(MusterWorld *) = {
        waves_spawn,  sort_rows_if_due,   phase_appear,      phase_terrain, phase_move,
        phase_fog,    phase_think,        phase_projectiles, phase_effects, phase_react,
        phase_credit, teams_apply_deltas, report_collect,    phase_fx,      phase_game,
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(phases) && !world->memory.has_run_out; i++) phases[i](world);
}

const MusterEvents *muster_world_step(MusterWorld *world, MusterError *error) {
    if (!world_begin_change(world, error)) return NULL;
    if (world->scalars.tick >= MUSTER_LAST_TICK) {
        muster_fail(error, MUSTER_LIMIT_EXCEEDED, "", "the world is at its last tick, %d; reset it", MUSTER_LAST_TICK);
        return NULL;
    }
    if (!waves_reserve(world)) {
        muster_fail_memory(error);
        return NULL;
    }
    world->scalars.tick++;
    run_phases(world);
    phase_drain(world);
    if (!world->memory.has_run_out) report_sample(world);
    world->is_spoiled = world->memory.has_run_out;
    if (!world->is_spoiled) return &world->events;
    deadline_fail(&world->deadline, error);
    return NULL;
}
