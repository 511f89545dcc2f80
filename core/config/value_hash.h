/* Hashing any value that has a schema. A field at its default adds nothing, so a field that is added later changes no
 * earlier hash. */
#pragma once

#include "muster/schema.h"

uint64_t number_hash(double number);
uint64_t text_hash(const char *text);
uint64_t value_hash(const MusterSchema *schema, const void *value);
uint64_t field_hash(const MusterField *field, const void *place);
bool field_is_default(const MusterField *field, const void *place);
