/* Gathers the arguments and the environment into a JSON object of strings, which the API's decoder reads. So a flag
 * accepts what a JSON field accepts, and fails in the same words. */
#include "service/cli/flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "api/codec/decode.h"
#include "api/support/names.h"

typedef struct {
    const CliCommand *command;
    json_t *from_environment, *from_arguments;
    MusterError *error;
} Parser;

static CliName spell(const char *prefix, const char *name, char separator, int (*change_case)(int)) {
    CliName result = {{0}};
    char *out = stpcpy(result.text, prefix);
    for (; *name && out + 3 < result.text + sizeof result.text; name++) {
        if (isupper((unsigned char)*name)) *out++ = separator;
        *out++ = (char)change_case((unsigned char)*name);
    }
    return result;
}

CliName cli_flag_name(const MusterField *field) {
    return spell("--", field->name, '-', tolower);
}

CliName cli_variable_name(const MusterField *field) {
    return spell("MUSTER_", field->name, '_', toupper);
}

static bool is_flag(const char *argument) {
    return argument[0] == '-' && argument[1];
}

bool cli_asks_for_help(int argument_count, char *const *arguments) {
    for (int i = 0; i < argument_count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) return true;
    return false;
}

static const MusterField *find_field(const MusterSchema *schema, const char *name) {
    for (int32_t i = 0; i < schema->field_count; i++)
        if (api_names_match(schema->fields[i].name, name)) return &schema->fields[i];
    return NULL;
}

/* Returns the argument up to its `=`, with underscores for dashes, as api_names_match wants it. */
static CliName typed_name(const char *argument) {
    CliName name = {{0}};
    for (size_t i = 0; argument[i] && argument[i] != '=' && i + 1 < sizeof name.text; i++)
        name.text[i] = (char)(argument[i] == '-' ? '_' : argument[i]);
    return name;
}

static bool fail_unknown(const Parser *parser, const char *argument) {
    const MusterSchema *schema = parser->command->flags;
    ApiExcerpt flag = api_excerpt(argument);
    flag.text[strcspn(flag.text, "=")] = '\0'; /* The value after the `=` may be a secret. */
    MusterSuggestion suggestion = {.typed = flag.text};
    for (int32_t i = 0; i < schema->field_count; i++) muster_suggestion_offer(&suggestion, schema->fields[i].name);
    if (!suggestion.best) return muster_fail(parser->error, MUSTER_INVALID_ARGUMENT, flag.text, "is an unknown flag");
    return muster_fail(parser->error, MUSTER_INVALID_ARGUMENT, flag.text, "is an unknown flag; did you mean %s?",
                       cli_flag_name(find_field(schema, suggestion.best)).text);
}

/* A repeated list flag adds to the list. Any other flag replaces its earlier value, so that a script's defaults can be
 * overridden. */
static bool store(const Parser *parser, json_t *values, const MusterField *field, const char *value) {
    const char *before = json_string_value(json_object_get(values, field->name));
    bool adds = before && (field->kind == MUSTER_FIELD_LIST || field->kind == MUSTER_FIELD_FLAGS);
    json_t *text = adds ? json_sprintf("%s,%s", before, value) : json_string_nocheck(value);
    return json_object_set_new(values, field->name, text) == 0 || muster_fail_memory(parser->error);
}

/* Returns how many arguments it used, or 0 on failure. */
static int read_flag(const Parser *parser, const char *argument, const char *next) {
    const MusterField *field = find_field(parser->command->flags, typed_name(argument).text);
    if (!field) return fail_unknown(parser, argument);
    const char *equals = strchr(argument, '=');
    if (equals || field->kind == MUSTER_FIELD_BOOL)
        return store(parser, parser->from_arguments, field, equals ? equals + 1 : "true");
    if (!next || strncmp(next, "--", 2) == 0)
        return muster_fail(parser->error, MUSTER_INVALID_ARGUMENT, cli_flag_name(field).text, "needs a value");
    return store(parser, parser->from_arguments, field, next) ? 2 : 0;
}

static bool read_arguments(const Parser *parser, int count, char *const *arguments, CliOperands *operands) {
    bool flags_have_ended = false;
    for (int i = 0, used = 0; i < count; i += used) {
        used = 1;
        if (flags_have_ended || !is_flag(arguments[i]))
            operands->items[operands->count++] = arguments[i];
        else if (strcmp(arguments[i], "--") == 0)
            flags_have_ended = true;
        else
            used = read_flag(parser, arguments[i], i + 1 < count ? arguments[i + 1] : NULL);
        if (used == 0) return false;
    }
    return true;
}

/* An empty variable counts as unset, since Compose files and unit files leave many empty. */
static bool read_environment(const Parser *parser) {
    const MusterSchema *schema = parser->command->flags;
    for (int32_t i = 0; parser->command->reads_environment && i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        const char *value = getenv(cli_variable_name(field).text);
        if (!value || !*value || json_object_get(parser->from_arguments, field->name)) continue;
        if (!store(parser, parser->from_environment, field, value)) return false;
    }
    return true;
}

static bool check_operands(const CliCommand *command, CliOperands operands, MusterError *error) {
    if (operands.count < command->min_operands)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "%s needs %s", command->name, command->operands);
    if (operands.count <= command->max_operands) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, api_excerpt(operands.items[command->max_operands]).text,
                       "is one argument too many; %s takes %s", command->name, command->operands);
}

/* Renames the field at fault to what the user typed. Returns false. */
static bool blame_source(const Parser *parser) {
    MusterError *error = parser->error;
    error->field[strcspn(error->field, ".[")] = '\0';
    const MusterField *field = find_field(parser->command->flags, error->field);
    if (!field) return false;
    bool is_variable = json_object_get(parser->from_environment, field->name);
    snprintf(error->field, sizeof error->field, "%s",
             is_variable ? cli_variable_name(field).text : cli_flag_name(field).text);
    return false;
}

static bool decode(const Parser *parser, void *flags) {
    if (json_object_update(parser->from_arguments, parser->from_environment)) return muster_fail_memory(parser->error);
    return api_decode(parser->command->flags, parser->from_arguments, flags, NULL, parser->error) ||
           blame_source(parser);
}

bool cli_parse_flags(const CliCommand *command, int argument_count, char *const *arguments, void *flags,
                     CliOperands *operands, MusterError *error) {
    Parser parser = {command, json_object(), json_object(), error};
    bool ok = read_arguments(&parser, argument_count, arguments, operands) &&
              check_operands(command, *operands, error) && read_environment(&parser) && decode(&parser, flags);
    json_decref(parser.from_environment);
    json_decref(parser.from_arguments);
    return ok;
}
