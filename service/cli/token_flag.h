/* Reads a token that is given either as a flag's value or in a file. */
#pragma once

#include "muster/base.h"

enum { LONGEST_TOKEN_BYTES = 4096 };

/* At most one of the two members is set. */
typedef struct {
    char *text, *file;
} TokenFlag;

/* Reads the token into `token`, which is left empty when none was given. */
bool token_flag_read(const TokenFlag *flag, char token[LONGEST_TOKEN_BYTES + 1], MusterError *error);
