/* CMake defines MUSTER_VERSION for this file alone, so that a new version recompiles nothing else. */
#include "api/support/version.h"

const char *api_version(void) {
    return MUSTER_VERSION;
}
