#include "api/support/version.h"

const char *api_version(void) {
    return MUSTER_VERSION;
}
