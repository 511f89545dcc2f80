/* The command that applies effects. It picks its agents at once, and leaves the effects in the schedule, to land with
 * the next tick's hits. */
#include "commands/commands.h"
#include "config/fields.h"
#include "world/selector.h"

/* Each effect on each agent needs a pending hit, so one tick takes only this many from commands. */
enum { MOST_LANDINGS = 4000000 };

static bool check_room(const MusterWorld *world, int64_t landings, MusterError *error) {
    const Schedule *schedule = &world->schedule;
    for (int32_t i = 0; i < schedule->applications.count; i++)
        landings +=
            (int64_t)schedule->applications.items[i].agents.count * schedule->applications.items[i].effects.count;
    return (landings <= MOST_LANDINGS && schedule->applications.count < MOST_APPLICATIONS) ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "effects",
                       "would be too many for one tick, which takes %d such commands and %d effects on agents; run a "
                       "tick first, or pick fewer",
                       MOST_APPLICATIONS, MOST_LANDINGS);
}

static bool fill_application(Application *application, const MusterWorld *world, const Selection *selection,
                             const MusterEffectList *effects) {
    static const MusterField agents_field = {.kind = MUSTER_FIELD_LIST, .item = &agent_id_item};
    Vec centre = selector_centre(world, selection->selector, selection->source.aim);
    application->centre[0] = centre.x;
    application->centre[1] = centre.y;
    application->source_id = selection->source.id;
    application->team = selection->source.team;
    if (!muster_list_extend(&agents_field, &application->agents, world->candidates.count) ||
        !muster_list_extend(application_effects_field, &application->effects, effects->count))
        return false;
    for (int32_t i = 0; i < world->candidates.count; i++) application->agents.items[i] = world->candidates.items[i].id;
    for (int32_t i = 0; i < effects->count; i++) {
        if (!muster_value_copy(effect_item.schema, &application->effects.items[i], &effects->items[i])) return false;
    }
    return true;
}

static bool schedule_application(MusterWorld *world, const Selection *selection, const MusterEffectList *effects) {
    Schedule *schedule = &world->schedule;
    if (!muster_list_extend(applications_field, &schedule->applications, 1)) return false;
    if (fill_application(&schedule->applications.items[schedule->applications.count - 1], world, selection, effects))
        return true;
    muster_field_free(applications_field->item, &schedule->applications.items[--schedule->applications.count]);
    return false;
}

static bool check_places(const MusterWorld *world, const MusterApply *apply, MusterError *error) {
    const MusterEffectList *effects = &apply->effects;
    bool has_aim = apply->query.source_id != MUSTER_NOBODY || selector_has_place(apply->query.select.items);
    for (int32_t i = 0; i < effects->count; i++) {
        const MusterEffect *effect = &effects->items[i];
        if (effect->teleport.items && isnan(effect->teleport.items->to[0]) && !has_aim) {
            muster_fail(error, MUSTER_INVALID_ARGUMENT, "teleport.to",
                        "is missing, and there is no point of aim; give [x, y]");
            return muster_fail_within(error, "effects[%d]", i);
        }
        if ((effect->teleport.items && !check_on_field(world, effect->teleport.items->to, "teleport.to", error)) ||
            (effect->spawn.items && !check_on_field(world, effect->spawn.items->at, "spawn.at", error)))
            return muster_fail_within(error, "effects[%d]", i);
    }
    return true;
}

bool command_apply(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterApply *apply = &command->apply;
    MusterNameScope scope = {.scenario = &world->scenario, .checks_tags = true};
    Selection selection;
    if (!muster_value_check_names(muster_command_schema(command->type), command, scope, error) ||
        !check_places(world, apply, error) ||
        !selection_of_query(world, &apply->query, (MusterAsker){.team = MUSTER_NOBODY}, &selection, error) ||
        !results_reserve(world, 1, 0, error))
        return false;
    select_agents(world, &selection, &world->memory, &world->candidates);
    if (world->memory.has_run_out) return muster_fail_memory(error);
    int32_t count = world->candidates.count;
    if (!check_room(world, (int64_t)count * apply->effects.count, error)) return false;
    if (count > 0 && !schedule_application(world, &selection, &apply->effects)) return muster_fail_memory(error);
    results_add(world)->count = count;
    return true;
}
