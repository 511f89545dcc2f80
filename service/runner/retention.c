/* Counts back from the newest checkpoint until the limit on history is reached. */
#include "service/runner/retention.h"

Retention retention_choose(const Checkpoints *checkpoints, int64_t limit_bytes) {
    Retention retention = {0};
    for (int32_t kept = 0; kept < checkpoints->count; kept++) {
        const Checkpoint *next = &checkpoints->items[checkpoints->count - 1 - kept];
        bool fits = retention.kept_bytes + next->weight_bytes <= limit_bytes && kept < RETAINED_CHECKPOINTS_AT_MOST;
        if (!fits && kept >= RETAINED_CHECKPOINTS_AT_LEAST) {
            retention.keep_from = next[1].at;
            break;
        }
        retention.kept_bytes += next->weight_bytes;
    }
    return retention;
}
