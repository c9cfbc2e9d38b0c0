#include "ode/driver/breaks.h"

#include <math.h>

double psi_enter_interval(psi_integrator_t *integrator, double direction)
{
    const psi_problem_t *problem = integrator->problem;
    size_t below = 0;
    for (size_t above = problem->break_count; below < above;) {
        size_t middle = below + (above - below) / 2;
        double time = problem->breaks[middle];
        if (direction > 0 ? time <= integrator->time : time < integrator->time)
            below = middle + 1;
        else
            above = middle;
    }
    double earlier = below > 0 ? problem->breaks[below - 1] : -INFINITY;
    double later = below < problem->break_count ? problem->breaks[below] : INFINITY;
    integrator->earliest = isinf(earlier) ? earlier : nextafter(earlier, INFINITY);
    integrator->latest = isinf(later) ? later : nextafter(later, -INFINITY);
    return direction > 0 ? later : earlier;
}
