/* A mass that meets the membrane through a power-law spring.
 *
 * With e the compression, the force is stiffness max(e, 0)^exponent.  The stored energy is carried
 * as psi^2 / 2, which makes the step linear in the force and conserves energy at any stiffness:
 * the method of invariant energy quadratisation. */
#ifndef PSI_MEMBRANE_ATTACHMENTS_MALLET_H
#define PSI_MEMBRANE_ATTACHMENTS_MALLET_H

#include "core/status.h"

#include <stdbool.h>

typedef struct {
    double mass, stiffness, exponent;
    double thrown_height, thrown_velocity;
    double height, psi;
    double velocity; /* with the force of the steps that have been taken, and no more */
} psi_mallet_t;

/* One step of a mallet.  The surface is the membrane's mean height under it. */
typedef struct {
    double earlier_surface, surface, next_surface;
    double slope;      /* of psi, with respect to the compression */
    double compliance; /* how far a unit force moves the surface in the step */
    double force, next_psi;
    /* Among mallets that overlap: the last change of the force, and any work that the membrane did
     * beyond what was solved for. */
    double correction, residual_work;
} psi_collision_t;

ps_status_t psi_mallet_check(const psi_mallet_t *mallet);

/* Put it back as it was last thrown. */
void psi_mallet_restart(psi_mallet_t *mallet);

/* Begin a step without force, and tell whether there may be one. */
bool psi_collision_begin(psi_collision_t *collision, const psi_mallet_t *mallet);

/* Find the force, for a surface that would go to `unforced` without it. */
void psi_collision_solve(psi_collision_t *collision, const psi_mallet_t *mallet, double unforced,
                         double compliance, double step);

/* Move the mallet, and make the collision ready for the next step. */
void psi_collision_end(psi_collision_t *collision, psi_mallet_t *mallet, double gravity,
                       double step);

/* Kinetic, gravitational and stored, half a step ago, as the scheme conserves it. */
double psi_mallet_energy(const psi_mallet_t *mallet, double gravity);

#endif
