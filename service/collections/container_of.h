/* Finds a struct from a pointer to one of its members. Intrusive lists and embedded tasks and jobs rely on it. */
#pragma once

#include <stddef.h>

/* Gives the `Type` whose `member` is at `pointer`. */
#define CONTAINER_OF(pointer, Type, member) ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))
