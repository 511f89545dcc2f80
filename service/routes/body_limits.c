/* A scenario may hold a large map. So unless a flag sets them, the limits on a body that brings one rise with the
 * memory budget. They stop rising where parsing would hold a thread for more than a few seconds. */
#include "service/routes/body_limits.h"

#include "service/platform/clock.h"

enum {
    USUAL_MAX_BODY_MIB = 16,
    BUDGET_BYTES_PER_MULTIPLE = 128 << 20,
    HIGHEST_MULTIPLE = 8,
    VALUES_PER_REPLAY_VALUE = 4, /* A replay holds many requests, with their defaults filled in. */
};

BodyLimits body_limits(const ServiceOptions *options, BodyKind kind) {
    const RequestLimits *flags = &options->request_limits;
    int64_t multiple = min_int64((int64_t)(options->budget->limit_bytes / BUDGET_BYTES_PER_MULTIPLE), HIGHEST_MULTIPLE);
    if (kind == BODY_ORDINARY || multiple == 0) multiple = 1;
    int64_t mib = flags->max_body_mib != MUSTER_UNSET ? flags->max_body_mib : USUAL_MAX_BODY_MIB * multiple;
    int64_t values =
        flags->max_json_values != MUSTER_UNSET ? flags->max_json_values : API_DEFAULT_MAX_VALUES * multiple;
    if (kind == BODY_IMPORT) {
        mib = flags->max_import_mib;
        values *= VALUES_PER_REPLAY_VALUE;
    }
    return (BodyLimits){(size_t)mib << 20, {flags->max_json_depth, values, .may_be_refused = true}};
}
