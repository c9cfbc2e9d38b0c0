/* The cores and the memory that this process may use. */
#ifndef PSI_CORE_RESOURCES_H
#define PSI_CORE_RESOURCES_H

#include <stddef.h>

/* The lesser of what the machine offers and what the process's control groups allow. */
size_t psi_usable_cores(void);

typedef enum {
    PSI_CGROUP_CORES,
    PSI_CGROUP_BYTES
} psi_cgroup_resource_t;

/* The tightest limit of the control groups alone, or INFINITY.  `root` stands before each path, and
 * is
 * "" but in tests. */
double psi_cgroup_limit(const char *root, psi_cgroup_resource_t resource);

#endif
