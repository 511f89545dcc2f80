/* The matchups that a server is running, or has run. */
#pragma once

#include "service/runner/worlds.h"

typedef struct Operations Operations;

bool operations_open(Operations **operations, Worlds *worlds, int32_t thread_count, MusterError *error);
/* Cancels what is running. Takes NULL too. */
void operations_close(Operations *operations);
