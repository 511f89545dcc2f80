/* Reads a world's history from its store, and expands and decodes its checkpoints. */
#include "service/runner/stored_history.h"

#include "api/codec/stored_scenario.h"
#include "service/runner/internal.h"
#include "service/store/command_codec.h"

#include <stdlib.h>

bool checkpoints_read(const LiveWorld *source, Checkpoints *checkpoints, MusterError *error) {
    return source->store->methods->read_checkpoints(source->store, source->key, checkpoints, error);
}

uint8_t *checkpoint_read(const LiveWorld *source, Moment at, size_t *size, MusterError *error) {
    Blob *blob = NULL;
    if (!source->store->methods->read_checkpoint_bytes(source->store, source->key, at, &blob, error)) return NULL;
    bool is_damaged = false;
    uint8_t *bytes = blob ? blob_expand(blob, size, &is_damaged) : NULL;
    if (!bytes && blob && !is_damaged) {
        muster_fail_memory(error);
    } else if (!bytes) {
        muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "the checkpoint of tick %d is %s", at.tick,
                    blob ? "damaged" : "gone");
    }
    blob_release(blob);
    return bytes;
}

bool checkpoint_decode_scenario(const uint8_t *bytes, size_t size, MusterScenario *scenario, MusterError *error) {
    json_t *json = api_json_parse(bytes, size, (ApiJsonLimits){.max_values = INT64_MAX}, error);
    bool ok = json && api_decode_stored_scenario(json, MUSTER_FIRST_RULES_VERSION, scenario, error);
    json_decref(json);
    return ok;
}

bool journal_read_page(const LiveWorld *source, Moment after, int32_t limit, Journal *journal, MusterError *error) {
    return source->store->methods->read_journal(source->store, source->key, after, limit, journal, error);
}

bool journal_page_is_full(const Journal *page, int32_t limit) {
    size_t weight = 0;
    for (int32_t i = 0; i < page->count; i++) weight += command_weight_bytes(&page->items[i].command);
    return page->count == limit || weight >= JOURNAL_PAGE_BYTES;
}

bool journal_is_retained(const LiveWorld *source, Moment after, bool *is_retained, MusterError *error) {
    Checkpoints checkpoints = {0};
    bool ok = checkpoints_read(source, &checkpoints, error);
    *is_retained = checkpoints.count > 0 && moment_compare(checkpoints.items[0].at, after) <= 0;
    free(checkpoints.items);
    return ok;
}

bool hashes_read_all(const LiveWorld *source, Moment from, HashRecords *hashes, MusterError *error) {
    return source->store->methods->read_hashes(source->store, source->key, from, INT32_MAX, hashes, error);
}
