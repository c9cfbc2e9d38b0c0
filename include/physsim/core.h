/* Status codes, error messages, the version and progress callbacks. */
#ifndef PHYSSIM_CORE_H
#define PHYSSIM_CORE_H

#include <stddef.h>
#include <stdint.h>

/* On Windows the linker is given the list of exports, so one header serves the DLL and the static
 * library. */
#if defined(__GNUC__) && !defined(_WIN32)
#define PS_API __attribute__((visibility("default")))
#else
#define PS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is success, a negative value a failure, and a positive value an early return, after which
 * the call may be repeated.  A rejected call changes nothing, and a failed run keeps its last good
 * state. */
typedef enum ps_status {
    PS_OK = 0,
    PS_STOPPED = 1,      /* the progress callback asked to stop */
    PS_EVENT = 2,        /* an event stopped the run */
    PS_FULL = 3,         /* the caller's buffer is full, and more results remain */
    PS_EINVAL = -1,      /* an argument is wrong, or the handle is not set up for the call */
    PS_ENOMEM = -2,      /* memory ran out */
    PS_ELIMIT = -3,      /* a size is beyond a documented limit */
    PS_ENOTSUP = -4,     /* this build lacks the package that the call needs */
    PS_EBUSY = -5,       /* the handle is inside another call */
    PS_ETHREAD = -6,     /* a thread could not be started */
    PS_ECALLBACK = -7,   /* a callback failed, or returned NaN */
    PS_ECHECKPOINT = -8, /* a checkpoint is damaged, too new, or from another set-up */
    PS_EOVERFLOW = -9,   /* the solution is no longer finite */
    PS_ESINGULAR = -10,  /* a matrix is singular */
    PS_ECONVERGE = -11,  /* an iteration did not converge */
    PS_ESTEPSIZE = -12,  /* the step size is too small to advance the time */
    PS_ESTEPLIMIT = -13, /* the step limit was reached */
    PS_ETOLERANCE = -14  /* a tolerance is too small for double precision */
} ps_status_t;

/* Called on the caller's thread during long work, with the fraction completed, in [0, 1].  Return 0
 * to continue, a positive value for PS_STOPPED, a negative one for PS_ECALLBACK. */
typedef int (*ps_progress_fn)(double fraction, void *user);

/* Set this thread's progress callback for the calls that do not use a handle's own: constructors,
 * queries of shapes, saves and restores.  The fraction is always 0, since their duration is not
 * known in advance.  A stopped call discards its work.  NULL removes the callback. */
PS_API ps_status_t ps_set_thread_progress(ps_progress_fn progress, void *user);

/* The message of this thread's latest failure, valid until its next one.  Never NULL. */
PS_API const char *ps_last_error(void);

/* The enumerator's name, such as "PS_EINVAL".  Never NULL. */
PS_API const char *ps_status_name(ps_status_t status);

/* The version of the running library, as "major.minor.patch". */
PS_API const char *ps_version(void);

/* The same as a number: 10000 major + 100 minor + patch. */
PS_API int ps_version_number(void);

/* The instruction set that a handle created now would use: "generic", "avx2" or "avx512".  It is
 * the best that the processor has, capped by the environment variable PHYSSIM_ISA. */
PS_API const char *ps_instruction_set(void);

/* 1 if this build has the optional package "klu" or "lapack", otherwise 0. */
PS_API int ps_has_feature(const char *name);

/* The bytes that the process may use: the machine's memory, or the limit of its container. */
PS_API uint64_t ps_usable_memory(void);

#ifdef __cplusplus
}
#endif

#endif
