/* Reads the process's memory, CPU time and open files from the kernel. */
#include "service/metrics/process.h"

#include "service/metrics/exposition.h"
#include "service/platform/clock.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static time_t start_time;

__attribute__((constructor)) static void note_start_time(void) {
    start_time = time(NULL);
}

/* The second number in the file is the count of resident pages. */
static void expose_memory(ApiBuffer *out) {
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) return;
    char line[128];
    const char *resident = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    if (!resident) return;
    expose(out, "process_resident_memory_bytes", "Memory that is in RAM.",
           strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE));
}

static void expose_open_files(ApiBuffer *out) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) return;
    int count = -1; /* The listing includes the descriptor that reads it. */
    for (const struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    expose(out, "process_open_fds", "Open file descriptors.", count);
}

void expose_process(ApiBuffer *out) {
    expose(out, "process_start_time_seconds", "When the process began, in Unix time.", (double)start_time);
    expose(out, "process_cpu_seconds_total", "CPU time of all threads.", clock_cpu_seconds());
    expose_memory(out);
    expose_open_files(out);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        expose(out, "process_max_fds", "The limit on open file descriptors.", (double)files.rlim_cur);
}
