/* Random starts on the boundary and in a beam. */
#include "billiard/measure/birkhoff.h"
#include "billiard/run/ensemble.h"

#include <physsim/billiard_measure.h>

typedef struct {
    double speed, start, length;
} arc_t;

static ps_status_t draw_on_arc(const psi_table_t *table, const void *context, size_t index,
                               double row[4])
{
    const arc_t *arc = context;
    psi_birkhoff_t place = {arc->start + arc->length * psi_start_draw(table, index, 0),
                            2 * psi_start_draw(table, index, 1) - 1};
    return psi_birkhoff_particle(table->shape, place, arc->speed, row);
}

ps_status_t ps_billiard_scatter_on_boundary(ps_billiard_t *billiard, size_t count, double speed,
                                            double arc_start, double arc_length)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_length("the speed", speed));
    PSI_TRY(psi_check_finite("the start of the arc", arc_start));
    PSI_TRY(psi_check_nonnegative("the length of the arc", arc_length));
    double perimeter = billiard->table.summary.perimeter;
    if (arc_length > perimeter * (1 + 1e-8)) /* the caller's perimeter may be a rounded one */
        return psi_fail(PS_EINVAL, "an arc of length %.17g is longer than the perimeter, %.17g",
                        arc_length, perimeter);
    arc_t arc = {speed, fmod(arc_start, perimeter), psi_min(arc_length, perimeter)};
    return psi_billiard_populate(billiard, count, draw_on_arc, &arc);
}

typedef struct {
    psi_point_t center, velocity, across;
    double spread;
} beam_t;

static ps_status_t draw_in_beam(const psi_table_t *table, const void *context, size_t index,
                                double row[4])
{
    const beam_t *beam = context;
    double offset = psi_start_draw(table, index, 0) - 0.5;
    double angle = beam->spread * (psi_start_draw(table, index, 1) - 0.5);
    psi_point_t position = psi_along(beam->center, offset, beam->across);
    psi_point_t velocity = psi_multiply(psi_direction(angle), beam->velocity);
    row[0] = position.x;
    row[1] = position.y;
    row[2] = velocity.x;
    row[3] = velocity.y;
    return PS_OK;
}

ps_status_t ps_billiard_scatter_beam(ps_billiard_t *billiard, size_t count, const double axis[4],
                                     double width, double spread)
{
    PSI_ENTER(billiard);
    PSI_REQUIRE_POINTER(axis);
    PSI_TRY(psi_check_finite_array("axis", 4, axis));
    psi_point_t velocity = {axis[2], axis[3]};
    PSI_TRY(psi_check_length("the speed", psi_norm(velocity)));
    PSI_TRY(psi_check_nonnegative("the width", width));
    if (!(spread >= 0 && spread <= PSI_TURN))
        return psi_fail(PS_EINVAL, "the spread is %g, but must be from 0 to 2 pi radians", spread);
    beam_t beam = {
        {axis[0], axis[1]}, velocity, psi_scale(width, psi_left(psi_unit(velocity))), spread};
    return psi_billiard_populate(billiard, count, draw_in_beam, &beam);
}
