/* Failing with a message, and the argument checks that entry points share. */
#ifndef PSI_CORE_STATUS_H
#define PSI_CORE_STATUS_H

#include <physsim/core.h>

enum {
    PSI_MESSAGE_SIZE = 512
};

/* To GCC on Windows, "printf" means the old C runtime's, which lacks %zu.  MinGW supplies C99's. */
#if defined(_WIN32) && !defined(__clang__)
#define PSI_PRINTF gnu_printf
#else
#define PSI_PRINTF printf
#endif

/* Set this thread's message.  The arguments may include ps_last_error(), to add context to it. */
void psi_set_message(const char *format, ...) __attribute__((format(PSI_PRINTF, 1, 2), cold));

/* Set the message and give the status.  A macro, so that static analysis sees the value. */
#define psi_fail(status, ...) (psi_set_message(__VA_ARGS__), (status))

/* Return any status other than PS_OK to the caller. */
#define PSI_TRY(call)                    \
    do {                                 \
        ps_status_t psi_status = (call); \
        if (psi_status != PS_OK)         \
            return psi_status;           \
    } while (0)

#define PSI_REQUIRE_POINTER(pointer)                            \
    do {                                                        \
        if (!(pointer))                                         \
            return psi_fail(PS_EINVAL, "%s is NULL", #pointer); \
    } while (0)

/* Each gives PS_OK, or a failure that quotes the name and the value.  All refuse NaN and Inf. */
ps_status_t psi_check_finite(const char *name, double value);
ps_status_t psi_check_positive(const char *name, double value);
ps_status_t psi_check_nonnegative(const char *name, double value);
ps_status_t psi_check_finite_array(const char *name, size_t count, const double *values);

/* PS_ELIMIT if a count is beyond its documented limit. */
ps_status_t psi_check_limit(const char *name, uint64_t count, uint64_t limit);

/* PS_EINVAL if the caller's array holds fewer items than are needed. */
ps_status_t psi_check_capacity(const char *name, size_t capacity, size_t needed);

#endif
