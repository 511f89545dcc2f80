/* Finds the process's limits. It looks up the process's cgroups in /proc, and reads the limit files of each group and
 * of its ancestors. */
#include "service/platform/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Finds the first line that starts with `key`, and returns the number at index `place` after the key. A missing file,
 * "max" and -1 all mean that there is no limit, and give INFINITY. */
static double read_limit(const char *folder, const char *name, const char *key, int place) {
    char path[PATH_MAX + 32], line[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return INFINITY;
    char *cursor = NULL;
    while (!cursor && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) cursor = line + strlen(key);
    }
    fclose(file);
    double number = 0;
    for (int i = 0; cursor && i <= place; i++) number = strtod(cursor, &cursor);
    return number > 0 ? number : INFINITY;
}

/* When the quota and the period are both absent their ratio is NaN, which fmin ignores. */
static double cores_of(const char *folder) {
    return fmin(read_limit(folder, "cpu.max", "", 0) / read_limit(folder, "cpu.max", "", 1),
                read_limit(folder, "cpu.cfs_quota_us", "", 0) / read_limit(folder, "cpu.cfs_period_us", "", 0));
}

/* memory.high counts as a limit, because above it the kernel all but stops a process. In version 1, memory.stat gives
 * the limits of ancestors that a container cannot see. */
static double memory_bytes_of(const char *folder) {
    return fmin(fmin(read_limit(folder, "memory.max", "", 0), read_limit(folder, "memory.high", "", 0)),
                fmin(read_limit(folder, "memory.limit_in_bytes", "", 0),
                     read_limit(folder, "memory.stat", "hierarchical_memory_limit ", 0)));
}

/* In a container the mount may begin part of the way down the group's path, so leading parts of the path are dropped
 * until the folder is found. */
static void tighten_by_group(CgroupLimits *limits, const char *root, const char *mount, const char *group) {
    char folder[PATH_MAX];
    for (; group; group = strchr(group + 1, '/')) {
        snprintf(folder, sizeof folder, "%s/%s%s", root, mount, group);
        if (access(folder, F_OK) == 0) break;
    }
    if (!group) snprintf(folder, sizeof folder, "%s/%s", root, mount);
    while (strlen(folder) > strlen(root)) {
        limits->cores = fmin(limits->cores, cores_of(folder));
        limits->memory_bytes = fmin(limits->memory_bytes, memory_bytes_of(folder));
        *strrchr(folder, '/') = '\0';
    }
}

/* A line has the form ID:CONTROLLERS:PATH, with no controllers in version 2. Controllers that share a mount each have a
 * symbolic link to it. */
static void tighten_by_membership(CgroupLimits *limits, char *line, const char *root) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    if (!group || group[0] != '/') return;
    if (strchr(controllers, ',')) tighten_by_group(limits, root, controllers, group);
    while (controllers) tighten_by_group(limits, root, strsep(&controllers, ","), group);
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
