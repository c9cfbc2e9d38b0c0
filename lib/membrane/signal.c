#include "membrane/signal.h"

#include "core/status.h"

#include <inttypes.h>
#include <math.h>

/* The Taylor series up to x^21, whose error on a quarter turn is 1e-18. */
double psi_sine_of_turns(double turns)
{
    static const double factors[] = {
        1.0 / (20 * 21), 1.0 / (18 * 19), 1.0 / (16 * 17), 1.0 / (14 * 15), 1.0 / (12 * 13),
        1.0 / (10 * 11), 1.0 / (8 * 9),   1.0 / (6 * 7),   1.0 / (4 * 5),   1.0 / (2 * 3)};
    double part = turns - rint(turns);
    if (fabs(part) > 0.25)
        part = copysign(0.5, part) - part;
    double x = 2 * M_PI * part, sum = 1;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        sum = 1 - x * x * factors[i] * sum;
    return x * sum;
}

static ps_status_t call_back(const psi_signal_t *signal, uint64_t id, double time, double *value)
{
    if (!signal->function)
        return psi_fail(PS_EINVAL,
                        "attachment %" PRIu64 " followed a callback when it was saved; "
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
    if (signal->amplitude != 0) {
        double turns = (signal->omega * time + signal->phase) / (2 * M_PI);
        *value += signal->amplitude * psi_sine_of_turns(turns);
    }
    if (!isfinite(*value))
        return psi_fail(PS_EINVAL, "the sinusoid of attachment %" PRIu64 " overflows at time %g",
                        id, time);
    return PS_OK;
}
