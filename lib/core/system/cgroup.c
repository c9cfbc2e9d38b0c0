/* Control groups are described in cgroups(7).  A group's limit also binds those below it, and a
 * container may have its own group mounted as the top, so every folder on the way up is read. */
#include "core/system/cgroup.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_SIZE = 1024
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_SIZE];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < PATH_SIZE ? fopen(path, "re") : NULL;
}

/* Word `index` of a file.  No limit is spelt "max" or -1, and gives INFINITY, as a missing file
 * does. */
static double read_limit(const char *folder, const char *name, int index)
{
    char line[64], *next = line;
    long long value = 0;
    FILE *file = open_in(folder, name);
    if (!file)
        return INFINITY;
    if (fgets(line, sizeof line, file))
        for (int word = 0; word <= index; word++)
            value = strtoll(next, &next, 10);
    fclose(file);
    return value > 0 ? (double)value : INFINITY;
}

static double limit_in(const char *folder, psi_cgroup_resource_t resource, bool is_version_2)
{
    if (resource == PSI_CGROUP_BYTES)
        return read_limit(folder, is_version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
    double quota = read_limit(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    double period =
        read_limit(folder, is_version_2 ? "cpu.max" : "cpu.cfs_period_us", is_version_2);
    return period < INFINITY ? quota / period : INFINITY;
}

static bool lists(const char *controllers, const char *name)
{
    for (const char *item = controllers; *item; item += *item == ',') {
        size_t length = strcspn(item, ",");
        if (length == strlen(name) && strncmp(item, name, length) == 0)
            return true;
        item += length;
    }
    return false;
}

/* A line of /proc/self/cgroup is "number:controllers:path", with no controllers in version 2. */
static double limit_of_hierarchy(const char *root, char *line, psi_cgroup_resource_t resource)
{
    const char *name = resource == PSI_CGROUP_BYTES ? "memory" : "cpu";
    char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return INFINITY;
    *group++ = 0;
    bool is_version_2 = !*controllers;
    if (!is_version_2 && !lists(controllers, name))
        return INFINITY;
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char folder[PATH_SIZE];
        *end = 0;
        if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, is_version_2 ? "" : name,
                     group) < PATH_SIZE)
            least = fmin(least, limit_in(folder, resource, is_version_2));
    }
    return least;
}

double psi_cgroup_limit(const char *root, psi_cgroup_resource_t resource)
{
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return INFINITY;
    double least = INFINITY;
    for (char line[PATH_SIZE]; fgets(line, sizeof line, groups);)
        least = fmin(least, limit_of_hierarchy(root, line, resource));
    fclose(groups);
    return least;
}
