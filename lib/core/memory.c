#include "core/memory.h"

#include "core/minmax.h"
#include "core/progress.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define CLEARED_BETWEEN_POLLS ((size_t)2 << 20)

/* Asking for the limit reads some files, which costs little beside filling a block of this size. */
#define LEAST_CHECKED ((size_t)8 << 20)

/* A system that overcommits may grant more than it has, and kill the host when it is touched. */
static bool measure(size_t count, size_t size, size_t *bytes)
{
    if (__builtin_mul_overflow(count, size, bytes))
        return false;
    if (*bytes == 0)
        *bytes = 1;
    return *bytes < LEAST_CHECKED || *bytes < ps_usable_memory();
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
    size_t count = psi_max_size(needed, roomy);
    size_t bytes;
    void *grown = measure(count, size, &bytes) ? realloc(items, bytes) : NULL;
    if (grown)
        *capacity = count;
    return report(grown, count, size);
}

ps_status_t psi_clear(void *start, size_t bytes)
{
    char *next = start;
    for (; bytes > CLEARED_BETWEEN_POLLS; bytes -= CLEARED_BETWEEN_POLLS) {
        memset(next, 0, CLEARED_BETWEEN_POLLS);
        next += CLEARED_BETWEEN_POLLS;
        PSI_TRY(psi_poll());
    }
    memset(next, 0, bytes);
    return PS_OK;
}

ps_status_t psi_allocate_aligned(void **block, size_t count, size_t size)
{
    size_t bytes;
    void *made = measure(count, size, &bytes) ? psi_aligned_bytes(bytes) : NULL;
    if (!made) {
        report(NULL, count, size);
        return PS_ENOMEM;
    }
    ps_status_t status = psi_clear(made, bytes);
    if (status == PS_OK)
        *block = made;
    else
        psi_free_aligned(made);
    return status;
}
