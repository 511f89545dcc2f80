/* The `muster` program. */
#include <stdio.h>

#include "api/version.h"

int main(void) {
    printf("muster %s\n", api_version());
    return 0;
}
