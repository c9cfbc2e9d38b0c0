/* Solutions of Helmholtz's equation at one wavenumber, of one symmetry class.  Each is the signed
 * sum of Y0(k |r - y|) over the mirror images of a source y outside the shape. */
#ifndef PSI_SPECTRUM_SCALING_BASIS_H
#define PSI_SPECTRUM_SCALING_BASIS_H

#include "spectrum/scaling/bessel.h"
#include "spectrum/scaling/quadrature.h"

enum {
    PSI_BASIS_BLOCK = 128
};

typedef struct {
    const psi_sector_t *sector;
    const psi_bessel_t *bessel;
    double k;
    size_t count;
    psi_point_t *sources; /* from the centre; the images of each follow it */
} psi_basis_t;

/* A function and its gradient at one point. */
typedef struct {
    double value;
    psi_point_t gradient;
} psi_jet_t;

/* At most how many functions a grading gives. */
size_t psi_basis_size(const psi_grading_t *grading, const psi_sector_t *sector);

/* Set the count and the sources.  Free those whether or not this succeeds. */
ps_status_t psi_basis_place(psi_basis_t *basis, const psi_grading_t *grading,
                            const psi_quadrature_t *quadrature);

/* The largest argument of Y0 for a basis at this wavenumber. */
double psi_basis_reach(const psi_sector_t *sector, double k);

/* At most a block of the functions, from number `first` on. */
void psi_basis_evaluate(const psi_basis_t *basis, psi_point_t r, size_t first, size_t count,
                        psi_jet_t *restrict jets);

/* The combination f of the functions, scaled to the wavenumber k: f(r k / basis->k). */
psi_jet_t psi_basis_combine(const psi_basis_t *basis, const double *coefficients, double k,
                            psi_point_t r);

#endif
