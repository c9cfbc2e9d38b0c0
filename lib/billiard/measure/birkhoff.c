#include "billiard/measure/birkhoff.h"

psi_birkhoff_t psi_birkhoff_at(const ps_shape_t *shape, const psi_site_t *site,
                               psi_point_t velocity)
{
    double s = psi_max(psi_boundary_length(shape, site), 0), speed = psi_norm(velocity);
    double perimeter = ps_shape_perimeter(shape);
    double p = speed > 0 ? psi_dot(velocity, psi_right(site->normal)) / speed : 0;
    return (psi_birkhoff_t){s < perimeter ? s : nextafter(perimeter, 0),
                            psi_max(-1, psi_min(p, 1))};
}

ps_status_t psi_birkhoff_particle(const ps_shape_t *shape, psi_birkhoff_t place, double speed,
                                  double row[4])
{
    double perimeter = ps_shape_perimeter(shape), s = fmod(place.s, perimeter), p = place.p;
    psi_site_t site;
    PSI_TRY(psi_boundary_site(shape, s < 0 ? s + perimeter : s, &site));
    psi_point_t direction =
        psi_along(psi_scale(p, psi_right(site.normal)), sqrt((1 - p) * (1 + p)), site.normal);
    row[0] = site.point.x;
    row[1] = site.point.y;
    row[2] = speed * direction.x;
    row[3] = speed * direction.y;
    return PS_OK;
}
