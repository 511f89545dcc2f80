#include "service/operations/operations.h"

bool operations_open(Operations **operations, Worlds *worlds, int32_t thread_count, MusterError *error) {
    (void)worlds, (void)thread_count, (void)error;
    *operations = NULL;
    return true;
}

void operations_close(Operations *operations) {
    (void)operations;
}
