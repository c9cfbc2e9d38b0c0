#include "billiard/measure/birkhoff.h"

ps_status_t psi_birkhoff_particle(const ps_shape_t *shape, psi_birkhoff_t place, double speed,
                                  double row[4])
{
    double perimeter = ps_shape_perimeter(shape), s = fmod(place.s, perimeter);
    psi_site_t site;
    PSI_TRY(psi_boundary_site(shape, s < 0 ? s + perimeter : s, &site));
    psi_point_t direction = psi_birkhoff_direction(site.normal, place.p);
    row[0] = site.point.x;
    row[1] = site.point.y;
    row[2] = speed * direction.x;
    row[3] = speed * direction.y;
    return PS_OK;
}
