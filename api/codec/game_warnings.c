/* Warnings of what a game's triggers say, but probably do not mean. None is an error, since commands may yet bring the
 * team or the shape that is missing. */
#include "api/codec/scenario_warnings.h"

#include "muster/command.h"

#include <string.h>

static bool has_shape(const MusterShapeList *shapes, const char *name) {
    for (int32_t i = 0; i < shapes->count; i++) {
        if (shapes->items[i].name && strcmp(shapes->items[i].name, name) == 0) return true;
    }
    return false;
}

static bool knows_shape(const MusterScenario *scenario, const char *name, bool is_pit) {
    bool knows = has_shape(is_pit ? &scenario->pits : &scenario->obstacles, name);
    for (int32_t i = 0; i < scenario->triggers.count && !knows; i++) {
        const MusterTrigger *trigger = &scenario->triggers.items[i];
        for (int32_t j = 0; j < trigger->actions.count; j++) {
            const MusterCommand *edit = trigger->actions.items[j].terrain.items;
            knows |= edit && has_shape(is_pit ? &edit->terrain.add.pits : &edit->terrain.add.obstacles, name);
        }
    }
    return knows;
}

/* Returns the first name that the action removes and nothing makes, or NULL. */
static const char *unknown_shape(const MusterScenario *scenario, const MusterAction *action) {
    for (int32_t is_pit = 0; is_pit < 2 && action->terrain.items; is_pit++) {
        const MusterShapeLists *removed = &action->terrain.items->terrain.remove;
        const MusterShapeList *shapes = is_pit ? &removed->pits : &removed->obstacles;
        for (int32_t i = 0; i < shapes->count; i++) {
            const char *name = shapes->items[i].name;
            if (name && !knows_shape(scenario, name, is_pit)) return name;
        }
    }
    return NULL;
}

static void warn_of_trigger(const MusterScenario *scenario, int32_t index, uint32_t teams, json_t *warnings) {
    const MusterTrigger *trigger = &scenario->triggers.items[index];
    for (int32_t i = 0; i < trigger->actions.count; i++) {
        const MusterAction *action = &trigger->actions.items[i];
        int32_t team = action->add.items ? action->add.items->team : action->win;
        const char *shape = unknown_shape(scenario, action);
        if (team != MUSTER_UNSET && !(teams >> team & 1))
            json_array_append_new(warnings, json_sprintf("triggers[%d].do[%d].%s: is team %d, which has no spawn, seat "
                                                         "or power; check its number",
                                                         index, i, action->add.items ? "add.team" : "win", team));
        if (shape)
            json_array_append_new(warnings, json_sprintf("triggers[%d].do[%d].terrain.remove: no shape is named %s, so "
                                                         "the action will be skipped; check its name",
                                                         index, i, shape));
    }
}

void api_warn_of_game(const MusterScenario *scenario, json_t *warnings) {
    enum { ENOUGH_WARNINGS = 100 };
    uint32_t teams = muster_scenario_teams(scenario);
    for (int32_t i = 0; warnings && i < scenario->triggers.count && json_array_size(warnings) < ENOUGH_WARNINGS; i++)
        warn_of_trigger(scenario, i, teams, warnings);
    if (warnings && scenario->tie_break != MUSTER_TIE_NONE && scenario->max_ticks == MUSTER_UNSET)
        json_array_append_new(warnings, json_string("tieBreak: does nothing without a time limit; give maxTicks"));
}
