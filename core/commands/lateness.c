/* The command that records which seats were late for a turn. It changes no result. It is a command so that the record
 * is in the journal, and with that in replays, forks and recovery. */
#include "commands/commands.h"

static int32_t seat_of(const MusterWorld *world, const MusterLateness *lateness) {
    return muster_find_seat(&world->scenario, lateness->seat ? lateness->seat : "");
}

static bool check_seats(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    for (int32_t i = 0; i < command->lateness.count; i++) {
        if (seat_of(world, &command->lateness.items[i]) != MUSTER_NOBODY) continue;
        muster_refuse(error, "seat", "is none of the scenario's seats; give the name of one");
        return muster_fail_within(error, "seats[%d]", i);
    }
    return true;
}

static bool reserve_records(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)command;
    return ARRAY_RESERVE_TOTAL(&world->memory, &world->seat_records, world->scenario.seats.count) ||
           muster_fail_memory(error);
}

static bool record(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    for (int32_t i = 0; i < command->lateness.count; i++) {
        const MusterLateness *lateness = &command->lateness.items[i];
        int32_t seat = seat_of(world, lateness);
        while (world->seat_records.count <= seat)
            world->seat_records.items[world->seat_records.count++] = (MusterSeatRecord){0};
        MusterSeatRecord *record = &world->seat_records.items[seat];
        record->late_turns += lateness->missed && record->late_turns < MUSTER_LAST_TICK;
        record->overtime_microseconds =
            add_saturating(record->overtime_microseconds, llround(lateness->overtime * 1e6));
    }
    return true;
}

const CommandSteps record_lateness_steps = {check_seats, reserve_records, record};

MusterSeatRecord muster_world_seat_record(const MusterWorld *world, int32_t seat) {
    return seat < world->seat_records.count ? world->seat_records.items[seat] : (MusterSeatRecord){0};
}

double muster_world_time_bank(const MusterWorld *world, int32_t seat) {
    int64_t spent = muster_world_seat_record(world, seat).overtime_microseconds;
    return fmax((round(world->scenario.time_bank * 1e6) - (double)spent) / 1e6, 0);
}
