/* What this build of the library is. */
#include <physsim/core.h>

#include <stdlib.h>
#include <string.h>

const char *ps_version(void)
{
    return PACKAGE_VERSION;
}

int ps_version_number(void)
{
    char *rest;
    long major = strtol(PACKAGE_VERSION, &rest, 10);
    long minor = strtol(rest + 1, &rest, 10);
    long patch = strtol(rest + 1, NULL, 10);
    return (int)(10000 * major + 100 * minor + patch);
}

int ps_has_feature(const char *name)
{
    static const char *const features[] = {
#ifdef HAVE_KLU
        "klu",
#endif
#ifdef HAVE_LAPACK
        "lapack",
#endif
        NULL};
    for (size_t i = 0; name && features[i]; i++)
        if (strcmp(name, features[i]) == 0)
            return 1;
    return 0;
}
