/* Loads, contacts and probes, applied to rows that have just been stepped.  Each sum has an order
 * that does not depend on the vector width. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_ATTACHMENTS_H
#define PSI_MEMBRANE_STEPPER_KERNEL_ATTACHMENTS_H

#include "membrane/stepper/kernel.h"
#include "simd/real.h"

#include <string.h>

enum {
    PARTIAL_SUMS = 64 / sizeof(real_t), /* as many as the widest vector holds */
    SUM_VECTORS = PARTIAL_SUMS / LANES
};

/* A span's nodes at the new level.  Their inertia is 1 + implicit_drag r. */
typedef struct {
    real_t *u;
    const real_t *inverse_density;
    const double *values;
    size_t count;
    double drive, mass, implicit_drag;
} nodes_t;

PSI_INLINE void apply_load(nodes_t nodes)
{
    double gain = nodes.drive / nodes.mass;
    if (nodes.inverse_density) {
        for (size_t i = 0; i < nodes.count; i++) {
            double r = nodes.inverse_density[i], weight = nodes.values ? nodes.values[i] : 1;
            nodes.u[i] += (real_t)(gain * weight * r / (1 + nodes.implicit_drag * r));
        }
        return;
    }
    gain /= 1 + nodes.implicit_drag;
    for (size_t i = 0; i < nodes.count; i++)
        nodes.u[i] += (real_t)(nodes.values ? gain * nodes.values[i] : gain);
}

PSI_INLINE real_t contact_height(const nodes_t *nodes, size_t i)
{
    return (real_t)(nodes->values ? nodes->drive + nodes->values[i] : nodes->drive);
}

/* Move node i onto the contact if it is beyond it, and return how far it went, times its inertia
 * where that varies.  A NaN stays, or shows in the result. */
PSI_INLINE real_t clamp_node(const nodes_t *nodes, size_t i, int side)
{
    real_t z = contact_height(nodes, i), u = nodes->u[i];
    real_t clamped = side > 0 ? (z > u ? z : u) : side < 0 ? (z < u ? z : u) : z;
    nodes->u[i] = clamped;
    if (!nodes->inverse_density)
        return clamped - u;
    return (clamped - u) * (1 / nodes->inverse_density[i] + (real_t)nodes->implicit_drag);
}

