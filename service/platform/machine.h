/* Tells how many cores and how much memory this process may use, given its CPU affinity and its cgroup's limits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int32_t machine_core_count(void);
size_t machine_memory_bytes(void);

/* The tightest limits of a cgroup (version 1 or 2) and its ancestors. Each is INFINITY where there is none. */
typedef struct {
    double cores, memory_bytes;
} CgroupLimits;

/* Reads a process's limits. `membership_path` is a file like /proc/self/cgroup, and `root` is a folder like
 * /sys/fs/cgroup. */
CgroupLimits machine_cgroup_limits(const char *membership_path, const char *root);
