#include "tests/core/support/generator.h"

enum { ARCHETYPES = 4, TEAMS = 3 };

int32_t draw_int(Generator *generator, int32_t low, int32_t high) {
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return low + (int32_t)((generator->state >> 33) % (uint64_t)(high - low + 1));
}

/* Writes a template in which <a|b|c> is one of its choices, and #low..high a number of hundredths between those. What
 * stands between ( and ) is left out under rules 1. */
static const char *expand(Generator *generator, ApiBuffer *out, const char *text, bool is_chosen);

static const char *expand_choice(Generator *generator, ApiBuffer *out, const char *text, bool is_chosen) {
    int32_t count = 1;
    for (const char *end = text; *(end = expand(generator, out, end, false)) == '|'; end++) count++;
    int32_t choice = is_chosen ? draw_int(generator, 0, count - 1) : -1;
    for (int32_t i = 0; i < count; i++) text = expand(generator, out, text, i == choice) + 1;
    return text;
}

static const char *expand_number(Generator *generator, ApiBuffer *out, const char *text, bool is_chosen) {
    char *end;
    long low = strtol(text, &end, 10), high = strtol(end + 2, &end, 10);
    if (is_chosen) api_buffer_printf(out, "%g", draw_int(generator, (int32_t)low * 100, (int32_t)high * 100) / 100.0);
    return end;
}

static void expand_effects(Generator *generator, ApiBuffer *out);
static void expand_selector(Generator *generator, ApiBuffer *out);

/* @ is a point on the field, and $ the count of a spawn. % is a speed of 0, but not for large spawns, since thousands
 * of scattered buildings make every search slow. ! is the type of an order under rules 1, and otherwise nothing. */
static void expand_letter(Generator *generator, ApiBuffer *out, char letter) {
    if (letter == '~') {
        expand_effects(generator, out);
    } else if (letter == '^') {
        expand_selector(generator, out);
    } else if (letter == '@') {
        api_buffer_printf(out, "%d, ", draw_int(generator, 0, (int32_t)generator->size[0]));
        api_buffer_printf(out, "%d", draw_int(generator, 0, (int32_t)generator->size[1]));
    } else if (letter == '$') {
        api_buffer_printf(out, "%d", draw_int(generator, generator->crowd / 4, generator->crowd));
    } else if (letter == '!') {
        api_buffer_append_text(out, generator->has_first_rules ? "HOLD'" : "");
    } else if (letter == '%') {
        api_buffer_append_text(out, generator->crowd > 100 ? "1" : "0");
    } else {
        api_buffer_append(out, &letter, 1);
    }
}

static const char *expand(Generator *generator, ApiBuffer *out, const char *text, bool is_chosen) {
    while (*text && *text != '|' && *text != '>' && *text != ')') {
        char letter = *text++;
        if (letter == '<') {
            text = expand_choice(generator, out, text, is_chosen);
        } else if (letter == '(') {
            text = expand(generator, out, text, is_chosen && !generator->has_first_rules) + 1;
        } else if (letter == '#') {
            text = expand_number(generator, out, text, is_chosen);
        } else if (is_chosen) {
            expand_letter(generator, out, letter);
        }
    }
    return text;
}

#define FX_CONFIG                                                                                                      \
    "{'subTypeIndex': <-1|1|2>, 'niagaraAsset': '<|smoke>', 'cascadeAsset': '<||fire>', 'attached': <true|false>,"     \
    "'despawnWhenNoParent': <true|false>, 'lockstepNetworked': <true|true|false>, 'delay': <0|0|#0..1>,"               \
    "'lifeSpan': <0|#0..2|#0..2|-1>, 'quantity': <1|1|3>, 'interpMode': '<GPU|CPU>', 'bindToAnimIndex': <-1|-1|1>,"    \
    "'spawnProbability': <1|[0, 1, 99, 0.3]>, 'spawnOrigin': '<AT_SELF|AT_TARGET>', 'transform': {'translation': "     \
    "[#0..2, 0, 1]}}"
#define FX "'fx': [<||" FX_CONFIG ">]"

