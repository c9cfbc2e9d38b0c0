/* The physical parameters, and the time step and scheme that follow from them. */
#ifndef PSI_MEMBRANE_MODEL_PARAMETERS_H
#define PSI_MEMBRANE_MODEL_PARAMETERS_H

#include "membrane/model/operator.h"

#include <physsim/membrane.h>

/* The greatest ratio of the two tensions, and of two densities. */
#define PSI_MAX_CONTRAST 1e12

typedef struct {
    double tension_x, tension_y;
    double density; /* the least, where it varies */
    double drag;    /* the greatest */
    double viscosity, gravity;
    ps_damping_t damping;
    bool automatic;
    double step;
} psi_parameters_t;

double psi_stability_limit(const psi_parameters_t *parameters, double spacing);

/* Check them all, and set the step if it is automatic. */
ps_status_t psi_parameters_resolve(psi_parameters_t *parameters, double spacing);

bool psi_parameters_equal(const psi_parameters_t *first, const psi_parameters_t *second);
psi_scheme_t psi_parameters_scheme(const psi_parameters_t *parameters, double spacing);

/* dt^2 / (rho h^2): how far a unit force on a node moves it in a step. */
double psi_compliance(const psi_parameters_t *parameters, double spacing);

#endif
