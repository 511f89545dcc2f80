/* Lists the dashboard's files, which embed.cmake compiles into the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
} DashboardFile;

/* The list ends with an item whose name is NULL. That is its only item when the dashboard was not built. */
extern const DashboardFile dashboard_files[];
