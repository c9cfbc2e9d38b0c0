/* BiCGStab, after van der Vorst, SIAM J. Sci. Stat. Comput. 13 (1992).  Each half of an iteration
 * takes one product, and may be the last. */
#include "linalg/iterative/bicgstab.h"

#include "simd/short_vector.h"

#include <math.h>

enum {
    MAX_ITERATIONS = 60
};

typedef struct {
    size_t stride;
    double *x, *residual, *shadow, *direction, *image, *residual_image;
    double norm, overlap; /* the residual's length, and its product with the shadow */
} search_t;

static void start(search_t *search)
{
    psi_doubles_t sum = {0};
    for (size_t i = 0, stride = search->stride; i < stride; i += PSI_DOUBLE_LANES) {
        psi_doubles_t b = psi_load(search->x + i);
        psi_store(search->residual + i, b);
        psi_store(search->shadow + i, b);
        psi_store(search->x + i, psi_broadcast(0));
        sum = psi_add_product(sum, b, b);
    }
    search->overlap = psi_total(sum);
    search->norm = sqrt(search->overlap);
}

/* Returns a . b, and a . a in *square. */
static double dot(size_t stride, const double *a, const double *b, double *square)
{
    psi_doubles_t mixed = {0}, own = {0};
    for (size_t i = 0; i < stride; i += PSI_DOUBLE_LANES) {
        mixed += psi_load(a + i) * psi_load(b + i);
        own += psi_load(a + i) * psi_load(a + i);
    }
    *square = psi_total(own);
    return psi_total(mixed);
}

/* Move x by a multiple of a vector whose product with A is `image`. */
static void move(search_t *search, double factor, const double *vector, const double *image)
{
    double *x = search->x, *residual = search->residual;
    const double *shadow = search->shadow;
    psi_doubles_t square = {0}, overlap = {0};
    for (size_t i = 0, stride = search->stride; i < stride; i += PSI_DOUBLE_LANES) {
        psi_store(x + i, psi_add_scaled(psi_load(x + i), factor, psi_load(vector + i)));
        psi_doubles_t r = psi_add_scaled(psi_load(residual + i), -factor, psi_load(image + i));
        psi_store(residual + i, r);
        square += r * r;
        overlap += r * psi_load(shadow + i);
    }
    search->norm = sqrt(psi_total(square));
    search->overlap = psi_total(overlap);
}

/* p = r + beta (p - omega A p), where `last` is the old p.  Returns its length. */
static double turn(const search_t *search, const double *last, double beta, double omega)
{
    const double *residual = search->residual, *image = search->image;
    double *direction = search->direction;
    psi_doubles_t square = {0};
    for (size_t i = 0, stride = search->stride; i < stride; i += PSI_DOUBLE_LANES) {
        psi_doubles_t p =
            psi_add_scaled(psi_load(residual + i), beta,
                           psi_add_scaled(psi_load(last + i), -omega, psi_load(image + i)));
        psi_store(direction + i, p);
        square += p * p;
    }
    return sqrt(psi_total(square));
}

static ps_status_t solve(const psi_operator_t *matrix, double *x, double tolerance)
{
    size_t stride = matrix->stride;
    double *room = matrix->vectors, square;
    search_t search = {stride,
                       x,
                       room,
                       room + stride,
                       room + 2 * stride,
                       room + 3 * stride,
                       .residual_image = room + 4 * stride};
    start(&search);
    if (search.norm == 0)
        return PS_OK;
    const double *direction = search.shadow;
    double length = search.norm;
    for (int iteration = 0; iteration < MAX_ITERATIONS && isfinite(length); iteration++) {
        PSI_TRY(matrix->apply(matrix->context, direction, length, search.image));
        double overlap = search.overlap;
        double alpha = overlap / dot(stride, search.image, search.shadow, &square);
        move(&search, alpha, direction, search.image);
        if (!(search.norm > tolerance && isfinite(search.norm)))
            break;
        PSI_TRY(
            matrix->apply(matrix->context, search.residual, search.norm, search.residual_image));
        double omega = dot(stride, search.residual_image, search.residual, &square);
        omega /= square;
        move(&search, omega, search.residual, search.residual_image);
        if (!(search.norm > tolerance))
            break;
        length = turn(&search, direction, search.overlap / overlap * alpha / omega, omega);
        direction = search.direction;
    }
    return search.norm <= tolerance ? PS_OK : PS_ECONVERGE;
}

const psi_bicgstab_kernels_t PSI_KERNEL_TABLE(psi_bicgstab_kernels) = {solve};
