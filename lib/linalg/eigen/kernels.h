/* The inner loops of dense eigenproblems.  They give the same bits on every instruction set: the
 * sums have one order at every vector width, and nothing is fused. */
#ifndef PSI_LINALG_EIGEN_KERNELS_H
#define PSI_LINALG_EIGEN_KERNELS_H

#include "core/status.h"
#include "simd/dispatch.h"

#include <stdbool.h>

enum {
    PSI_STRIP = 16 /* the columns of a strip, whose rows follow each other in memory */
};

/* Entry (i, j) is items[i * down + j * across]. */
typedef struct {
    const double *items;
    size_t down, across;
} psi_view_t;

static inline psi_view_t psi_by_rows(const double *items, size_t stride)
{
    return (psi_view_t){items, stride, 1};
}

static inline psi_view_t psi_transposed(const double *items, size_t stride)
{
    return (psi_view_t){items, 1, stride};
}

/* `left` is rows by terms, and `right` terms by columns. */
typedef struct {
    size_t rows, columns, terms;
    psi_view_t left, right;
    double *result;
    size_t stride;
    bool upper; /* the entries below the result's diagonal are not needed */
} psi_product_t;

typedef struct {
    double cosine, sine;
} psi_rotation_t;

/* The vectors of one pass over a symmetric matrix A. */
typedef struct {
    const double *v, *w; /* A loses v w^T + w v^T, */
    const double *next;  /* and then A next */
    double *image;       /* is added to this */
} psi_update_t;

typedef struct {
    /* result += left right.  It fails only if a poll does. */
    ps_status_t (*add_product)(const psi_product_t *product);
    /* sum += the sum over i < terms of factors[i] times row i, for rows of this length. */
    void (*add_rows)(size_t terms, const double *factors, size_t length, const double *rows,
                     double *sum);
    /* The share of an update that falls to row i of the upper triangle of an n by n matrix. */
    void (*update_row)(const psi_update_t *update, size_t n, size_t i, double *row);
    /* Apply the transpose of rotation i to rows i and i + 1 of a strip, from the last i to 0. */
    void (*rotate_strip)(size_t count, const psi_rotation_t *rotations, double *strip);
    /* Apply I - v v^T to a strip. */
    void (*reflect_strip)(size_t length, const double *v, double *strip);
} psi_eigen_kernels_t;

PSI_DECLARE_KERNELS(psi_eigen_kernels_t, psi_eigen_kernels);

#endif
