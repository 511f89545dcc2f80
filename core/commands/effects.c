/* The command that applies effects. It picks its agents at once, and leaves the effects in the schedule, to land with
 * the next tick's hits. */
#include "commands/commands.h"
#include "config/fields.h"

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

bool application_reserve(MusterWorld *world, const Selection *selection, const MusterEffectList *effects,
                         MusterError *error) {
    select_agents(world, selection, &world->memory, &world->candidates);
    if (world->memory.has_run_out) return muster_fail_memory(error);
    return check_room(world, (int64_t)world->candidates.count * effects->count, error);
}

bool application_schedule(MusterWorld *world, const Selection *selection, const MusterEffectList *effects,
                          MusterError *error) {
    Schedule *schedule = &world->schedule;
    if (world->candidates.count == 0) return true;
    if (!muster_list_extend(applications_field, &schedule->applications, 1)) return muster_fail_memory(error);
    if (fill_application(&schedule->applications.items[schedule->applications.count - 1], world, selection, effects))
        return true;
    muster_field_free(applications_field->item, &schedule->applications.items[--schedule->applications.count]);
    return muster_fail_memory(error);
}

static bool check_effect(const MusterWorld *world, const MusterEffect *effect, bool has_aim, MusterError *error) {
    const MusterTeleportConfig *teleport = effect->teleport.items;
    if (teleport && isnan(teleport->to[0]) && !has_aim)
        return muster_refuse(error, "teleport.to", "is missing, and there is no point of aim; give [x, y]");
    return (!teleport || check_on_field(world, teleport->to, "teleport.to", error)) &&
           (!effect->spawn.items || check_on_field(world, effect->spawn.items->at, "spawn.at", error));
}

bool check_effect_places(const MusterWorld *world, const MusterEffectList *effects, bool has_aim, MusterError *error) {
    for (int32_t i = 0; i < effects->count; i++) {
        if (!check_effect(world, &effects->items[i], has_aim, error))
            return muster_fail_within(error, "effects[%d]", i);
    }
    return true;
}

static bool find_selection(const MusterWorld *world, const MusterCommand *command, Selection *selection,
                           MusterError *error) {
    return selection_of_query(world, &command->apply.query, (MusterAsker){.team = MUSTER_NOBODY}, selection, error);
}

static bool check_apply(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterApply *apply = &command->apply;
    MusterNameScope scope = {.scenario = &world->scenario, .checks_tags = true};
    bool has_aim = apply->query.source_id != MUSTER_NOBODY || selector_has_place(apply->query.select.items);
    return muster_value_check_names(muster_command_schema(command->type), command, scope, error) &&
           check_effect_places(world, &apply->effects, has_aim, error) &&
           find_selection(world, command, &(Selection){0}, error);
}

static bool reserve_apply(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    Selection selection;
    return find_selection(world, command, &selection, error) && results_reserve(world, 1, 0, error) &&
           application_reserve(world, &selection, &command->apply.effects, error);
}

static bool execute_apply(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    Selection selection;
    if (!find_selection(world, command, &selection, error) ||
        !application_schedule(world, &selection, &command->apply.effects, error))
        return false;
    results_add(world)->count = world->candidates.count;
    return true;
}

const CommandSteps apply_steps = {check_apply, reserve_apply, execute_apply};
