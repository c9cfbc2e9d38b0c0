/* Faster operations for SUNDIALS' serial vector. */
#ifndef BENCH_ODE_CVODE_VECTORS_H
#define BENCH_ODE_CVODE_VECTORS_H

#include <sundials/sundials_nvector.h>

/* Its clones inherit them. */
void use_native_operations(N_Vector vector);

#endif
