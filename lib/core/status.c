#include "core/status.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[PSI_MESSAGE_SIZE];

void psi_set_message(const char *format, ...)
{
    char text[PSI_MESSAGE_SIZE]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

const char *ps_last_error(void)
{
    return message;
}

#define NAME_CASE(status) \
    case status:          \
        return #status

const char *ps_status_name(ps_status_t status)
{
    switch (status) {
        NAME_CASE(PS_OK);
        NAME_CASE(PS_STOPPED);
        NAME_CASE(PS_EVENT);
        NAME_CASE(PS_FULL);
        NAME_CASE(PS_EINVAL);
        NAME_CASE(PS_ENOMEM);
        NAME_CASE(PS_ELIMIT);
        NAME_CASE(PS_ENOTSUP);
        NAME_CASE(PS_EBUSY);
        NAME_CASE(PS_ETHREAD);
        NAME_CASE(PS_ECALLBACK);
        NAME_CASE(PS_ECHECKPOINT);
        NAME_CASE(PS_EOVERFLOW);
        NAME_CASE(PS_ESINGULAR);
        NAME_CASE(PS_ECONVERGE);
        NAME_CASE(PS_ESTEPSIZE);
        NAME_CASE(PS_ESTEPLIMIT);
        NAME_CASE(PS_ETOLERANCE);
    }
    return "unknown status";
}

ps_status_t psi_check_finite(const char *name, double value)
{
    if (!isfinite(value))
        return psi_fail(PS_EINVAL, "%s is %g; it must be finite", name, value);
    return PS_OK;
}

ps_status_t psi_check_positive(const char *name, double value)
{
    if (!isfinite(value) || value <= 0)
        return psi_fail(PS_EINVAL, "%s is %g; it must be positive and finite", name, value);
    return PS_OK;
}

ps_status_t psi_check_nonnegative(const char *name, double value)
{
    if (!isfinite(value) || value < 0)
        return psi_fail(PS_EINVAL, "%s is %g; it must be finite and not negative", name, value);
    return PS_OK;
}

ps_status_t psi_check_finite_array(const char *name, size_t count, const double *values)
{
    if (count > 0 && !values)
        return psi_fail(PS_EINVAL, "%s is NULL", name);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return psi_fail(PS_EINVAL, "%s[%zu] is %g; it must be finite", name, i, values[i]);
    return PS_OK;
}

ps_status_t psi_check_limit(const char *name, uint64_t count, uint64_t limit)
{
    if (count > limit)
        return psi_fail(PS_ELIMIT, "%s is %" PRIu64 "; the limit is %" PRIu64, name, count, limit);
    return PS_OK;
}

ps_status_t psi_check_capacity(const char *name, size_t capacity, size_t needed)
{
    if (capacity < needed)
        return psi_fail(PS_EINVAL, "%s has room for %zu, but %zu are needed", name, capacity,
                        needed);
    return PS_OK;
}
