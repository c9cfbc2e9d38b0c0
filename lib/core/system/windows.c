#include "core/system/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <physsim/core.h>
#include <process.h>
#include <string.h>
#include <windows.h>

enum {
    CACHE_LINE = 64
};

_Static_assert(sizeof(psi_mutex_t) == sizeof(SRWLOCK), "a mutex is one pointer");
_Static_assert(sizeof(psi_condition_t) == sizeof(CONDITION_VARIABLE), "a condition is one pointer");

/* The mask is empty if the process spans several groups of 64 processors. */
size_t psi_usable_cores(void)
{
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed)
        return (size_t)__builtin_popcountll(allowed);
    return (size_t)fmax(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

/* Windows does not overcommit, so the limit of a job shows as a failed allocation. */
uint64_t ps_usable_memory(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : PTRDIFF_MAX;
}

int64_t psi_process_id(void)
{
    return GetCurrentProcessId();
}

double psi_seconds_now(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

/* getenv() reads a copy, which misses what a host with another C runtime has set. */
bool psi_environment_is(const char *name, const char *value)
{
    char found[32];
    DWORD length = GetEnvironmentVariableA(name, found, sizeof found);
    return length > 0 && length < sizeof found && strcmp(found, value) == 0;
}

/* Huge pages need a privilege here. */
void *psi_aligned_bytes(size_t bytes)
{
    return _aligned_malloc(bytes, CACHE_LINE);
}

void psi_free_aligned(void *block)
{
    _aligned_free(block);
}

void *psi_map_code(const void *code, size_t bytes)
{
    void *pages = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!pages)
        return NULL;
    memcpy(pages, code, bytes);
    DWORD before;
    if (VirtualProtect(pages, bytes, PAGE_EXECUTE_READ, &before) &&
        FlushInstructionCache(GetCurrentProcess(), pages, bytes))
        return pages;
    psi_unmap_code(pages, bytes);
    return NULL;
}

void psi_unmap_code(void *pages, size_t bytes)
{
    (void)bytes;
    VirtualFree(pages, 0, MEM_RELEASE);
}

static unsigned __stdcall run_thread(void *argument)
{
    const psi_thread_t *thread = argument;
    thread->run(thread->argument);
    return 0;
}

int psi_start_thread(psi_thread_t *thread, void (*run)(void *), void *argument)
{
    *thread = (psi_thread_t){.run = run, .argument = argument};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle ? 0 : EAGAIN;
}

void psi_join_thread(psi_thread_t *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void psi_init_mutex(psi_mutex_t *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void psi_init_condition(psi_condition_t *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

/* Neither kind holds a resource. */
void psi_destroy_mutex(psi_mutex_t *mutex)
{
    (void)mutex;
}

void psi_destroy_condition(psi_condition_t *condition)
{
    (void)condition;
}

void psi_lock_mutex(psi_mutex_t *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void psi_unlock_mutex(psi_mutex_t *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void psi_wake_all(psi_condition_t *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void psi_wait(psi_condition_t *condition, psi_mutex_t *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

bool psi_wait_for(psi_condition_t *condition, psi_mutex_t *mutex, double seconds)
{
    DWORD milliseconds = (DWORD)ceil(1000 * seconds);
    return SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                                     milliseconds, 0);
}

#endif
