#include "shape/limits.h"

ps_status_t psi_check_coordinate(const char *name, double value)
{
    if (!(fabs(value) <= PSI_LARGEST))
        return psi_fail(PS_EINVAL, "%s is %g, but must be finite and at most %g in magnitude", name,
                        value, PSI_LARGEST);
    return PS_OK;
}

ps_status_t psi_check_length(const char *name, double value)
{
    if (!(value >= PSI_SMALLEST && value <= PSI_LARGEST))
        return psi_fail(PS_EINVAL, "%s is %g, but must be positive, from %g to %g", name, value,
                        PSI_SMALLEST, PSI_LARGEST);
    return PS_OK;
}

ps_status_t psi_check_center(double x, double y)
{
    PSI_TRY(psi_check_coordinate("the centre's x", x));
    return psi_check_coordinate("the centre's y", y);
}

ps_status_t psi_check_extent(psi_box_t bounds, double least_share)
{
    double size = psi_box_size(bounds), magnitude = psi_box_magnitude(bounds);
    PSI_TRY(psi_check_coordinate("the shape's largest coordinate", magnitude));
    if (!(size >= PSI_SMALLEST && size >= least_share * magnitude))
        return psi_fail(PS_EINVAL,
                        "the shape is too small: its size is %g at a distance of %g from (0, 0)",
                        size, magnitude);
    return PS_OK;
}

ps_status_t psi_read_bounds(const double bounds[4], psi_box_t *box)
{
    static const char *const names[4] = {"xmin", "ymin", "xmax", "ymax"};
    for (int i = 0; i < 4; i++)
        PSI_TRY(psi_check_coordinate(names[i], bounds[i]));
    for (int i = 0; i < 2; i++)
        if (!(bounds[i] < bounds[i + 2]))
            return psi_fail(PS_EINVAL, "the shape is empty: %s is %g, which is not below %s, %g",
                            names[i], bounds[i], names[i + 2], bounds[i + 2]);
    *box = (psi_box_t){{bounds[0], bounds[1]}, {bounds[2], bounds[3]}};
    return PS_OK;
}