/* These are expanded only within ( and ). Each ~ stands for a list of effects, and each ^ for a selector. */
static const char *const effect =
    "{<'damage': {'amount': #0..9<|, 'bonus': {'armored': 3}>}|'damage': {'percent': 0.1}|'heal': {'amount': #0..9}|"
    "'status': '<s0|s1|s2>'|'status': '<s0|s1|s2>'|'cleanse': '<s0|s1>'|'launch': {'speed': #0..9, 'upSpeed': <0|4>}|"
    "<'teleport': {<|'to': [@]>}|'transform': '<a|b|c|tower>'|'convert': <0|1|2|-1>|'spawn': {'archetype': 'minion', "
    "'count': <1|2>}|"
    "'add': {'counter': '<c0|c1>', 'amount': #0..9}|'fx': " FX_CONFIG ">>}";
static const char *const selector =
    "{<|'relation': '<ENEMY|ENEMY|ALLY|ALLY|SELF|ANY|SIDE>', ><|||'<statuses|withoutStatuses>': ['s0'], "
    "><||'<tags|withoutTags>': ['<armored|flying>'], "
    "><||'healthBelow': <1|0.5>, >"
    "<'radius': #0..6|'radius': #0..6|'radius': 9, 'limit': 2, 'sortMode': '<NEAREST|WEAKEST|RANDOM>'|'limit': "
    "1|'<cone|line>': [#0..9, #0..9]>}";

#define ABILITY                                                                                                        \
    "{'range': <0|#0..12>, 'castTime': <0|#0..1>, 'cooldown': #0..4, 'energy': <0|5>, 'autocast': <true|false>, "      \
    "<|'select': ^,> 'effects': ~, <||'selfEffects': ~,> " FX "}"
#define STATUS                                                                                                         \
    "{'duration': <#0..3|#0..3|-1>, 'maxStacks': <1|3>, 'interval': #0..1, <|'effects': ~,> <|||'stun': "              \
    "true,|'flee': true,>"                                                                                             \
    "'speed': <1|#0..2>, 'attackSpeed': <1|0|#0..3>, 'damage': #0..2, 'damageTaken': #0..2, 'sight': #0..2, 'armor': " \
    "<0|-1|2>, " FX "}"

static const char *const archetype_parts[] = {
    "{'score': #0..5, 'health': {'max': #5..60, 'locked': <false|false|false|false|false|true>(, 'regen': "
    "<0|0|#0..3>)},"
    "('tags': [<|'armored'>], <|'shield': {'max': #0..30, 'regen': #0..9, 'regenDelay': #0..1},>"
    "<|'energy': {'max': 20, 'initial': 5, 'regen': #0..9}, 'abilities': {'p': " ABILITY "<|, 'q': " ABILITY ">},>)",
    "'collider': {'radius': <0.5|0.5|0.3|0.7|0.1|2.5>, 'mass': <1|1|#1..20>},"
    "'move': {'speed': <%|#1..9|#1..9|#1..9|40>, 'acceleration': <30|#2..200>, 'turnSpeed': <1000|90>, "
    "'acceptanceRadius': <1|0|3>(, 'flying': <true|false|false|false>)},"
    "'appear': {'delay': <0|#0..1>, 'duration': <0|#0..1>, " FX "},"
    "'trace': {'enable': <true|true|true|true|false>, 'radius': #2..25, 'angle': <360|360|120>, 'cooldown': "
    "<0.5|0|#0..2>,"
    "'sortMode': '<NEAREST|NEAREST|FARTHEST|WEAKEST|RANDOM>', 'lineOfSight': <true|false>"
    "(, 'retaliate': <true|false>, 'seek': <true|false|false><||, 'priorities': [^]>)},"
    "'chase': {'enable': <true|true|false>, 'speedMultiplier': #1..2(, 'leash': <0|0|#0..9>)},"
    "'patrol': {'enable': <true|false>, 'wait': #0..1, 'maxMovingTime': #0..3, " FX "},"
    "'sleep': {'enable': <true|false|false>, 'wakeOnHit': <true|false>, 'canTrace': <true|false>, " FX "},"
    "'reinforce': {'enable': <true|false>},",
    "'attack': {'enable': <true|true|true|true|false>, 'mode': '<DAMAGE|DAMAGE|PROJECTILE|PROJECTILE|SUICIDE>', "
    "'range': <0|2|#0..15>, ('whileMoving': <true|false|false>, 'fxAt': '<HIT|BEGIN>', 'strikes': <1|2>,"
    "<|||'targets': ^,> <||'effects': ~,>)"
    "'minAimTime': <0|#0..1>, <'timeOfHit': #0..1|'timeOfHit': 0, 'duration': <0|0.3>>, 'cooldown': <0|#0..1>, " FX "},"
    "'damage': {'amount': #0..15, 'type': '<NORMAL|FIRE|ICE|POISON>', 'percent': <0|0.1>, 'critProbability': <0|0.3>,"
    "<'radius': 0(<|, 'beam': {}>)|'radius': 0|'radius': #0..5>, ('rearMultiplier': <1|2>, <|'charge': {'minSpeed': "
    "1},>) 'falloff': <true|false>, 'friendlyFire': <true|false>},"
    "'debuffs': {'launch': {'enable': <true|false>, 'speed': <#0..25|500>, 'upSpeed': <0|#0..9>},"
    "'slow': {'enable': <true|false>, 'strength': #0..1, 'duration': #0..2},"
    "'damageOverTime': {'enable': <true|false>, 'total': #0..20, 'segments': <1|7>, 'interval': #0..1}},"
    "'defence': {'armor': <0|#0..3>, 'immunity': {'fire': #0..1, 'percent': #0..1, 'slow': <0|1>, 'launch': <0|0.5>}},"
    "'projectile': {'motion': '<TRACKING|STRAIGHT|BALLISTIC>', 'speed': <#3..40|5000>, 'radius': #0..1, 'pierce': "
    "<1|4>(, 'lead': <true|false>, 'spread': <0|#0..90>, 'count': <1|1|3>, " FX ", 'impactFx': [<|" FX_CONFIG ">])},",
    "'hit': {" FX
    "}, 'death': {'lifeSpan': <-1|-1|#0..9>, (<||'effects': ~,|'effects': ~, 'select': ^,>) 'despawnDelay': #0..1, " FX
    "},"
    "'animations': {'attacking': [{'index': 1}, {'index': 2}], 'montage': [{'index': 1, 'length': 0.3}]}}",
};

