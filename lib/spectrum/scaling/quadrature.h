/* Gauss-Legendre panels along the rim of a sector, which end at its joints. */
#ifndef PSI_SPECTRUM_SCALING_QUADRATURE_H
#define PSI_SPECTRUM_SCALING_QUADRATURE_H

#include "spectrum/scaling/grading.h"

enum {
    PSI_MAX_GAUSS_POINTS = 24
};

/* Row n - 1 is the rule with n points, from 0 to 1. */
typedef struct {
    double points[PSI_MAX_GAUSS_POINTS][PSI_MAX_GAUSS_POINTS];
    double weights[PSI_MAX_GAUSS_POINTS][PSI_MAX_GAUSS_POINTS];
} psi_gauss_rules_t;

void psi_find_gauss_rules(psi_gauss_rules_t *rules);

typedef struct {
    psi_point_t r, normal; /* r is measured from the centre */
    double weight;         /* it stands for all the copies of the sector */
} psi_node_t;

typedef struct {
    psi_node_t *nodes;
    size_t count, capacity;
} psi_quadrature_t;

/* Free its nodes whether or not this succeeds. */
ps_status_t psi_quadrature_create(psi_quadrature_t *quadrature, const psi_gauss_rules_t *rules,
                                  const psi_grading_t *grading, const psi_sector_t *sector);

#endif
