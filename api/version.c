#include "api/version.h"

const char *api_version(void) {
    return MUSTER_VERSION;
}
