#include "membrane/api/same_grid.h"

#include "membrane/grid/legacy.h"
#include "shape/query/summary.h"

enum {
    LINK_SUMS = 3
};

/* Sums over the free nodes. */
typedef struct {
    uint64_t count;
    uint64_t nodes;          /* of their squared grid indices, modulo 2^64 */
    double cuts;             /* of the apertures over the diagonal, less 1 */
    double links[LINK_SUMS]; /* of 4 less the couplings, of the absorbing lengths, and of those by
                                place */
} fingerprint_t;

static fingerprint_t take_fingerprint(const psi_grid_t *grid)
{
    fingerprint_t fingerprint = {.count = psi_grid_free_nodes(grid)};
    for (size_t j = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            double count = run->end - run->start, absorbing = run->absorbing_x + run->absorbing_y;
            double place = (run->start + run->end - 1) / (6.0 * (double)grid->columns) +
                           (double)j / (2.0 * (double)grid->rows);
            fingerprint.cuts +=
                count * ((run->apertures_x + run->apertures_y) / (run->links_x + run->links_y) - 1);
            for (int side = 0; side < PSI_SIDES; side++)
                fingerprint.links[0] += count * (1 - run->couplings[side]);
            fingerprint.links[1] += count * absorbing;
            fingerprint.links[2] += count * absorbing * place;
            for (uint64_t i = j * grid->columns + run->start; i < j * grid->columns + run->end; i++)
                fingerprint.nodes += i * i;
        }
    }
    return fingerprint;
}

void psi_write_grid(psi_writer_t *writer, const ps_membrane_t *membrane)
{
    const psi_grid_t *grid = &membrane->grid;
    fingerprint_t fingerprint = take_fingerprint(grid);
    psi_write_section(writer, "GRID");
    psi_write_integer(writer, 8 * psi_engine_item_size(&membrane->engine));
    psi_write_doubles(writer, 3, (double[]){grid->spacing, grid->x, grid->y});
    psi_write_integer(writer, grid->columns);
    psi_write_integer(writer, grid->rows);
    psi_write_integer(writer, fingerprint.count);
    psi_write_integer(writer, fingerprint.nodes);
    psi_write_double(writer, fingerprint.cuts);
    psi_write_section(writer, "link");
    psi_write_doubles(writer, LINK_SUMS, fingerprint.links);
}

/* How far, in cells, another release or processor may place the rim.  For a callback that computes
 * in float, that is far more than the rounding of a double. */
static double rim_uncertainty(const psi_grid_t *grid, const ps_shape_t *shape)
{
    double side = (double)(grid->columns + grid->rows);
    return fmax(16 * psi_grid_tolerance(grid),
                psi_shape_summary(shape).is_fitted ? 1e-6 * side : 0);
}

static bool matches(const psi_grid_t *grid, const ps_shape_t *shape, const fingerprint_t *saved)
{
    fingerprint_t own = take_fingerprint(grid);
    double allowed = rim_uncertainty(grid, shape) * (double)(grid->columns + grid->rows);
    bool same = own.count == saved->count && own.nodes == saved->nodes &&
                fabs(own.cuts - saved->cuts) <= allowed;
    for (size_t k = 0; k < LINK_SUMS; k++)
        same &= fabs(own.links[k] - saved->links[k]) <= allowed;
    return same;
}

/* The origin is a corner of the shape's bounds, so it is as uncertain as the rim. */
static ps_status_t expect_origin(psi_reader_t *section, const ps_membrane_t *membrane)
{
    const psi_grid_t *grid = &membrane->grid;
    double x = psi_read_double(section), y = psi_read_double(section);
    double allowed = rim_uncertainty(grid, membrane->shape) * grid->spacing;
    if (fabs(x - grid->x) <= allowed && fabs(y - grid->y) <= allowed)
        return PS_OK;
    return psi_fail(
        PS_ECHECKPOINT,
        "the checkpoint's origin is (%.17g, %.17g), but this handle's is (%.17g, %.17g)", x, y,
        grid->x, grid->y);
}

static ps_status_t read_fingerprint(const ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                                    fingerprint_t *saved)
{
    const psi_grid_t *grid = &membrane->grid;
    psi_reader_t section;
    PSI_TRY(psi_require_section(checkpoint, "GRID", &section));
    PSI_TRY(psi_expect_integer(&section, "precision", 8 * psi_engine_item_size(&membrane->engine)));
    PSI_TRY(psi_expect_double(&section, "spacing", grid->spacing));
    PSI_TRY(expect_origin(&section, membrane));
    PSI_TRY(psi_expect_integer(&section, "number of columns", grid->columns));
    PSI_TRY(psi_expect_integer(&section, "number of rows", grid->rows));
    saved->count = psi_read_integer(&section);
    saved->nodes = psi_read_integer(&section);
    saved->cuts = psi_read_double(&section);
    return psi_finish_section(&section, "GRID");
}

ps_status_t psi_check_grid(const ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                           psi_grid_t *legacy)
{
    const psi_grid_t *grid = &membrane->grid;
    fingerprint_t saved = {0};
    psi_reader_t section;
    PSI_TRY(read_fingerprint(membrane, checkpoint, &saved));
    bool has_links = psi_find_section(checkpoint, "link", &section);
    if (has_links) {
        psi_read_doubles(&section, LINK_SUMS, saved.links);
        PSI_TRY(psi_finish_section(&section, "link"));
    }
    if (matches(grid, membrane->shape, &saved))
        return PS_OK;
    if (!has_links && !grid->has_free_rim) {
        PSI_TRY(psi_grid_measure(legacy, membrane->shape, grid->spacing, false));
        PSI_TRY(psi_grid_rasterize_legacy(legacy, membrane->shape));
        if (matches(legacy, membrane->shape, &saved))
            return PS_OK;
    }
    return psi_fail(
        PS_ECHECKPOINT,
        "the checkpoint is from a membrane of another shape, or with another kind of rim");
}
