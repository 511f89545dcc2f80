/* A snapshot, whose length and checksum are mended so that the checks behind them are reached. What loads is stepped.
 */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { SIZE_OFFSET = 16, ENVELOPE_BYTES = 32 };

static void mend_envelope(uint8_t *bytes, uint64_t size) {
    memcpy(bytes + SIZE_OFFSET, &size, sizeof size);
    uint64_t checksum = XXH3_64bits(bytes, size - sizeof checksum);
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
}

static MusterWorld *load(const uint8_t *bytes, size_t size) {
    MusterRuntime runtime = fuzz_runtime();
    MusterError error = {0};
    MusterWorld *world = muster_world_load(bytes, size, &runtime, &error);
    if (!world) fuzz_check_error(&error);
    return world;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    MusterWorld *world = load(bytes, size);
    if (!world && size >= ENVELOPE_BYTES) {
        uint8_t *mended = malloc(size);
        REQUIRE(mended);
        mend_envelope(memcpy(mended, bytes, size), size);
        world = load(mended, size);
        free(mended);
    }
    fuzz_exercise_world(world);
    return 0;
}
