/* The ways in which runtimes lay out cgroups, each made of plain files. */
#include "program.h"

#include <math.h>

#include "service/platform/machine.h"

static void limits_are_found_in_every_layout(void **state) {
    const struct {
        const char *layout, *groups, *files;
        double cores, memory_bytes;
    } cases[] = {
        {"a namespace of version 2", "0::/", "put cpu.max 50000 100000; put memory.max 900", 0.5, 900},
        {"a systemd slice", "0::/a.slice/b.service",
         "put a.slice/memory.high 700; put a.slice/b.service/memory.max 800; put other/memory.max 1", INFINITY, 700},
        {"no limits in version 2", "0::/a", "put a/cpu.max max 100000; put a/memory.max max", INFINITY, INFINITY},
        {"a shared mount", "3:cpu,cpuacct:/a/b",
         "put cpu,cpuacct/a/cpu.cfs_quota_us 300000; put cpu,cpuacct/a/cpu.cfs_period_us 100000;"
         "put cpu,cpuacct/a/b/cpu.cfs_quota_us -1; put cpu,cpuacct/a/b/cpu.cfs_period_us 100000",
         3, INFINITY},
        {"a mount named in another order", "3:cpuacct,cpu:/docker/x",
         "put cpu,cpuacct/cpu.cfs_quota_us 200; put cpu,cpuacct/cpu.cfs_period_us 100; ln -s cpu,cpuacct cpu", 2,
         INFINITY},
        {"a group within a container's", "4:memory:/docker/x/inner\\n0::/",
         "put memory/memory.limit_in_bytes 900; put memory/inner/memory.limit_in_bytes 600", INFINITY, 600},
        {"a pod's limit, hidden from its container", "4:memory:/pod/x",
         "put memory/memory.limit_in_bytes 9223372036854771712; put memory/memory.stat cache 5;"
         "echo hierarchical_memory_limit 400 >>memory/memory.stat",
         INFINITY, 400},
        {"nonsense", "\\n1\\n1:cpu\\n1:cpu:\\n0::/", "put memory.max; put cpu.max soon", INFINITY, INFINITY},
    };
    Program *program = *state;
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        char command[1024], root[64], membership[80];
        snprintf(command, sizeof command,
                 "put() { mkdir -p $(dirname $1); file=$1; shift; echo \"$@\" >$file; };"
                 "mkdir %zu; cd %zu; printf '%s\\n' >groups; %s",
                 i, i, cases[i].groups, cases[i].files);
        program_run(program, 0, command);
        snprintf(root, sizeof root, "%s/%zu", program->folder, i);
        snprintf(membership, sizeof membership, "%s/groups", root);
        CgroupLimits limits = machine_cgroup_limits(membership, root);
        if (limits.cores != cases[i].cores || limits.memory_bytes != cases[i].memory_bytes)
            fail_msg("%s: %g cores and %g bytes", cases[i].layout, limits.cores, limits.memory_bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(limits_are_found_in_every_layout)};
    return cmocka_run_group_tests(tests, program_set_up, program_tear_down);
}
