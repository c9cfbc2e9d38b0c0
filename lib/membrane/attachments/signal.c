#include "membrane/attachments/signal.h"

#include "core/status.h"
#include "geometry/angle.h"

#include <inttypes.h>
#include <math.h>

static ps_status_t call_back(const psi_signal_t *signal, uint64_t id, double time, double *value)
{
    if (!signal->function)
        return psi_fail(PS_EINVAL,
                        "attachment %" PRIu64 " had a callback as its signal when it was saved; "
                        "give it one with ps_membrane_set_signal",
                        id);
    *value = signal->function(time, signal->user);
    if (!isfinite(*value))
        return psi_fail(PS_ECALLBACK, "the signal of attachment %" PRIu64 " returned %g at time %g",
                        id, *value, time);
    return PS_OK;
}

ps_status_t psi_signal_evaluate(const psi_signal_t *signal, uint64_t id, double time, double *value)
{
    if (signal->is_callback)
        return call_back(signal, id, time, value);
    *value = signal->offset;
    if (signal->amplitude != 0) /* not with libm, whose last bit depends on the processor */
        *value += signal->amplitude * psi_direction(signal->omega * time + signal->phase).y;
    if (!isfinite(*value))
        return psi_fail(PS_EINVAL, "the sinusoid of attachment %" PRIu64 " overflows at time %g",
                        id, time);
    return PS_OK;
}
