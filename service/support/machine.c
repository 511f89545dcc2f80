#include "service/support/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number at that place on the file's first line. No file, "max" and -1 all mean no limit. */
static double read_limit(const char *folder, const char *name, int place) {
    char path[PATH_MAX + 32], line[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return INFINITY;
    char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    double number = 0;
    for (int i = 0; cursor && i <= place; i++) number = strtod(cursor, &cursor);
    return number > 0 ? number : INFINITY;
}

/* A quota and period that are both absent make NaN, which fmin passes over. */
static void tighten_by_folder(CgroupLimits *limits, const char *folder) {
    limits->cores = fmin(limits->cores, read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1));
    limits->cores =
        fmin(limits->cores, read_limit(folder, "cpu.cfs_quota_us", 0) / read_limit(folder, "cpu.cfs_period_us", 0));
    limits->memory_bytes = fmin(limits->memory_bytes, read_limit(folder, "memory.max", 0));
    limits->memory_bytes = fmin(limits->memory_bytes, read_limit(folder, "memory.limit_in_bytes", 0));
}

/* A line is ID:CONTROLLERS:PATH, with no controllers in version 2. A container may see its own group as the root. */
static void tighten_by_membership(CgroupLimits *limits, char *line, const char *root) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    if (!group) return;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, group);
    while (strlen(folder) > strlen(root)) {
        tighten_by_folder(limits, folder);
        *strrchr(folder, '/') = '\0';
    }
}

CgroupLimits machine_cgroup_limits(const char *membership_path, const char *root) {
    CgroupLimits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership_path, "re");
    if (!file) return limits;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) tighten_by_membership(&limits, line, root);
    fclose(file);
    return limits;
}

static CgroupLimits own_limits(void) {
    return machine_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

int32_t machine_core_count(void) {
    cpu_set_t allowed;
    bool has_affinity = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    long cores = has_affinity ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int32_t)fmax(1, fmin((double)cores, ceil(own_limits().cores)));
}

size_t machine_memory_bytes(void) {
    double installed_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (size_t)fmin(installed_bytes, own_limits().memory_bytes);
}