/* Under rules 1 this is a HOLD. */
#define NEW_ORDER                                                                                                      \
    "'type': '!(<FOLLOW', 'targetId': $|STEER', 'direction': <#0..360|[0, 0]|[0.3, 0]>|ATTACK_GROUND', 'to': [@]|"     \
    "HOLD', 'facing': #0..360>)"
#define CAST "'type': 'CAST', 'ability': '<p|q>'<|, 'targetId': $|, 'to': [@]>"
#define OPTIONS "(, 'queue': <true|false|false>)"
#define ORDER                                                                                                          \
    "<'type': '<MOVE_TO|ATTACK_MOVE|ATTACK_MOVE>', 'to': [@], 'keepFormation': <true|false>|"                          \
    "'type': '<MOVE_TO|ATTACK_MOVE>', 'to': [@](<|, 'facing': #0..360><|, 'matchSpeed': true>"                         \
    "<||, 'formation': '<LINE|COLUMN|WEDGE>'<|, 'columns': 3, 'spacing': #0..3>>)|'type': 'ATTACK', 'targetId': $|"    \
    "'type': '<STOP|HOLD|PATROL|SLEEP|WAKE>'|'type': 'PLAY_ANIMATION', 'animIndex': <1|2>|" NEW_ORDER ">" OPTIONS
#define SPAWN                                                                                                          \
    "{'archetype': '<a|b|c|default>', 'team': <0|1|2>, 'count': $, 'facing': #0..360, (<|'health': 0.5,>) <|'order': " \
    "{" ORDER "},>"                                                                                                    \
    "<||'everyTicks': <25|60>, 'times': 3,> <'at': [@], 'spacing': <1.5|0.7>, 'formation': "                           \
    "'<GRID|CIRCLE>'|'formation': 'SCATTER'>}"

static void expand_effects(Generator *generator, ApiBuffer *out) {
    for (int32_t i = 0, count = draw_int(generator, 1, 2); i < count; i++) {
        api_buffer_append_text(out, i == 0 ? "[" : ", ");
        expand(generator, out, effect, true);
    }
    api_buffer_append_text(out, "]");
}

static void expand_selector(Generator *generator, ApiBuffer *out) {
    expand(generator, out, selector, true);
}

static void write_archetype(Generator *generator, ApiBuffer *out, const char *name) {
    api_buffer_printf(out, "'%s': ", name);
    for (size_t i = 0; i < MUSTER_COUNT_OF(archetype_parts); i++) expand(generator, out, archetype_parts[i], true);
}

