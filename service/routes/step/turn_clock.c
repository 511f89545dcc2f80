/* Works out the seats' deadlines from the barrier and the time banks. */
#include "service/routes/step/turn_clock.h"

#include "service/platform/clock.h"

#include <math.h>
#include <string.h>

static bool has_votes(const Barrier *barrier) {
    for (int32_t seat = 0; seat < MUSTER_MAX_SEATS; seat++) {
        if (barrier->votes[seat]) return true;
    }
    return false;
}

/* With free turns a seat that is gone must not slow the others for ever. With fixed ones, that would let the others
 * play many turns while it thinks of one. */
static bool is_awaited(const Barrier *barrier, const LiveWorld *world, int32_t seat) {
    return !barrier->votes[seat] &&
           (live_world_scenario(world)->turn_ticks != MUSTER_UNSET || !(barrier->late_seats >> seat & 1));
}

static int64_t deadline_of(const Barrier *barrier, const LiveWorld *world, int32_t seat) {
    return barrier->deadline_nanoseconds + (int64_t)(muster_world_time_bank(live_world_state(world), seat) * SECOND);
}

void turn_clock_note_vote(Barrier *barrier, const LiveWorld *world, int32_t seat) {
    int64_t now = clock_now_nanoseconds();
    if (!has_votes(barrier))
        barrier->deadline_nanoseconds = now + (int64_t)(live_world_scenario(world)->step_deadline * SECOND);
    if (!barrier->votes[seat]) barrier->overtime_nanoseconds[seat] = now - barrier->deadline_nanoseconds;
}

int64_t turn_clock_deadline(const Barrier *barrier, const LiveWorld *world) {
    int64_t latest = 0;
    for (int32_t seat = 0; seat < live_world_scenario(world)->seats.count; seat++) {
        if (is_awaited(barrier, world, seat) && deadline_of(barrier, world, seat) > latest)
            latest = deadline_of(barrier, world, seat);
    }
    return latest;
}

static double overtime_of(const Barrier *barrier, const LiveWorld *world, int32_t seat) {
    double bank = muster_world_time_bank(live_world_state(world), seat);
    if (!barrier->votes[seat]) return is_awaited(barrier, world, seat) ? bank : 0;
    return fmin(ceil((double)barrier->overtime_nanoseconds[seat] / MILLISECOND) / 1000, bank);
}

bool turn_clock_judge(const Barrier *barrier, const LiveWorld *world, MusterCommand *command) {
    const MusterScenario *scenario = live_world_scenario(world);
    muster_command_init(command, MUSTER_COMMAND_RECORD_LATENESS);
    for (int32_t seat = 0; seat < scenario->seats.count && muster_rules_record_turns(scenario->rules); seat++) {
        double overtime = fmax(overtime_of(barrier, world, seat), 0);
        if (barrier->votes[seat] && overtime == 0) continue;
        if (!muster_list_extend(muster_command_schema(command->type)->fields, &command->lateness, 1)) return false;
        MusterLateness *lateness = &command->lateness.items[command->lateness.count - 1];
        *lateness = (MusterLateness){strdup(scenario->seats.items[seat].name), !barrier->votes[seat], overtime};
        if (!lateness->seat) return false;
    }
    return true;
}

json_t *turn_clock_show(json_t *description, Barriers *barriers, const LiveWorld *world) {
    json_t *seats = json_object_get(json_object_get(description, "match"), "seats");
    Barrier *barrier = seats ? barriers_hold(barriers, world) : NULL;
    if (!barrier) return description;
    bool is_open = has_votes(barrier) && barrier->at.epoch == live_world_now(world).epoch;
    for (int32_t seat = 0; is_open && seat < live_world_scenario(world)->seats.count; seat++) {
        if (!is_awaited(barrier, world, seat)) continue;
        int64_t milliseconds = (deadline_of(barrier, world, seat) - clock_now_nanoseconds()) / MILLISECOND;
        json_object_set_new(json_array_get(seats, (size_t)seat), "secondsLeft",
                            json_real(fmax((double)milliseconds, 0) / 1000));
    }
    barriers_release(barriers, barrier);
    return description;
}
