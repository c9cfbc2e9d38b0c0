#include "linalg/eigen/kernels.h"

#include "core/minmax.h"
#include "core/progress.h"
#include "simd/vector.h"

#include <string.h>

enum {
    LANES = PSI_DOUBLE_LANES,
    PARTIAL_SUMS = 8,
    STRIP_VECTORS = PSI_STRIP / LANES,
    /* A tile of a product stays in registers, a panel of its right factor in the first cache, and a
     * block of its left factor in the second (Goto and van de Geijn, ACM TOMS 34, 2008). */
    TILE_ROWS = 6,
    TILE_COLUMNS = 2 * LANES,
    BLOCK = 192
};

typedef struct {
    size_t column, columns, term, terms;
    _Alignas(64) double items[BLOCK][TILE_COLUMNS];
} panel_t;

static void pack_panel(psi_view_t right, panel_t *panel)
{
    const double *corner = right.items + panel->term * right.down + panel->column * right.across;
    bool is_contiguous = right.across == 1 && panel->columns == TILE_COLUMNS;
    for (size_t p = 0; p < panel->terms; p++) {
        const double *row = corner + p * right.down;
        if (is_contiguous)
            memcpy(panel->items[p], row, sizeof panel->items[p]);
        else
            for (size_t j = 0; j < TILE_COLUMNS; j++)
                panel->items[p][j] = j < panel->columns ? row[j * right.across] : 0;
    }
}

static void add_tile(const psi_product_t *product, const panel_t *panel, size_t row, size_t rows)
{
    const psi_view_t left = product->left;
    const double *factors[TILE_ROWS];
    psi_doubles_t sums[TILE_ROWS][2];
    PSI_UNROLL
    for (size_t i = 0; i < TILE_ROWS; i++) {
        factors[i] = left.items + (i < rows ? row + i : row) * left.down;
        sums[i][0] = sums[i][1] = psi_broadcast(0);
    }
    for (size_t p = 0, at = panel->term * left.across; p < panel->terms; p++, at += left.across) {
        psi_doubles_t low = psi_load(panel->items[p]), high = psi_load(panel->items[p] + LANES);
        PSI_UNROLL
        for (size_t i = 0; i < TILE_ROWS; i++) {
            sums[i][0] += factors[i][at] * low;
            sums[i][1] += factors[i][at] * high;
        }
    }
    double tile[TILE_ROWS][TILE_COLUMNS];
    PSI_UNROLL
    for (size_t i = 0; i < TILE_ROWS; i++) {
        psi_store(tile[i], sums[i][0]);
        psi_store(tile[i] + LANES, sums[i][1]);
    }
    for (size_t i = 0; i < rows; i++) {
        double *target = product->result + (row + i) * product->stride + panel->column;
        for (size_t j = 0; j < panel->columns; j++)
            target[j] += tile[i][j];
    }
}

static void add_block(const psi_product_t *product, size_t first_row, size_t first_term)
{
    panel_t panel;
    panel.term = first_term;
    panel.terms = psi_min_size(BLOCK, product->terms - first_term);
    for (size_t j = product->upper ? first_row : 0; j < product->columns; j += TILE_COLUMNS) {
        panel.column = j;
        panel.columns = psi_min_size(TILE_COLUMNS, product->columns - j);
        pack_panel(product->right, &panel);
        size_t end = psi_min_size(first_row + BLOCK, product->rows);
        if (product->upper)
            end = psi_min_size(end, j + TILE_COLUMNS);
        for (size_t i = first_row; i < end; i += TILE_ROWS)
            add_tile(product, &panel, i, psi_min_size(TILE_ROWS, end - i));
    }
}

static ps_status_t add_product(const psi_product_t *product)
{
    for (size_t term = 0; term < product->terms; term += BLOCK)
        for (size_t row = 0; row < product->rows; row += BLOCK) {
            add_block(product, row, term);
            PSI_TRY(psi_poll());
        }
    return PS_OK;
}

