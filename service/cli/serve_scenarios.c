/* Decodes the scenario files of `muster serve`, and names a scenario that has no id after its file. */
#include "service/cli/serve_scenarios.h"

#include "api/codec/decode.h"
#include "service/platform/files.h"
#include "service/telemetry/log.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The same file must name the same world at each start, or a restart would create another. */
static char *id_from_file_name(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *end = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    char id[WORLD_ID_SIZE] = "";
    for (size_t length = 0; name < end && length + 1 < sizeof id; name++) {
        bool is_plain = isalnum((unsigned char)*name);
        if (is_plain || (length > 0 && id[length - 1] != '-'))
            id[length++] = (char)(is_plain ? tolower((unsigned char)*name) : '-');
    }
    return strdup(id[0] ? id : "world");
}

static bool read_scenario(const char *path, const WorldLimits *limits, Scenarios *scenarios, MusterError *error) {
    if (!ARRAY_RESERVE_MORE(scenarios, 1)) return muster_fail_memory(error);
    ApiScenario *whole = &scenarios->items[scenarios->count];
    MusterScenario *scenario = &whole->simulation;
    json_t *json = file_read_json(path, (ApiJsonLimits){0}, error), *warnings = json_array();
    bool ok = json && api_decode(&api_scenario_schema, json, whole, &(ApiDecodeOptions){.warnings = warnings}, error);
    cli_report_warnings(path, warnings);
    json_decref(warnings);
    json_decref(json);
    if (!ok) return false;
    scenarios->count++;
    if (!scenario->id) scenario->id = id_from_file_name(path);
    if (!scenario->id) return muster_fail_memory(error);
    for (const ApiScenario *other = scenarios->items; other != whole; other++) {
        if (strcmp(other->simulation.id, scenario->id) != 0) continue;
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "id", "%s is an earlier scenario's too; give each its own",
                           scenario->id);
    }
    return world_limits_apply(limits, scenario, error);
}

CliExit scenarios_read(Scenarios *scenarios, CliOperands paths, const WorldLimits *limits) {
    *scenarios = (Scenarios){0};
    for (int32_t i = 0; i < paths.count; i++) {
        MusterError error;
        if (!read_scenario(paths.items[i], limits, scenarios, &error)) return cli_report(paths.items[i], &error);
    }
    return CLI_DONE;
}

CliExit scenarios_add_worlds(const Scenarios *scenarios, CliOperands paths, Service *service) {
    for (int32_t i = 0; i < scenarios->count; i++) {
        const ApiScenario *scenario = &scenarios->items[i];
        MusterError error;
        bool existed;
        if (!service_add_world(service, scenario, &existed, &error)) return cli_report(paths.items[i], &error);
        if (existed) log_line(LOG_INFO, "world %s is stored already, and goes on from there", scenario->simulation.id);
    }
    return CLI_DONE;
}

void scenarios_free(Scenarios *scenarios) {
    for (int32_t i = 0; i < scenarios->count; i++) muster_value_free(&api_scenario_schema, &scenarios->items[i]);
    free(scenarios->items);
}
