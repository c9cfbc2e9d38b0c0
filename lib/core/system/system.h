/* All that the library asks of the operating system.  posix.c and windows.c each implement it, and
 * also ps_usable_memory(). */
#ifndef PSI_CORE_SYSTEM_SYSTEM_H
#define PSI_CORE_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
/* Each is one pointer.  Saying so keeps windows.h and its macros out of the other sources. */
typedef void *psi_thread_handle_t, *psi_mutex_t, *psi_condition_t;
#else
#include <pthread.h>
typedef pthread_t psi_thread_handle_t;
typedef pthread_mutex_t psi_mutex_t;
typedef pthread_cond_t psi_condition_t;
#endif

/* The lesser of what the machine offers and what this process is allowed; at least 1. */
size_t psi_usable_cores(void);

/* It differs in the child of a fork. */
int64_t psi_process_id(void);

/* A monotonic clock. */
double psi_seconds_now(void);

/* Whether the environment variable is set to this value, which must be short. */
bool psi_environment_is(const char *name, const char *value);

/* Uninitialised bytes that are aligned for any vector, or NULL.  Many ask for huge pages. */
void *psi_aligned_bytes(size_t bytes);

/* Release such a block, which free() cannot do on Windows.  NULL is fine. */
void psi_free_aligned(void *block);

/* A copy of some machine code that can be run, or NULL if the system refuses.  Its pages are never
 * writable and executable at once. */
void *psi_map_code(const void *code, size_t bytes);
void psi_unmap_code(void *pages, size_t bytes);

typedef struct {
    void (*run)(void *argument);
    void *argument;
    psi_thread_handle_t handle;
} psi_thread_t;

/* Start a thread that takes none of the host's signals, and return an errno value.  *thread must
 * stay where it is until it is joined. */
int psi_start_thread(psi_thread_t *thread, void (*run)(void *), void *argument);
void psi_join_thread(psi_thread_t *thread);

/* These two also renew an object that a fork has left in any state. */
void psi_init_mutex(psi_mutex_t *mutex);
void psi_init_condition(psi_condition_t *condition);

void psi_destroy_mutex(psi_mutex_t *mutex);
void psi_destroy_condition(psi_condition_t *condition);
void psi_lock_mutex(psi_mutex_t *mutex);
void psi_unlock_mutex(psi_mutex_t *mutex);
void psi_wake_all(psi_condition_t *condition);

/* Either may wake for no reason.  The second returns false if the time ran out. */
void psi_wait(psi_condition_t *condition, psi_mutex_t *mutex);
bool psi_wait_for(psi_condition_t *condition, psi_mutex_t *mutex, double seconds);

#endif
