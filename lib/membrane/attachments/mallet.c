#include "membrane/attachments/mallet.h"

#include "membrane/attachments/power.h"

ps_status_t psi_mallet_check(const psi_mallet_t *mallet)
{
    PSI_TRY(psi_check_positive("mass", mallet->mass));
    PSI_TRY(psi_check_positive("stiffness", mallet->stiffness));
    PSI_TRY(psi_check_finite("exponent", mallet->exponent));
    if (mallet->exponent < 1)
        return psi_fail(PS_EINVAL, "exponent is %g; it must be at least 1", mallet->exponent);
    PSI_TRY(psi_check_finite("height", mallet->thrown_height));
    PSI_TRY(psi_check_finite("velocity", mallet->thrown_velocity));
    return psi_check_nonnegative("a mallet's stored energy", mallet->psi);
}

void psi_mallet_restart(psi_mallet_t *mallet)
{
    mallet->height = mallet->thrown_height;
    mallet->velocity = mallet->thrown_velocity;
    mallet->psi = 0;
}

bool psi_collision_begin(psi_collision_t *collision, const psi_mallet_t *mallet)
{
    double compression = collision->surface - mallet->height;
    collision->slope = collision->force = collision->next_psi = collision->residual_work = 0;
    if (compression > 0)
        collision->slope = sqrt(mallet->stiffness) * sqrt((mallet->exponent + 1) / 2) *
                           psi_power(compression, (mallet->exponent - 1) / 2);
    return collision->slope > 0 || mallet->psi > 0;
}

/* Over two steps the compression grows by D - c f, and psi^2 by f times that.  Where the contact
 * ends, the force is the one that gives back exactly what was stored. */
void psi_collision_solve(psi_collision_t *collision, const psi_mallet_t *mallet, double unforced,
                         double compliance, double step)
{
    double growth = unforced - collision->earlier_surface - 2 * step * mallet->velocity;
    double yield = compliance + step * step / mallet->mass;
    double slope = collision->slope, psi = mallet->psi;
    if (slope > 0) {
        double softness = 4 / slope;
        collision->force = (softness * psi + growth) / (softness / slope + yield);
        collision->next_psi = 2 * collision->force / slope - psi;
        if (collision->next_psi >= 0)
            return;
    }
    double root = sqrt(growth * growth + 4 * yield * psi * psi);
    collision->force = growth < 0 ? 2 * psi * psi / (root - growth) : (growth + root) / (2 * yield);
    collision->next_psi = 0;
}

/* Residual work goes into the kinetic energy, so that the total stays exact. */
void psi_collision_end(psi_collision_t *collision, psi_mallet_t *mallet, double gravity,
                       double step)
{
    mallet->velocity += step * (collision->force / mallet->mass - gravity);
    mallet->height += step * (mallet->velocity + step * gravity / 2);
    if (collision->residual_work != 0) {
        double square =
            mallet->velocity * mallet->velocity + 2 * collision->residual_work / mallet->mass;
        mallet->velocity = copysign(sqrt(fmax(square, 0)), mallet->velocity);
    }
    mallet->psi = collision->next_psi;
    collision->earlier_surface = collision->surface;
    collision->surface = collision->next_surface;
}

double psi_mallet_energy(const psi_mallet_t *mallet, double gravity)
{
    return mallet->mass * (mallet->velocity * mallet->velocity / 2 + gravity * mallet->height) +
           mallet->psi * mallet->psi / 2;
}