static void write_shapes(Generator *generator, ApiBuffer *out, const char *key, int32_t count) {
    api_buffer_printf(out, "'%s': [", key);
    for (int32_t i = 0; i < count; i++) {
        int32_t x = draw_int(generator, 0, (int32_t)generator->size[0]),
                y = draw_int(generator, 0, (int32_t)generator->size[1]);
        int32_t width = draw_int(generator, 0, 12), height = draw_int(generator, 0, 12);
        if (i > 0) api_buffer_append_text(out, ", ");
        if (draw_int(generator, 0, 1)) {
            api_buffer_printf(out, "{'rect': [%d, %d, %d, %d]}", x, y, x + width, y + height);
        } else {
            api_buffer_printf(out, "{'circle': [%d, %d, %d.5]}", x, y, width / 2);
        }
    }
    api_buffer_append_text(out, "], ");
}

/* Most cells are like the one before them, which makes walls and patches rather than noise. */
static void write_rows(Generator *generator, ApiBuffer *out, int32_t columns, int32_t rows) {
    static const char kinds[] = "..........#~=f_";
    api_buffer_append_text(out, "'rows': [");
    for (int32_t row = 0; row < rows; row++) {
        char kind = '.';
        api_buffer_append_text(out, row > 0 ? ", '" : "'");
        for (int32_t column = 0; column < columns; column++) {
            if (draw_int(generator, 0, 2) == 0) kind = kinds[draw_int(generator, 0, sizeof kinds - 2)];
            api_buffer_append(out, &kind, 1);
        }
        api_buffer_append_text(out, "'");
    }
    api_buffer_append_text(out, "]");
}

/* The ground rolls gently, but for a plateau with cliffs round it. */
static void write_heights(Generator *generator, ApiBuffer *out, int32_t columns, int32_t rows) {
    int32_t plateau_row = draw_int(generator, 0, rows - 1), plateau_column = draw_int(generator, 0, columns - 1);
    api_buffer_append_text(out, ", 'heights': [");
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t column = 0; column < columns; column++) {
            bool is_high = abs(row - plateau_row) < 3 && abs(column - plateau_column) < 3;
            api_buffer_printf(out, "%s%g",
                              column > 0 ? ","
                              : row > 0  ? ",["
                                         : "[",
                              (is_high ? 9 : 0) + draw_int(generator, 0, 9) / 10.0);
        }
        api_buffer_append_text(out, "]");
    }
    api_buffer_append_text(out, "]");
}

static void write_map(Generator *generator, ApiBuffer *out) {
    int32_t cell_size = draw_int(generator, 2, 4);
    int32_t columns = (int32_t)generator->size[0] / cell_size + 1, rows = (int32_t)generator->size[1] / cell_size + 1;
    expand(generator, out, "'fog': <true|false>, 'fogLineOfSight': <true|false>, ", true);
    api_buffer_printf(out,
                      "'map': {'cellSize': %d, 'legend': {'~': {'speed': 0.5}, '=': {'speed': 1.5}, 'f': "
                      "{'blocksSight': true}, '_': {'pit': true}}, ",
                      cell_size);
    write_rows(generator, out, columns, rows);
    if (draw_int(generator, 0, 1)) write_heights(generator, out, columns, rows);
    api_buffer_append_text(out, "}, ");
}

#define PLACE "{<'zone': 'z'|'circle': [@, #1..20]|'teams': [<0|1>]|'archetypes': ['a'], 'healthBelow': 1>}"
#define SIMPLE_CONDITION                                                                                               \
    "<'tick': $|'count': " PLACE                                                                                       \
    ", '<atLeast|atMost>': 3|'counter': '<c0|c1>', 'team': <0|1>, 'atLeast': 4><|, 'for': #0..1>"

static void write_trigger(Generator *generator, ApiBuffer *out) {
    expand(generator, out,
           "{'when': {<" SIMPLE_CONDITION "|'<all|any>': [{" SIMPLE_CONDITION "}, {'not': {" SIMPLE_CONDITION
           "}}]>}, <|'repeat': #1..4,> 'do': [",
           true);
    for (int i = 0; i < 2; i++) {
        expand(generator, out,
               "{<'add': {'counter': '<c0|c1>', 'team': <0|1|2><|, 'per': " PLACE
               ">}|'apply': {'select': {'circle': [@, #0..20]}, 'effects': ~}|"
               "'order': {'select': " PLACE ", " ORDER "}|'despawn': {'circle': [@, 3]}|'spawn': {'archetype': "
               "'<minion|tower>', 'team': 1, 'at': [@], 'count': 2}|"
               "'terrain': {'add': {'obstacles': [{'circle': [@, 1]}]}}>}",
               true);
        api_buffer_append_text(out, i == 0 ? ", " : "]}");
    }
}

