/* Let u solve Helmholtz's equation at k, and be near an eigenfunction.  Green's identity puts the
 * level at k^2 - H / S, to second order in u's values on the rim, where
 *
 *     H = RIM u du/dn,
 *     S = AREA u^2 = RIM [r.n (k^2 u^2 - |grad u|^2) + 2 r.grad u du/dn] / (2 k^2)   (Rellich).
 *
 * For a cluster of levels H and S are matrices, whose eigenvectors unmix the eigenfunctions. */
#include "spectrum/scaling/correction.h"

#include "core/memory.h"
#include "core/progress.h"
#include "linalg/eigen/rayleigh_ritz.h"

#include <stdlib.h>
#include <string.h>

/* Neighbouring levels magnify what a correction leaves out.  On shapes with known levels, this
 * makes the estimate larger than nearly every error. */
static const double safety = 40;

typedef struct {
    const psi_basis_t *basis;
    const psi_quadrature_t *quadrature;
    psi_level_t *levels;
    size_t count;
    psi_jet_t *traces; /* each level's function at each node */
} cluster_t;

static ps_status_t trace(const cluster_t *cluster, size_t level, double k)
{
    const psi_quadrature_t *quadrature = cluster->quadrature;
    size_t work = 0;
    for (size_t i = 0; i < quadrature->count; i++) {
        cluster->traces[level * quadrature->count + i] = psi_basis_combine(
            cluster->basis, cluster->levels[level].coefficients, k, quadrature->nodes[i].r);
        PSI_TRY(psi_poll_work(&work, 32 * cluster->basis->count * cluster->basis->sector->copies));
    }
    return PS_OK;
}

typedef struct {
    double flux, overlap; /* H and S */
} forms_t;

static forms_t integrate_forms(const cluster_t *cluster, size_t a, size_t b, double k)
{
    size_t count = cluster->quadrature->count;
    forms_t sums = {0};
    for (size_t i = 0; i < count; i++) {
        const psi_node_t *node = &cluster->quadrature->nodes[i];
        psi_jet_t u = cluster->traces[a * count + i], v = cluster->traces[b * count + i];
        double du = psi_dot(node->normal, u.gradient), dv = psi_dot(node->normal, v.gradient);
        double energy = k * k * u.value * v.value - psi_dot(u.gradient, v.gradient);
        double rellich = psi_dot(node->r, node->normal) * energy +
                         psi_dot(node->r, u.gradient) * dv + psi_dot(node->r, v.gradient) * du;
        sums.flux += node->weight * (u.value * dv + v.value * du) / 2;
        sums.overlap += node->weight * rellich / (2 * k * k);
    }
    return sums;
}

static ps_status_t unmix(const cluster_t *cluster, psi_ritz_t *ritz)
{
    size_t count = cluster->count, size = cluster->basis->count;
    psi_level_t *levels = cluster->levels;
    double k = (levels[0].k + levels[count - 1].k) / 2;
    for (size_t b = 0; b < count; b++) {
        PSI_TRY(trace(cluster, b, k));
        for (size_t a = 0; a <= b; a++) {
            forms_t forms = integrate_forms(cluster, a, b, k);
            ritz->gram[a * count + b] = forms.overlap;
            ritz->projection[a * count + b] = -forms.flux;
        }
    }
    PSI_TRY(psi_ritz_find_values(ritz, PSI_KEEP_DEPENDENT));
    PSI_TRY(psi_ritz_find_vectors(ritz, 0, count));
    double *mixed = psi_duplicate(levels->coefficients, count * size, sizeof *mixed);
    if (!mixed)
        return PS_ENOMEM;
    memset(levels->coefficients, 0, count * size * sizeof *mixed);
    for (size_t a = 0; a < count; a++) {
        ritz->qr.kernels->add_rows(count, ritz->vectors + a * count, size, mixed,
                                   levels[a].coefficients);
        levels[a].k = k + psi_ritz_value(ritz, a) / (2 * k);
    }
    free(mixed);
    return PS_OK;
}

/* What the correction leaves out is the H^(1/2) norm of the values on the rim, squared, over 2 k S.
 * This bounds that norm by those of the values and of their derivative along the rim. */
static double estimate_neglected(const cluster_t *cluster, size_t level, double k, double shift)
{
    size_t count = cluster->quadrature->count;
    double values = 0, slopes = 0;
    for (size_t i = 0; i < count; i++) {
        const psi_node_t *node = &cluster->quadrature->nodes[i];
        psi_jet_t u = cluster->traces[level * count + i];
        double value = u.value + shift / k * psi_dot(node->r, u.gradient);
        double slope = psi_cross(node->normal, u.gradient);
        values += node->weight * value * value;
        slopes += node->weight * slope * slope;
    }
    return sqrt(values * (slopes + k * k * values)) / (2 * k);
}

/* Scaling to the new k also scales the integral of u^2. */
static ps_status_t correct(const cluster_t *cluster, size_t index)
{
    psi_level_t *level = &cluster->levels[index];
    double k = level->k;
    PSI_TRY(trace(cluster, index, k));
    forms_t forms = integrate_forms(cluster, index, index, k);
    double shift = -forms.flux / (2 * k * forms.overlap);
    level->k += shift;
    double neglected = estimate_neglected(cluster, index, k, shift) / forms.overlap;
    level->error = forms.overlap > 0 ? safety * neglected + 2 * shift * shift / k : INFINITY;
    for (size_t i = 0; i < cluster->basis->count; i++)
        level->coefficients[i] *= level->k / k / sqrt(forms.overlap);
    return PS_OK;
}

static ps_status_t correct_cluster(cluster_t cluster)
{
    cluster.traces = psi_allocate(cluster.count * cluster.quadrature->count, sizeof(psi_jet_t));
    if (!cluster.traces)
        return PS_ENOMEM;
    ps_status_t status = PS_OK;
    if (cluster.count > 1) {
        psi_ritz_t ritz;
        status = psi_ritz_create(&ritz, cluster.count);
        if (status == PS_OK)
            status = unmix(&cluster, &ritz);
        psi_ritz_release(&ritz);
    }
    for (size_t i = 0; i < cluster.count && status == PS_OK; i++)
        status = correct(&cluster, i);
    free(cluster.traces);
    return status;
}

double psi_worst_error(size_t count, const psi_level_t *levels)
{
    double worst = 0;
    for (size_t i = 0; i < count; i++)
        worst = isnan(levels[i].error) ? INFINITY : psi_max(worst, levels[i].error);
    return worst;
}

size_t psi_cluster_end(double gap, size_t count, const psi_level_t *levels, size_t first)
{
    size_t end = first + 1;
    while (end < count && levels[end].k - levels[end - 1].k < gap)
        end++;
    return end;
}

ps_status_t psi_correct_levels(const psi_quadrature_t *quadrature, double cluster_gap, size_t count,
                               psi_level_t *levels)
{
    for (size_t first = 0, end; first < count; first = end) {
        end = psi_cluster_end(cluster_gap, count, levels, first);
        cluster_t cluster = {levels->basis, quadrature, levels + first, .count = end - first};
        for (size_t i = first; i < end; i++)
            levels[i].uncorrected = levels[i].k;
        PSI_TRY(correct_cluster(cluster));
        /* Scaling can magnify a function's faults at a corner, which the first value did not see.
         */
        if (psi_worst_error(end - first, levels + first) > cluster_gap)
            for (size_t i = first; i < end; i++)
                levels[i].k = levels[i].uncorrected;
    }
    return PS_OK;
}
