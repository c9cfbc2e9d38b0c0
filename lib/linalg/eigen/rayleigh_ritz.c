/* With W G W^T = I, the eigenvectors y of W H W^T give q = W^T y. */
#include "linalg/eigen/rayleigh_ritz.h"

#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

ps_status_t psi_ritz_create(psi_ritz_t *ritz, size_t count)
{
    *ritz = (psi_ritz_t){.count = count, .basis.count = count};
    size_t size = count * count;
    ritz->gram = psi_allocate(4 * size + 3 * count, sizeof *ritz->gram);
    ritz->basis.order = psi_allocate(count, sizeof *ritz->basis.order);
    if (!ritz->gram || !ritz->basis.order)
        return PS_ENOMEM;
    ritz->projection = ritz->gram + size;
    ritz->vectors = ritz->gram + 2 * size;
    ritz->basis.rows = ritz->gram + 3 * size;
    ritz->basis.spare = ritz->gram + 4 * size;
    return psi_qr_create(&ritz->qr, count);
}

void psi_ritz_release(psi_ritz_t *ritz)
{
    free(ritz->gram);
    free(ritz->basis.order);
    psi_qr_release(&ritz->qr);
}

static ps_status_t mirror(size_t n, double *matrix)
{
    size_t work = 0;
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < a; b++)
            matrix[a * n + b] = matrix[b * n + a];
        PSI_TRY(psi_poll_work(&work, a));
    }
    return PS_OK;
}

/* The result's rows follow each other. */
static ps_status_t multiply(const psi_ritz_t *ritz, psi_product_t product, double *result)
{
    product.result = result;
    product.stride = product.columns;
    PSI_TRY(psi_clear(result, product.rows * product.columns * sizeof *result));
    return ritz->qr.kernels->add_product(&product);
}

ps_status_t psi_ritz_find_values(psi_ritz_t *ritz, psi_dependence_t dependence)
{
    PSI_TRY(psi_orthonormalize(ritz->qr.kernels, ritz->gram, &ritz->basis));
    size_t n = ritz->count, kept = dependence == PSI_DROP_DEPENDENT ? ritz->basis.rank : n;
    PSI_TRY(mirror(n, ritz->projection));
    psi_product_t half = {kept, n, n, psi_by_rows(ritz->basis.rows, n),
                          .right = psi_by_rows(ritz->projection, n)};
    PSI_TRY(multiply(ritz, half, ritz->gram));
    psi_product_t whole = {
        kept,         kept, n, psi_by_rows(ritz->gram, n), psi_transposed(ritz->basis.rows, n),
        .upper = true};
    PSI_TRY(multiply(ritz, whole, ritz->projection));
    return psi_qr_find_values(&ritz->qr, kept, ritz->projection);
}

ps_status_t psi_ritz_find_vectors(psi_ritz_t *ritz, size_t first, size_t count)
{
    size_t n = ritz->count, kept = ritz->qr.count;
    PSI_TRY(psi_qr_find_vectors(&ritz->qr, first, count, kept, ritz->gram));
    psi_product_t product = {count, n, kept, psi_by_rows(ritz->gram, kept),
                             .right = psi_by_rows(ritz->basis.rows, n)};
    return multiply(ritz, product, ritz->vectors);
}
