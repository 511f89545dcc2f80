/* A token that is given as a flag, or as a file. */
#pragma once

#include "muster/base.h"

enum { LONGEST_TOKEN_BYTES = 4096 };

/* At most one is set. */
typedef struct {
    char *text, *file;
} TokenFlag;

/* Leaves `token` empty when there is none. */
bool token_flag_read(const TokenFlag *flag, char token[LONGEST_TOKEN_BYTES + 1], MusterError *error);
