/* Writes an env's description, and gives its shape. */
#include "api/env/description.h"

#include "api/codec/encode.h"

static json_t *name_of_feature(const MusterEnv *env, MusterFeatureKind kind, int32_t index) {
    static const char *const plain_names[] = {[MUSTER_FEATURE_HEALTH] = "health",
                                              [MUSTER_FEATURE_COOLDOWN] = "cooldown",
                                              [MUSTER_FEATURE_SHIELD] = "shield",
                                              [MUSTER_FEATURE_ENERGY] = "energy"};
    const MusterScenario *scenario = muster_env_scenario(env);
    switch (kind) {
    case MUSTER_FEATURE_ABILITY: return json_sprintf("ability:%d", index);
    case MUSTER_FEATURE_STATUS: return json_sprintf("status:%s", scenario->statuses.items[index].name);
    case MUSTER_FEATURE_TYPE:
        return json_sprintf("type:%s", scenario->archetypes.items[muster_env_layout(env)->first_type + index].name);
    default: return json_string(plain_names[kind]);
    }
}

static json_t *describe_features(const MusterEnv *env, const MusterSection *section) {
    const int32_t *starts = muster_env_layout(env)->body_starts;
    json_t *names = json_array();
    for (int32_t i = 0; i < section->features.count; i++)
        names = api_json_append(names, json_string(section->features.names[i]));
    for (MusterFeatureKind kind = 0; section->has_body && kind < MUSTER_FEATURE_KINDS; kind++) {
        for (int32_t i = 0; i < starts[kind + 1] - starts[kind]; i++)
            names = api_json_append(names, name_of_feature(env, kind, i));
    }
    return names;
}

static json_t *describe_sections(const MusterEnv *env, const MusterSection *sections, int32_t count) {
    json_t *list = json_array();
    for (const MusterSection *section = sections; section < sections + count && section->name; section++) {
        list = api_json_append(list, json_pack("{ss si si so}", "name", section->name, "first", section->first, "rows",
                                               section->rows, "features", describe_features(env, section)));
    }
    return list;
}

static json_t *describe_actions(const MusterEnvLayout *layout) {
    json_t *list = json_array();
    for (int32_t i = 0; i < layout->action_block_count; i++) {
        const MusterActionBlock *block = &layout->actions[i];
        json_t *json = json_pack("{ss si si}", "type", muster_action_type_names.names[block->type], "first",
                                 block->first, "count", block->count);
        if (block->ability != MUSTER_NOBODY) json = api_json_set(json, "ability", json_integer(block->ability));
        list = api_json_append(list, json);
    }
    return list;
}

static json_t *describe_slots(const MusterEnvLayout *layout) {
    json_t *list = json_array();
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        const MusterTeamSlots *slots = &layout->teams[team];
        if (slots->slot_count == 0) continue;
        json_t *json = json_pack("{si si si}", "team", team, "first", slots->first_slot, "count", slots->slot_count);
        if (slots->first_agent != MUSTER_NOBODY)
            json = api_json_set(json, "firstAgent", json_integer(slots->first_agent));
        list = api_json_append(list, json);
    }
    return list;
}

static json_t *describe_arrays(const MusterEnvLayout *layout) {
    json_t *list = json_array();
    for (const MusterArray *array = layout->arrays; array < layout->arrays + MUSTER_ARRAY_COUNT; array++) {
        if (array->battle_bytes == 0) continue;
        json_t *shape = json_array();
        for (int32_t axis = 0; axis < array->rank; axis++)
            shape = api_json_append(shape, json_integer(array->shape[axis]));
        list = api_json_append(list, json_pack("{ss ss so sI}", "name", array->name, "type", array->cell_type, "shape",
                                               shape, "offset", (json_int_t)array->offset));
    }
    return list;
}

