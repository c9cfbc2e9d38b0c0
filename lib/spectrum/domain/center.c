/* The support is a concave function of the point, and the radius a convex one.  So the merit has
 * one peak along any line, and nested golden-section searches find it. */
#include "spectrum/domain/center.h"

#include "core/progress.h"

enum {
    SECTIONS = 32
};

/* The weight 1 / r.n must stay within this of its least. */
static const double least_merit = 2e-3;

typedef struct {
    const psi_rim_t *rim;
    psi_point_t point;
    ps_status_t status;
} search_t;

psi_center_t psi_center_at(const psi_rim_t *rim, psi_point_t point)
{
    double square = 0, support = INFINITY;
    for (size_t i = 0; i < rim->count; i++) {
        psi_point_t r = psi_subtract(rim->samples[i].at.point, point);
        square = psi_max(square, psi_dot(r, r));
        support = psi_min(support, psi_dot(r, rim->samples[i].at.normal));
    }
    return (psi_center_t){point, sqrt(square), support};
}

static double merit_of(psi_center_t center)
{
    return center.support > 0 ? center.support / center.radius : center.support;
}

/* The peak between -1/2 and 1/2.  Its place is the last that the function is given. */
static double maximize(double (*function)(search_t *, double), search_t *search)
{
    const double golden = (sqrt(5) - 1) / 2;
    double near = 0.5, far = -0.5, best = far + golden, best_value = function(search, best);
    for (int section = 0; section < SECTIONS && search->status == PS_OK; section++) {
        double probe = near + golden * (far - near), value = function(search, probe);
        if (value > best_value) {
            near = best;
            best = probe;
            best_value = value;
        } else {
            far = near;
            near = probe;
        }
    }
    return function(search, best);
}

static double merit_at_y(search_t *search, double y)
{
    search->point.y = y;
    return merit_of(psi_center_at(search->rim, search->point));
}

static double best_merit_at_x(search_t *search, double x)
{
    if (search->status == PS_OK)
        search->status = psi_poll();
    search->point.x = x;
    return maximize(merit_at_y, search);
}

ps_status_t psi_find_center(const psi_rim_t *rim, psi_center_t *center)
{
    search_t search = {.rim = rim};
    double merit = maximize(best_merit_at_x, &search);
    PSI_TRY(search.status);
    if (!(merit > 0))
        return psi_fail(PS_EINVAL,
                        "the shape is not star-shaped, as the scaling method needs: its whole "
                        "boundary is not visible from any one point" PSI_USE_THE_GRID);
    if (merit < least_merit)
        return psi_fail(
            PS_EINVAL,
            "the shape is too thin, or only barely star-shaped, for the scaling method: a tangent "
            "passes within %.2g of its radius from the best centre" PSI_USE_THE_GRID,
            merit);
    *center = psi_center_at(rim, search.point);
    return PS_OK;
}
