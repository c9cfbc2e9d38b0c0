#include "core/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)

static double physical_memory(void)
{
#ifdef _SC_PHYS_PAGES
    long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0)
        return (double)pages * (double)sysconf(_SC_PAGESIZE);
#endif
    return (double)PTRDIFF_MAX;
}

/* A system that overcommits may grant more than it has, and kill the host when it is touched. */
static bool measure(size_t count, size_t size, size_t *bytes)
{
    if (__builtin_mul_overflow(count, size, bytes))
        return false;
    if (*bytes == 0)
        *bytes = 1;
    return *bytes < HUGE_PAGE || (double)*bytes < physical_memory();
}

static void *report(void *block, size_t count, size_t size)
{
    if (!block)
        psi_set_message("out of memory: %.4g bytes could not be allocated",
                        (double)count * (double)size);
    return block;
}

void *psi_allocate(size_t count, size_t size)
{
    size_t bytes;
    return report(measure(count, size, &bytes) ? calloc(1, bytes) : NULL, count, size);
}

void *psi_allocate_aligned(size_t count, size_t size)
{
    size_t bytes;
    void *block;
    if (!measure(count, size, &bytes))
        return report(NULL, count, size);
    bool huge = bytes >= HUGE_PAGE;
    if (posix_memalign(&block, huge ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        return report(NULL, count, size);
#if defined(HAVE_MADVISE) && HAVE_DECL_MADV_HUGEPAGE
    if (huge)
        madvise(block, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE); /* only a hint */
#endif
    return memset(block, 0, bytes);
}

void *psi_duplicate(const void *items, size_t count, size_t size)
{
    void *copy = psi_allocate(count, size);
    if (copy && count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

void *psi_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    size_t roomy = *capacity + *capacity / 2 + 4;
    size_t count = needed > roomy ? needed : roomy;
    size_t bytes;
    void *grown = measure(count, size, &bytes) ? realloc(items, bytes) : NULL;
    if (grown)
        *capacity = count;
    return report(grown, count, size);
}