static void write_game(Generator *generator, ApiBuffer *out) {
    expand(generator, out,
           "'counters': {'c0': 0, 'c1': 0}, 'zones': {'z': {<'circle': [@, 15]|'rect': [5, 5, 30, 25]>}}, 'powers': {"
           "'p0': {'cooldown': #0..1, 'select': {'radius': #0..9<|, 'relation': 'ENEMY'>}, 'effects': ~, " FX "},"
           "'p1': {'cost': {'c0': <0|1>}, 'clearance': <0|1>, 'effects': [{'spawn': {'archetype': "
           "'<minion|tower>'}}]}}, 'triggers': [",
           true);
    for (int32_t i = 0, count = draw_int(generator, 0, 4); i < count; i++) {
        if (i > 0) api_buffer_append_text(out, ", ");
        write_trigger(generator, out);
    }
    api_buffer_append_text(out, "], ");
}

MusterScenario random_scenario(Generator *generator) {
    static const char *const names[ARCHETYPES] = {"a", "b", "c", "default"};
    ApiBuffer out = {0};
    for (int axis = 0; axis < 2; axis++)
        generator->size[axis] = draw_int(generator, 30, 50) + (int)(3 * sqrt(generator->crowd));
    api_buffer_printf(&out, "{'seed': %d, 'size': [%g, %g], ", draw_int(generator, 0, 1000000), generator->size[0],
                      generator->size[1]);
    int32_t rules = draw_int(generator, 0, 2) > 0 ? 2 : 1;
    generator->has_first_rules = rules == 1;
    api_buffer_printf(&out, "'rules': %d, ", rules);
    if (rules == 2 && draw_int(generator, 0, 1)) write_map(generator, &out);
    expand(generator, &out,
           "'tickRate': <20|20|7|60>, 'killZ': -3, 'poolIdleLifeSpan': #0..2, 'maxFxHosts': <50000|40>, "
           "'maxProjectiles': <50000|10>, ",
           true);
    api_buffer_printf(&out, "'maxAgents': %d, ", 20 * generator->crowd);
    expand(generator, &out,
           "(<|'alliances': [[0, 2]],> <|||'manualTeams': [1],> 'statuses': {'s0': " STATUS ", 's1': " STATUS
           ", 's2': " STATUS "},)",
           true);
    if (rules == 2) write_game(generator, &out);
    bool has_terrain = draw_int(generator, 0, 3) > 0;
    write_shapes(generator, &out, "obstacles", has_terrain ? draw_int(generator, 0, 12) : 0);
    write_shapes(generator, &out, "pits", has_terrain ? draw_int(generator, 0, 3) : 0);
    api_buffer_append_text(&out, "'archetypes': {");
    for (int i = 0; i < ARCHETYPES; i++) {
        write_archetype(generator, &out, names[i]);
        api_buffer_append_text(&out, ", ");
    }
    expand(generator, &out,
           "'minion': {'health': {'max': 5}}, 'tower': {('tags': ['armored'],) 'move': {'speed': 0}, 'collider': "
           "{'radius': #1..2}}}, 'spawns': ["
           "<|{'archetype': 'tower', 'team': <0|1>, 'count': 12, 'formation': 'SCATTER'},>",
           true);
    for (int i = 0; i < 2 * TEAMS; i++) expand(generator, &out, i + 1 < 2 * TEAMS ? SPAWN "," : SPAWN "]}", true);
    char *text = api_buffer_take_text(&out);
    MusterScenario scenario = scenario_of(text);
    free(text);
    return scenario;
}

static int32_t some_agent(Generator *generator, const MusterWorld *world) {
    MusterAgent agent;
    return muster_world_agents(world, draw_int(generator, 0, 6 * generator->crowd), &agent, 1) ? agent.unique_id
                                                                                               : MUSTER_NOBODY;
}

static void write_selection(Generator *generator, const MusterWorld *world, ApiBuffer *out) {
    api_buffer_append_text(out, "'agents': [");
    for (int i = 0; i < 4; i++) api_buffer_printf(out, "%d%s", some_agent(generator, world), i < 3 ? ", " : "]");
}

