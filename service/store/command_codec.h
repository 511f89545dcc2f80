/* Converts commands to and from the JSON text that the journal stores, and copies and measures them. */
#pragma once

#include "muster/command.h"

/* Returns the command as JSON that the caller frees, or NULL when memory runs out. */
char *command_to_text(const MusterCommand *command);
bool command_from_text(const char *text, MusterCommand *command, MusterError *error);

bool command_copy(MusterCommand *copy, const MusterCommand *command);

/* Estimates the memory that a command holds, which is also about the size of its text. */
size_t command_weight_bytes(const MusterCommand *command);
