/* Commands as the journal keeps them. */
#pragma once

#include "muster/command.h"

/* JSON, to be freed with free(). NULL without memory. */
char *command_to_text(const MusterCommand *command);
bool command_from_text(const char *text, MusterCommand *command, MusterError *error);

bool command_copy(MusterCommand *copy, const MusterCommand *command);

/* Roughly the memory that it holds, which is also about the size of its text. */
size_t command_weight_bytes(const MusterCommand *command);