json_t *api_describe_env(const MusterEnv *env) {
    const MusterEnvLayout *layout = muster_env_layout(env);
    const MusterScenario *scenario = muster_env_scenario(env);
    json_t *sizes = json_pack("{s[ff] si si si si si si sI}", "size", scenario->size[0], scenario->size[1], "maxTicks",
                              scenario->max_ticks, "tickRate", scenario->tick_rate, "agentCount", layout->agent_count,
                              "actionCount", layout->action_count, "observationSize", layout->observation_size,
                              "stateSize", layout->state_size, "batchBytes", (json_int_t)layout->batch_bytes);
    json_t *parts = json_pack(
        "{so so so so so}", "slots", describe_slots(layout), "actions", describe_actions(layout), "observationSections",
        describe_sections(env, layout->observation, MUSTER_OBSERVATION_SECTIONS), "stateSections",
        describe_sections(env, layout->state, MUSTER_STATE_SECTIONS), "arrays", describe_arrays(layout));
    return api_json_merge(api_json_merge(api_encode(&muster_env_config_schema, muster_env_config(env)), sizes), parts);
}

static const ApiMember slots[] = {
    {"team", API_INTEGER, .help = "Whose they are."},
    {"first", API_INTEGER, .help = "Its first row among the state's agents."},
    {"count", API_INTEGER, .help = "How many it has."},
    {"firstAgent", API_INTEGER, API_OPTIONAL, .help = "For a controlled team: its first index on the agents' axis."},
};
static const ApiShape slots_shape = {"EnvSlots", "One team's slots, each of which holds an agent or is empty.",
                                     API_MEMBERS(slots)};

static const ApiMember actions[] = {
    {"type", API_ENUM, .names = &muster_action_type_names},
    {"first", API_INTEGER, .help = "The number of the first."},
    {"count", API_INTEGER, .help = "There is one for each direction, or for each row of allies or enemies."},
    {"ability", API_INTEGER, API_OPTIONAL, .help = "Which of the agent's abilities, in the order of their names."},
};
static const ApiShape actions_shape = {"EnvActions", "A run of actions of one type.", API_MEMBERS(actions)};

static const ApiMember section[] = {
    {"name", API_TEXT, .help = "Such as own, allies, enemies or terrain."},
    {"first", API_INTEGER, .help = "The index of its first number."},
    {"rows", API_INTEGER, .help = "How many follow each other."},
    {"features", API_TEXT, API_LIST, .help = "The numbers of each row."},
};
static const ApiShape section_shape = {"EnvSection", "A part of an observation or a state.", API_MEMBERS(section)};

static const ApiMember array[] = {
    {"name", API_TEXT, .help = "Such as observations, masks or rewards."},
    {"type", API_TEXT, .help = "int64, int32 or float32, all little-endian, or bool, which is one byte."},
    {"shape", API_INTEGER, API_LIST, .help = "The battles come first, and the last axis is contiguous."},
    {"offset", API_INTEGER, .help = "In bytes, from the start of the batch."},
};
static const ApiShape array_shape = {"EnvArray", "One array of a batch.", API_MEMBERS(array)};

static const ApiMember description[] = {
    {"size", API_VECTOR, .length = 2, .help = "Of the field."},
    {"maxTicks", API_INTEGER, .help = "An episode ends here at the latest."},
    {"tickRate", API_INTEGER, .help = "The scenario's."},
    {"agentCount", API_INTEGER, .help = "The slots of the controlled teams, in each battle."},
    {"actionCount", API_INTEGER, .help = "An action is from 0 up to but not including this."},
    {"observationSize", API_INTEGER, .help = "The numbers in one agent's observation."},
    {"stateSize", API_INTEGER, .help = "The numbers in one battle's state."},
    {"batchBytes", API_INTEGER, .help = "The size of the reply to a step or a reset."},
    {"slots", API_SHAPE, API_LIST, .shape = &slots_shape},
    {"actions", API_SHAPE, API_LIST, .shape = &actions_shape},
    {"observationSections", API_SHAPE, API_LIST, .shape = &section_shape},
    {"stateSections", API_SHAPE, API_LIST, .shape = &section_shape},
    {"arrays", API_SHAPE, API_LIST, .shape = &array_shape},
};
const ApiShape api_env_description_shape = {"EnvDescription", "An env's settings, and the layout of its bytes.",
                                            API_MEMBERS(description), .config = &muster_env_config_schema};
