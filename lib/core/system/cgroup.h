/* The limits that Linux's control groups put on this process. */
#ifndef PSI_CORE_SYSTEM_CGROUP_H
#define PSI_CORE_SYSTEM_CGROUP_H

typedef enum {
    PSI_CGROUP_CORES,
    PSI_CGROUP_BYTES
} psi_cgroup_resource_t;

/* The tightest limit, or INFINITY.  `root` stands before each path, and is "" except in tests. */
double psi_cgroup_limit(const char *root, psi_cgroup_resource_t resource);

#endif
