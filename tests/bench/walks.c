/* Walks the tasks of a Moving AI benchmark one at a time: walks SCENARIO TASKS COUNT
 *
 * The scenario has the map, and a default archetype of radius 0.4. TASKS is a `.scen` file, of which COUNT lines are
 * taken, evenly spread. Prints how the time of a walk compares with that of the shortest way by eight directions, and
 * fails if a walker does not arrive. Ways under 20 m are left out of the ratios, since starting and stopping rule them.
 */
#include "muster/world.h"
#include "tests/bench/scenario.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_TASKS = 1 << 16, SHORTEST_JUDGED_METRES = 20, NUMBERS_PER_TASK = 7 };

typedef struct {
    double from[2], to[2], optimum;
} Task;

/* A line ends with the map's width and height, the start's column and row, the goal's, and the length. */
static bool read_task(char *line, Task *task) {
    double numbers[NUMBERS_PER_TASK];
    char *words[16], *rest = NULL;
    int count = 0;
    while (count < 16 && (words[count] = strtok_r(count ? NULL : line, " \t\r\n", &rest))) count++;
    if (count < NUMBERS_PER_TASK + 2) return false;
    for (int i = 0; i < NUMBERS_PER_TASK; i++) numbers[i] = strtod(words[count - NUMBERS_PER_TASK + i], NULL);
    *task = (Task){{numbers[2] + 0.5, numbers[1] - numbers[3] - 0.5},
                   {numbers[4] + 0.5, numbers[1] - numbers[5] - 0.5},
                   numbers[6]};
    return true;
}

/* Returns the walk's time in metres at full speed, with what was left when it arrived, or NAN if it did not. */
static double walk(MusterWorld *world, const Task *task) {
    const MusterScenario *scenario = muster_world_scenario(world);
    double stride = scenario->archetypes.items[0].move.speed / scenario->tick_rate, length = NAN;
    apply_command(world, MUSTER_COMMAND_SPAWN,
                  json_pack("{s[{s[[ff]] s{ss s[ff]}}]}", "spawns", "positions", task->from[0], task->from[1], "order",
                            "type", "MOVE_TO", "to", task->to[0], task->to[1]));
    for (int32_t ticks = 1; ticks * stride < 3 * task->optimum + 50 && isnan(length); ticks++) {
        const MusterEvents *events = muster_world_step(world, &(MusterError){0});
        for (int32_t i = 0; i < events->span_count; i++) {
            const MusterEvent *last = muster_span_event(&events->spans[i], events->spans[i].count - 1);
            double left = hypot(last->position[0] - task->to[0], last->position[1] - task->to[1]);
            if (events->spans[i].type == MUSTER_EVENT_MOVE && last->state == MUSTER_MOVE_ARRIVED && left < 1.01)
                length = ticks * stride + left;
        }
    }
    apply_command(world, MUSTER_COMMAND_DESPAWN, json_pack("{si}", "team", 0));
    muster_world_step(world, &(MusterError){0});
    return length;
}

int main(int count, char **arguments) {
    static Task tasks[MOST_TASKS];
    if (count != 4) errx(2, "usage: walks SCENARIO TASKS COUNT");
    MusterWorld *world = open_world(arguments[1]);
    FILE *file = fopen(arguments[2], "r");
    if (!file) err(1, "%s", arguments[2]);
    int32_t task_count = 0, judged = 0, lost = 0;
    for (char line[512]; task_count < MOST_TASKS && fgets(line, sizeof line, file);)
        task_count += read_task(line, &tasks[task_count]);
    fclose(file);
    double sum = 0, worst = 0;
    for (int32_t i = task_count - 1; i >= 0; i -= 1 + task_count / (int32_t)strtol(arguments[3], NULL, 10)) {
        double ratio = walk(world, &tasks[i]) / tasks[i].optimum;
        if (isnan(ratio))
            warnx("no arrival from [%g, %g] at [%g, %g]", tasks[i].from[0], tasks[i].from[1], tasks[i].to[0],
                  tasks[i].to[1]);
        lost += isnan(ratio);
        if (isnan(ratio) || tasks[i].optimum < SHORTEST_JUDGED_METRES) continue;
        judged++;
        sum += ratio;
        worst = fmax(worst, ratio);
    }
    printf("{\"walks\": %d, \"lost\": %d, \"mean\": %.3f, \"worst\": %.3f}\n", judged, lost, sum / judged, worst);
    muster_world_destroy(world);
    return lost > 0;
}
