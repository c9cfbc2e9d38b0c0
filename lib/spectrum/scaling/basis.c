/* The method of fundamental solutions (Barnett and Betcke, J. Comput. Phys. 227, 2008).  Y0 alone
 * keeps the matrices real.  Sources of it on a curve fail to make one wave wherever the curve
 * itself resonates, so a few more lie scattered further out. */
#include "spectrum/scaling/basis.h"

#include "core/memory.h"
#include "core/progress.h"
#include "geometry/angle.h"
#include "shape/query/contains.h"

#include <string.h>

enum {
    SCATTERED_SOURCES = 4,
    PLACINGS = 4 /* of a source that comes too near another part of the rim, each half as far out */
};

/* The scattered sources lie within this many radii of the centre. */
static const double outermost = 2.2;

static double source_measure(const psi_grading_t *grading, const psi_sector_t *sector, size_t side)
{
    return psi_grading_measure(grading, PSI_ALONG_SOURCES, sector->sides[side].length);
}

size_t psi_basis_size(const psi_grading_t *grading, const psi_sector_t *sector)
{
    double span = source_measure(grading, sector, 1) - source_measure(grading, sector, 0);
    return (size_t)ceil(span * grading->density) + SCATTERED_SOURCES;
}

double psi_basis_reach(const psi_sector_t *sector, double k)
{
    return k * (outermost + 1.1) * sector->center.radius;
}

static void add_source(psi_basis_t *basis, psi_point_t source)
{
    size_t copies = basis->sector->copies;
    for (size_t copy = 0; copy < copies; copy++)
        basis->sources[basis->count * copies + copy] =
            psi_sector_image(basis->sector, copy, source);
    basis->count++;
}

static bool is_clear(const psi_quadrature_t *quadrature, psi_point_t source, double clearance)
{
    for (size_t i = 0; i < quadrature->count; i++)
        if (psi_is_near(source, quadrature->nodes[i].r, clearance))
            return false;
    return true;
}

/* At a corner the normal swings from one wall's to the next. */
static psi_rim_point_t find_foot(const psi_grading_t *grading, double measure, double *distance)
{
    double share;
    psi_knot_t knot = psi_grading_find(grading, PSI_ALONG_SOURCES, measure, &share);
    const psi_sample_t *sample = &grading->rim->samples[knot.sample];
    *distance = knot.distance;
    if (sample[0].length < sample[1].length)
        return psi_rim_locate(grading->rim, knot.measures[PSI_ARC_LENGTH]);
    return (psi_rim_point_t){sample->at.point,
                             psi_multiply(psi_direction(share * sample->turn), sample->at.normal)};
}

static ps_status_t place_source(psi_basis_t *basis, const psi_grading_t *grading,
                                const psi_quadrature_t *quadrature, double measure)
{
    const psi_rim_t *rim = grading->rim;
    double distance;
    psi_rim_point_t foot = find_foot(grading, measure, &distance);
    for (int placing = 0; placing < PLACINGS; placing++) {
        psi_point_t point = psi_along(foot.point, distance, foot.normal);
        psi_point_t source = psi_subtract(point, basis->sector->center.point);
        bool inside;
        PSI_TRY(psi_shape_holds(rim->shape, psi_rim_to_shape(rim, point), PSI_BOUNDARY_EITHER,
                                &inside));
        if (!inside && is_clear(quadrature, source, distance / 2)) {
            add_source(basis, source);
            break;
        }
        distance /= 2;
    }
    return PS_OK;
}

ps_status_t psi_basis_place(psi_basis_t *basis, const psi_grading_t *grading,
                            const psi_quadrature_t *quadrature)
{
    const psi_sector_t *sector = basis->sector;
    size_t size = psi_basis_size(grading, sector), on_curve = size - SCATTERED_SOURCES;
    basis->count = 0;
    basis->sources = psi_allocate(size * sector->copies, sizeof *basis->sources);
    if (!basis->sources)
        return PS_ENOMEM;
    double start = source_measure(grading, sector, 0);
    double step = (source_measure(grading, sector, 1) - start) / (double)on_curve;
    for (size_t i = 0; i < on_curve; i++) {
        PSI_TRY(place_source(basis, grading, quadrature, start + ((double)i + 0.5) * step));
        PSI_TRY(psi_poll_round(i));
    }
    /* Steps of the golden angle miss every mirror. */
    for (int i = 1; i <= SCATTERED_SOURCES; i++)
        add_source(basis, psi_scale((outermost - 0.1 * i) * sector->center.radius,
                                    psi_direction_of_turns(i * (3 - sqrt(5)) / 2)));
    return PS_OK;
}

/* Two short loops let the processor overlap more sources than one long loop would. */
void psi_basis_evaluate(const psi_basis_t *basis, psi_point_t r, size_t first, size_t count,
                        psi_jet_t *restrict jets)
{
    const psi_bessel_t bessel = *basis->bessel;
    size_t copies = basis->sector->copies;
    double k = basis->k;
    memset(jets, 0, count * sizeof *jets);
    for (size_t copy = 0; copy < copies; copy++) {
        const psi_point_t *sources = basis->sources + first * copies + copy;
        double sign = psi_sector_sign(basis->sector, copy), distances[PSI_BASIS_BLOCK];
        for (size_t i = 0; i < count; i++)
            distances[i] = psi_distance(r, sources[i * copies]);
        for (size_t i = 0; i < count; i++) {
            psi_y0_t wave = sign * psi_bessel_y0(&bessel, k * distances[i]);
            psi_point_t away = psi_subtract(r, sources[i * copies]);
            jets[i].value += wave[0];
            jets[i].gradient = psi_along(jets[i].gradient, k / distances[i] * wave[1], away);
        }
    }
}

psi_jet_t psi_basis_combine(const psi_basis_t *basis, const double *coefficients, double k,
                            psi_point_t r)
{
    double scale = k / basis->k;
    psi_jet_t sum = {0}, jets[PSI_BASIS_BLOCK];
    for (size_t first = 0; first < basis->count; first += PSI_BASIS_BLOCK) {
        size_t count = psi_min_size(PSI_BASIS_BLOCK, basis->count - first);
        psi_basis_evaluate(basis, psi_scale(scale, r), first, count, jets);
        for (size_t i = 0; i < count; i++) {
            sum.value += coefficients[first + i] * jets[i].value;
            sum.gradient = psi_along(sum.gradient, coefficients[first + i], jets[i].gradient);
        }
    }
    return (psi_jet_t){sum.value, psi_scale(scale, sum.gradient)};
}
