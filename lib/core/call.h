/* The frame around a public call: sole use of the handle, and a known floating-point mode. */
#ifndef PSI_CORE_CALL_H
#define PSI_CORE_CALL_H

#include "core/status.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>

#if defined(__x86_64__) || defined(__aarch64__)
typedef uint64_t psi_float_mode_t;
#else
typedef fenv_t psi_float_mode_t;
#endif

typedef enum {
    PSI_KEEP_SUBNORMALS,
    PSI_FLUSH_SUBNORMALS /* honoured on x86-64 and aarch64 */
} psi_subnormals_t;

/* Round to nearest with no traps, and return the mode that was in force. */
psi_float_mode_t psi_set_float_mode(psi_subnormals_t subnormals);
void psi_restore_float_mode(const psi_float_mode_t *saved);

/* Set the mode until the enclosing block ends. */
#define PSI_FLOAT_SCOPE(subnormals)                                                      \
    __attribute__((cleanup(psi_restore_float_mode), unused)) psi_float_mode_t psi_mode = \
        psi_set_float_mode(subnormals)

/* A member named `guard` of every simulator.  It starts zeroed, and never blocks. */
typedef struct {
    atomic_bool busy;
} psi_guard_t;

/* Take the guard, or return NULL if another call has it.  Readers take it too, hence const. */
static inline psi_guard_t *psi_guard_take(const psi_guard_t *guard)
{
    psi_guard_t *taken = (psi_guard_t *)guard;
    return atomic_exchange_explicit(&taken->busy, true, memory_order_acquire) ? NULL : taken;
}

static inline void psi_guard_release(psi_guard_t *const *taken)
{
    if (*taken)
        atomic_store_explicit(&(*taken)->busy, false, memory_order_release);
}

#define PSI_BUSY(handle) \
    psi_fail(PS_EBUSY, "%s is inside another call, on this thread or another", #handle)

/* The first line of a public function on a simulator.  It refuses a NULL or busy handle, and
 * holds the guard and the floating-point mode until the function returns. */
#define PSI_ENTER(handle)                                                \
    PSI_REQUIRE_POINTER(handle);                                         \
    __attribute__((cleanup(psi_guard_release))) psi_guard_t *psi_guard = \
        psi_guard_take(&(handle)->guard);                                \
    if (!psi_guard)                                                      \
        return PSI_BUSY(handle);                                         \
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS)

/* The first line of a destroy function: NULL is fine, and a busy handle is left alone. */
#define PSI_ENTER_DESTROY(handle)              \
    do {                                       \
        if (!(handle))                         \
            return PS_OK;                      \
        if (!psi_guard_take(&(handle)->guard)) \
            return PSI_BUSY(handle);           \
    } while (0)

#endif
