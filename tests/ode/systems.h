/* Small systems with closed-form solutions, and shorthand for setting up handles. */
#ifndef TESTS_ODE_SYSTEMS_H
#define TESTS_ODE_SYSTEMS_H

#include "support/support.h"

#include "ode/problems.h"

/* y' = k y, where `user` points to k. */
int growth(double t, const double *y, double *dydt, void *user);

/* (sin t, cos t) from (0, 1). */
int rotation(double t, const double *y, double *dydt, void *user);

/* Height and velocity under a gravity of 2. */
int falling(double t, const double *y, double *dydt, void *user);

/* y[0] less the level that `user` points to, or less 0 if that is NULL. */
double height(double t, const double *y, void *user);

/* A handle at t = 0, whose two tolerances are equal. */
ps_ode_t *start_system(size_t n, ps_ode_rhs_fn rhs, void *user, const double *y, double tolerance);

/* A handle at the start of a standard problem, with its layout, mass and scale. */
ps_ode_t *start_problem(const problem_t *problem, double tolerance, bool with_jacobian);

double digits_of(ps_ode_t *ode, const problem_t *problem);
double component_of(const ps_ode_t *ode, size_t index);
uint64_t counter_of(const ps_ode_t *ode, ps_ode_counter_t counter);
void assert_same_state(const ps_ode_t *first, const ps_ode_t *second);

#endif
