#include "shape/raycast/hit_rules.h"
#include "shape/model.h"
#include "shape/query/contains.h"

/* The direction of a curve that sets out along a wall does not tell which side it takes.  The
 * wall's own test, which found that it leaves, does. */
static bool is_along(psi_point_t normal, psi_point_t heading)
{
    return fabs(psi_dot(heading, normal)) <= 2 * PSI_PARALLEL * psi_norm(heading);
}

bool psi_clears_corner(const psi_corner_t *corner, psi_point_t normal, const psi_curve_t *curve,
                       double u)
{
    if (!corner || !psi_is_near(curve->origin, corner->point, 2 * corner->zone))
        return false;
    psi_point_t heading = psi_curve_tangent(curve, u);
    if (psi_magnitude(heading) == 0)
        heading = curve->bend; /* it falls from rest */
    else if (psi_dot(heading, curve->velocity) < 0 &&
             !psi_curve_is_at_origin(curve, u, 4 * corner->zone))
        return false; /* it was thrown straight up, and has come back */
    bool follows_wall = is_along(normal, heading) && psi_dot(heading, corner->bisector) < 0;
    if (corner->reentrant && psi_corner_admits(corner, heading) && !follows_wall)
        return true;
    return psi_curve_is_at_origin(curve, u, 4 * corner->zone) && psi_twin_admits(corner, heading);
}

ps_status_t psi_is_far_face(const ps_shape_t *shape, const psi_site_t *site,
                            const psi_curve_t *curve, bool *far)
{
    *far = false;
    if (is_along(site->normal, curve->velocity) || psi_dot(site->normal, curve->velocity) > 0)
        return PS_OK;
    *far = shape->pieces[site->piece].two_sided;
    if (*far)
        return PS_OK;
    psi_point_t behind = psi_along(site->point, -PSI_HIT_RADIUS * shape->tolerance, site->normal);
    return psi_shape_holds(shape, behind, PSI_BOUNDARY_OUTSIDE, far);
}
