/* Limits of control groups, read from a tree of files as the kernel shows them. */
#include "core/system/cgroup.h"
#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static char root[] = "/tmp/physsim-XXXXXX";

static void write_file(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + sizeof root; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_that(file, "cannot write %s", path);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void check_limits_and_clean(double cores, double bytes)
{
    double found[] = {psi_cgroup_limit(root, PSI_CGROUP_CORES),
                      psi_cgroup_limit(root, PSI_CGROUP_BYTES)};
    nftw(root, remove_entry, 8, FTW_DEPTH);
    memset(root + sizeof root - 7, 'X', 6);
    ck_assert_double_eq(found[0], cores);
    ck_assert_double_eq(found[1], bytes);
}

START_TEST(the_tightest_group_on_the_way_up_counts)
{
    ck_assert(mkdtemp(root));
    write_file("proc/self/cgroup", "0::/batch/job\n");
    write_file("sys/fs/cgroup/batch/job/cpu.max", "max 100000\n");
    write_file("sys/fs/cgroup/batch/job/memory.max", "1073741824\n");
    write_file("sys/fs/cgroup/batch/cpu.max", "250000 100000\n");
    write_file("sys/fs/cgroup/batch/memory.max", "8589934592\n");
    write_file("sys/fs/cgroup/memory.max", "max\n");
    check_limits_and_clean(2.5, 0x1p30);
}
END_TEST

/* The container sees its group's path on the host, but has the group itself mounted as the top. */
START_TEST(a_container_of_version_one_is_read)
{
    ck_assert(mkdtemp(root));
    write_file("proc/self/cgroup",
               "5:cpuset:/other\n4:memory:/docker/a\n3:cpuacct,cpu:/docker/a\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write_file("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
    write_file("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    check_limits_and_clean(0.5, 0x1p29);
}
END_TEST

START_TEST(no_quota_is_no_limit)
{
    ck_assert(mkdtemp(root));
    write_file("proc/self/cgroup", "1:cpu:/\n0::/\nnonsense\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    check_limits_and_clean(INFINITY, INFINITY);
}
END_TEST

REGISTER_TESTS(resources, the_tightest_group_on_the_way_up_counts,
               a_container_of_version_one_is_read, no_quota_is_no_limit)
