/* False position with the Illinois rule (Dowell and Jarratt, BIT 11, 1971), which halves the
 * weight of an end that stays put.  Whenever three tries fail to halve the bracket, it bisects. */
#include "core/root_bracket.h"

#include <float.h>
#include <math.h>

/* The secant's root, kept off both ends so that the far end also moves once the near one has
 * converged. */
static double secant_point(const psi_bracket_t *bracket, double inside_weight,
                           double outside_weight, double width)
{
    double span = bracket->outside - bracket->inside;
    double rounding = DBL_EPSILON * fmax(fabs(bracket->inside), fabs(bracket->outside));
    double margin = fmin(0.5, fmax(width / 2, rounding) / fabs(span));
    double share = inside_weight / (inside_weight - outside_weight);
    return bracket->inside + span * fmin(fmax(share, margin), 1 - margin);
}

bool psi_narrow_bracket(psi_bracket_t *bracket, psi_scalar_fn function, void *context, double width)
{
    double inside_weight = bracket->inside_value, outside_weight = bracket->outside_value;
    double earlier_span = INFINITY;
    bool moved_inside = false;
    for (unsigned attempt = 0;; attempt++) {
        double span = fabs(bracket->outside - bracket->inside);
        double x = bracket->inside + (bracket->outside - bracket->inside) / 2;
        if (!(span > width) || x == bracket->inside || x == bracket->outside)
            return true;
        if (attempt % 4 == 0)
            earlier_span = span;
        if (attempt % 4 != 3 || span <= earlier_span / 2)
            x = secant_point(bracket, inside_weight, outside_weight, width);

        double value = function(x, context);
        if (isnan(value))
            return false;
        double damping = attempt > 0 && moved_inside == (value >= 0) ? 0.5 : 1;
        moved_inside = value >= 0;
        if (moved_inside) {
            bracket->inside = x;
            bracket->inside_value = inside_weight = value;
            outside_weight *= damping;
        } else {
            bracket->outside = x;
            bracket->outside_value = outside_weight = value;
            inside_weight *= damping;
        }
    }
}
