/* Loads the library, runs it on threads and unloads it, over and over. */
#include <physsim/physsim.h>

#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define NAME "libphyssim-1.dll"
#define LOAD() LoadLibraryA(NAME)
#define FIND(library, name) (void (*)(void)) GetProcAddress(library, name)
#define UNLOADS(library) (FreeLibrary(library) && !GetModuleHandleA(NAME))
#else
#include <dlfcn.h>
#define NAME "libphyssim.so.1"
#define LOAD() dlopen(NAME, RTLD_NOW)
#define FIND(library, name) dlsym(library, name)
#define UNLOADS(library) (dlclose(library) == 0 && !dlopen(NAME, RTLD_NOW | RTLD_NOLOAD))
#endif

#define CALL(function, ...) ((__typeof__(&(function)))FIND(library, #function))(__VA_ARGS__)

static int use_threads_and_fail_once(void *library)
{
    ps_shape_t *shape = NULL;
    ps_membrane_t *drum = NULL;
    int failed = CALL(ps_shape_create_circle, &shape, 1, 0, 0) ||
                 CALL(ps_membrane_create, &drum, shape, 1.0 / 200, PS_FLOAT32) ||
                 CALL(ps_membrane_set_threads, drum, 2) || CALL(ps_membrane_advance, drum, 0.1) ||
                 CALL(ps_membrane_advance, drum, -1) != PS_EINVAL;
    CALL(ps_membrane_destroy, drum);
    CALL(ps_shape_destroy, shape);
    return failed;
}

int main(void)
{
    for (int round = 0; round < 100; round++) {
        void *library = LOAD();
        if (!library || use_threads_and_fail_once(library) || !UNLOADS(library)) {
            fprintf(stderr, "round %d failed\n", round);
            return 1;
        }
    }
    return 0;
}
