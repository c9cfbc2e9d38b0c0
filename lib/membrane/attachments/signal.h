/* A value that varies in time. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_SIGNAL_H
#define PSI_MEMBRANE_ATTACHMENTS_SIGNAL_H

#include <physsim/membrane.h>

#include <stdbool.h>

/* offset + amplitude sin(omega t + phase), or else a callback. */
typedef struct {
    double offset, amplitude, omega, phase;
    bool is_callback;
    ps_signal_fn function; /* may be missing after a restore */
    void *user;
} psi_signal_t;

/* The id is for the message. */
ps_status_t psi_signal_evaluate(const psi_signal_t *signal, uint64_t id, double time,
                                double *value);

#endif
