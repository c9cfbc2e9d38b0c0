/* All of the library's allocation.  free() releases any block but an aligned one. */
#ifndef PSI_CORE_MEMORY_H
#define PSI_CORE_MEMORY_H

#include "core/status.h"
#include "core/system/system.h"

/* These return NULL and set the message when memory runs out, or when count * size overflows or
 * exceeds ps_usable_memory().  A count of zero still gives a block. */

/* Zeroed. */
void *psi_allocate(size_t count, size_t size) __attribute__((malloc));

/* A copy of `count` items. */
void *psi_duplicate(const void *items, size_t count, size_t size) __attribute__((malloc));

/* The block, moved if need be to hold `needed` items; *capacity grows geometrically.  New items
 * are not zeroed.  On failure the old block and *capacity stay valid. */
void *psi_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* Zero some bytes, polling if they are many: the first touch of a gigabyte can take a second. */
ps_status_t psi_clear(void *start, size_t bytes);

/* A block that is cleared so, and aligned for any vector.  Release it with psi_free_aligned().  On
 * failure *block is unchanged. */
ps_status_t psi_allocate_aligned(void **block, size_t count, size_t size);

#endif