static void write_edit(Generator *generator, const MusterWorld *world, ApiBuffer *out) {
    const MusterScenario *scenario = muster_world_scenario(world);
    expand(generator, out, "<||'remove': {'obstacles': [{'name': 'gate'}]},> 'add': {", true);
    write_shapes(generator, out, "pits", draw_int(generator, 0, 1));
    expand(generator, out, "'obstacles': [{<|'name': 'gate',> 'circle': [@, #1..4]}]}", true);
    if (scenario->map.rows.count == 0) return;
    api_buffer_printf(out, ", 'cells': [{'column': %d, ", draw_int(generator, 0, 5));
    api_buffer_printf(out, "'row': %d, ", draw_int(generator, 0, 5));
    write_rows(generator, out, 3, 3);
    api_buffer_append_text(out, "}]");
}

static void write_body(Generator *generator, const MusterWorld *world, MusterCommandType type, ApiBuffer *out) {
    MusterFxHost host = {0};
    switch (type) {
    case MUSTER_COMMAND_SPAWN: expand(generator, out, "'spawns': [" SPAWN "]", true); break;
    case MUSTER_COMMAND_ORDER:
        if (!generator->has_first_rules && draw_int(generator, 0, 3) == 0) {
            expand(generator, out,
                   "'orders': [{'select': {<'teams': [0]|'circle': [@, 20]>}, <" CAST "|" CAST "|" ORDER ">}]", true);
            break;
        }
        expand(generator, out, "'orders': [<|{'team': <0|1|2>, " ORDER "},> {" ORDER ", ", true);
        write_selection(generator, world, out);
        api_buffer_append_text(out, "}]");
        break;
    case MUSTER_COMMAND_DESPAWN: write_selection(generator, world, out); break;
    case MUSTER_COMMAND_SET_ARCHETYPES:
        api_buffer_append_text(out, "'archetypes': {");
        write_archetype(generator, out, (const char *[]){"a", "b", "added"}[draw_int(generator, 0, 2)]);
        api_buffer_append_text(out, "}");
        break;
    case MUSTER_COMMAND_SPAWN_FX:
        expand(generator, out, "'hosts': [{'config': " FX_CONFIG ", <|'position': [@, 1],>", true);
        api_buffer_printf(out, "'ownerId': %d, ", some_agent(generator, world));
        api_buffer_printf(out, "'attachToId': %d}]", some_agent(generator, world));
        break;
    case MUSTER_COMMAND_DESPAWN_FX:
        muster_world_fx_hosts(world, draw_int(generator, 0, 200), &host, 1);
        /* Never despawn by a local id, which a world without its local hosts would not find. */
        api_buffer_printf(out, "'hosts': [%d]", host.id & MUSTER_LOCAL_HOST_BIT ? 0 : (int)host.id);
        break;
    case MUSTER_COMMAND_RESEED: expand(generator, out, "'seed': $", true); break;
    case MUSTER_COMMAND_SET_RULES: expand(generator, out, "'rules': <1|1|1|2>", true); break;
    case MUSTER_COMMAND_EDIT_TERRAIN: write_edit(generator, world, out); break;
    case MUSTER_COMMAND_APPLY:
        expand(generator, out, "'select': <^|{'circle': [@, #0..20]}>, 'effects': ~, ", true);
        api_buffer_printf(out, "'sourceId': %d",
                          draw_int(generator, 0, 2) ? some_agent(generator, world) : MUSTER_NOBODY);
        break;
    case MUSTER_COMMAND_USE_POWER: expand(generator, out, "'name': '<p0|p1>', 'team': <0|1|2>, 'at': [@]", true); break;
    case MUSTER_COMMAND_DECLARE_OUTCOME: expand(generator, out, "<|'winner': 1>", true); break;
    default: break;
    }
}

MusterCommand random_command(Generator *generator, const MusterWorld *world) {
    int32_t roll = draw_int(generator, 0, 2 * MUSTER_COMMAND_TYPE_COUNT - 1);
    MusterCommandType type = roll < MUSTER_COMMAND_TYPE_COUNT ? (MusterCommandType)roll : MUSTER_COMMAND_ORDER;
    /* An outcome stops the triggers, so it is declared seldom. */
    if (type == MUSTER_COMMAND_DECLARE_OUTCOME && draw_int(generator, 0, 19) > 0) type = MUSTER_COMMAND_USE_POWER;
    ApiBuffer out = {0};
    generator->has_first_rules = muster_world_scenario(world)->rules == 1;
    api_buffer_append_text(&out, "{");
    write_body(generator, world, type, &out);
    api_buffer_append_text(&out, "}");
    char *text = api_buffer_take_text(&out);
    MusterCommand command = command_of(type, text);
    free(text);
    return command;
}