PSI_INLINE void add_some_rows(size_t terms, const double *factors, size_t length,
                              const double *rows, double *restrict sum)
{
    size_t j = 0;
    for (; j + LANES <= length; j += LANES) {
        psi_doubles_t total = psi_load(sum + j);
        PSI_UNROLL
        for (size_t i = 0; i < terms; i++)
            total += factors[i] * psi_load(rows + i * length + j);
        psi_store(sum + j, total);
    }
    for (; j < length; j++)
        for (size_t i = 0; i < terms; i++)
            sum[j] += factors[i] * rows[i * length + j];
}

static void add_rows(size_t terms, const double *factors, size_t length, const double *rows,
                     double *sum)
{
    size_t i = 0;
    for (; i + 8 <= terms; i += 8)
        add_some_rows(8, factors + i, length, rows + i * length, sum);
    for (; i < terms; i++)
        add_some_rows(1, factors + i, length, rows + i * length, sum);
}

static double add_up(const psi_doubles_t *sums)
{
    double lanes[PARTIAL_SUMS];
    memcpy(lanes, sums, sizeof lanes);
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

static void update_row(const psi_update_t *update, size_t n, size_t i, double *row)
{
    const double *v = update->v, *w = update->w, *next = update->next;
    double *image = update->image, own_v = v[i], own_w = w[i], own_next = next[i];
    row[i] -= 2 * own_v * own_w;
    double sum = row[i] * own_next;
    size_t j = i + 1;
    for (; (n - j) % PARTIAL_SUMS != 0; j++) {
        row[j] -= own_v * w[j] + own_w * v[j];
        sum += row[j] * next[j];
        image[j] += own_next * row[j];
    }
    psi_doubles_t sums[PARTIAL_SUMS / LANES] = {{0}};
    for (; j < n; j += PARTIAL_SUMS) {
        PSI_UNROLL
        for (size_t part = 0; part < PARTIAL_SUMS / LANES; part++) {
            size_t at = j + part * LANES;
            psi_doubles_t entries =
                psi_load(row + at) - (own_v * psi_load(w + at) + own_w * psi_load(v + at));
            psi_store(row + at, entries);
            sums[part] += entries * psi_load(next + at);
            psi_store(image + at, psi_load(image + at) + own_next * entries);
        }
    }
    image[i] += sum + add_up(sums);
}

static void rotate_strip(size_t count, const psi_rotation_t *rotations, double *strip)
{
    psi_doubles_t lower[STRIP_VECTORS];
    PSI_UNROLL
    for (size_t part = 0; part < STRIP_VECTORS; part++)
        lower[part] = psi_load(strip + count * PSI_STRIP + part * LANES);
    for (size_t i = count; i-- > 0;) {
        psi_rotation_t rotation = rotations[i];
        PSI_UNROLL
        for (size_t part = 0; part < STRIP_VECTORS; part++) {
            double *entries = strip + i * PSI_STRIP + part * LANES;
            psi_doubles_t upper = psi_load(entries);
            psi_store(entries + PSI_STRIP, rotation.sine * upper + rotation.cosine * lower[part]);
            lower[part] = rotation.cosine * upper - rotation.sine * lower[part];
        }
    }
    PSI_UNROLL
    for (size_t part = 0; part < STRIP_VECTORS; part++)
        psi_store(strip + part * LANES, lower[part]);
}

static void reflect_strip(size_t length, const double *v, double *strip)
{
    psi_doubles_t sums[STRIP_VECTORS] = {{0}};
    for (size_t i = 0; i < length; i++) {
        PSI_UNROLL
        for (size_t part = 0; part < STRIP_VECTORS; part++)
            sums[part] += v[i] * psi_load(strip + i * PSI_STRIP + part * LANES);
    }
    for (size_t i = 0; i < length; i++) {
        double factor = v[i];
        PSI_UNROLL
        for (size_t part = 0; part < STRIP_VECTORS; part++) {
            double *entries = strip + i * PSI_STRIP + part * LANES;
            psi_store(entries, psi_load(entries) - factor * sums[part]);
        }
    }
}

const psi_eigen_kernels_t PSI_KERNEL_TABLE(psi_eigen_kernels) = {add_product, add_rows, update_row,
                                                                 rotate_strip, reflect_strip};