/* The same for a vector of nodes. */
PSI_INLINE reals_t clamp_vector(const nodes_t *nodes, size_t i, int side)
{
    reals_t z = broadcast((real_t)nodes->drive), u = load(nodes->u + i);
    if (nodes->values) {
        real_t heights[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            heights[lane] = contact_height(nodes, i + lane);
        z = load(heights);
    }
    if (side != 0) {
        psi_mask_t beyond = side > 0 ? (psi_mask_t)(z > u) : (psi_mask_t)(z < u);
        z = (reals_t)((beyond & (psi_mask_t)z) | (~beyond & (psi_mask_t)u));
    }
    *(reals_t *)(nodes->u + i) = z;
    if (!nodes->inverse_density)
        return z - u;
    return (z - u) * (1 / load(nodes->inverse_density + i) + (real_t)nodes->implicit_drag);
}

/* Add up the partial sums by halves. */
PSI_INLINE real_t add_up(const reals_t *vectors)
{
    real_t sums[PARTIAL_SUMS];
    memcpy(sums, vectors, sizeof sums);
#pragma GCC unroll 4
    for (size_t half = PARTIAL_SUMS / 2; half > 0; half /= 2) {
        for (size_t lane = 0; lane < half; lane++)
            sums[lane] += sums[lane + half];
    }
    return sums[0];
}

PSI_INLINE double clamp_nodes(const nodes_t *nodes, int side)
{
    size_t i = 0;
    real_t total = 0;
    if (nodes->count >= PARTIAL_SUMS) {
        reals_t sums[SUM_VECTORS] = {{0}};
        for (; i + PARTIAL_SUMS <= nodes->count; i += PARTIAL_SUMS) {
#pragma GCC unroll 4
            for (size_t v = 0; v < SUM_VECTORS; v++)
                sums[v] += clamp_vector(nodes, i + v * LANES, side);
        }
        total = add_up(sums);
    }
    for (; i < nodes->count; i++)
        total += clamp_node(nodes, i, side);
    return total * nodes->mass * (nodes->inverse_density ? 1 : 1 + nodes->implicit_drag);
}

PSI_INLINE double apply_contact(nodes_t nodes, int side)
{
    if (side == 0)
        return clamp_nodes(&nodes, 0);
    return side > 0 ? clamp_nodes(&nodes, 1) : clamp_nodes(&nodes, -1);
}

PSI_INLINE double read_probe(nodes_t nodes)
{
    double sum = 0;
    for (size_t i = 0; i < nodes.count; i++)
        sum += nodes.values[i] * nodes.u[i];
    return sum;
}

/* The inertia has that form unless the drag varies, or the density does under a strong drag. */
PSI_INLINE bool has_simple_inertia(const psi_wavefront_t *sweep, const psi_run_t *run)
{
    bool is_strong = run->absorption > 0 || psi_has_strong_drag(sweep->scheme);
    return !sweep->arrays->drag && !(sweep->arrays->inverse_density && is_strong);
}

/* A load or a contact, node by node, in any medium. */
static double apply_singly(const psi_wavefront_t *sweep, const psi_span_t *span, nodes_t nodes)
{
    const real_t *drag = sweep->arrays->drag, *inverse_density = nodes.inverse_density;
    size_t at = span->row * sweep->arrays->pitch + span->start;
    const psi_kind_t *kind = &psi_kinds[span->kind];
    double total = 0;
    nodes.inverse_density = NULL; /* so that a clamp gives the distance alone */
    for (size_t i = 0; i < nodes.count; i++) {
        psi_medium_t medium = {inverse_density ? inverse_density[i] : 1, drag ? drag[at + i] : 1};
        double inertia = psi_inertia(psi_damping(sweep->scheme, span->run->absorption, medium)) *
                         nodes.mass / medium.inverse_density;
        if (kind->action == PSI_LOAD)
            nodes.u[i] += (real_t)(nodes.drive * (nodes.values ? nodes.values[i] : 1) / inertia);
        else
            total += clamp_node(&nodes, i, kind->side) * inertia;
    }
    return total;
}

PSI_INLINE double apply_span(const psi_wavefront_t *sweep, const psi_span_t *span, real_t *level,
                             double drive)
{
    const psi_kind_t *kind = &psi_kinds[span->kind];
    const real_t *inverse_density = sweep->arrays->inverse_density;
    size_t at = span->row * sweep->arrays->pitch + span->start;
    nodes_t nodes = {.u = level + at,
                     .inverse_density = inverse_density ? inverse_density + at : NULL,
                     .values = span->values,
                     .count = span->count,
                     .drive = kind->is_per_area ? drive * span->run->area : drive,
                     .mass = span->run->mass,
                     .implicit_drag = sweep->scheme->implicit_drag};
    if (kind->action == PSI_PROBE)
        return read_probe(nodes);
    if (!has_simple_inertia(sweep, span->run))
        return apply_singly(sweep, span, nodes);
    if (!inverse_density)
        nodes.implicit_drag =
            psi_inertia(psi_damping(sweep->scheme, span->run->absorption, PSI_UNIFORM_MEDIUM)) - 1;
    if (kind->action == PSI_CONTACT)
        return apply_contact(nodes, kind->side);
    apply_load(nodes);
    return 0;
}

/* Apply the spans of rows `low` to `high`, whose actions are from `first` to `last`, to the level
 * that step number `step` of the sweep has made. */
__attribute__((noinline)) static void apply_spans(const psi_wavefront_t *sweep, real_t *level,
                                                  size_t step, size_t low, size_t high,
                                                  psi_action_t first, psi_action_t last)
{
    const psi_schedule_t *schedule = sweep->schedule;
    const double *drives = schedule->drives + step * schedule->owner_count;
    double *partial_sums = schedule->partial_sums + step * schedule->span_count;
    for (size_t index = schedule->row_first[low]; index < schedule->row_first[high]; index++) {
        const psi_span_t *span = &schedule->spans[index];
        psi_action_t action = psi_kinds[span->kind].action;
        if (action >= first && action <= last)
            partial_sums[index] =
                action == PSI_MALLET ? 0 : apply_span(sweep, span, level, drives[span->owner]);
    }
}

#endif
