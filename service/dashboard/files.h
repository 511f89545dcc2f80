/* The dashboard's files, which embed.cmake puts in the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
} DashboardFile;

/* Ends with one that has no name. That is the only one when the page was not built. */
extern const DashboardFile dashboard_files[];
