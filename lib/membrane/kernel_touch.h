/* Loads, contacts and probes, applied to rows that have just been stepped.  The compiler
 * vectorises these loops, and each sum has an order that does not depend on the width. */
#ifndef PSI_MEMBRANE_KERNEL_TOUCH_H
#define PSI_MEMBRANE_KERNEL_TOUCH_H

#include "membrane/kernel.h"
#include "membrane/kernel_real.h"

enum {
    PARTIAL_SUMS = 32
};

/* A touch's nodes at the new level. */
typedef struct {
    real_t *u;
    const real_t *lightness;
    const double *values;
    size_t count;
    double drive, mass, implicit_drag;
} nodes_t;

static void apply_load(nodes_t nodes)
{
    double gain = nodes.drive / nodes.mass;
    if (nodes.lightness) {
        for (size_t i = 0; i < nodes.count; i++) {
            double r = nodes.lightness[i], weight = nodes.values ? nodes.values[i] : 1;
            nodes.u[i] += (real_t)(gain * weight * r / (1 + nodes.implicit_drag * r));
        }
        return;
    }
    gain /= 1 + nodes.implicit_drag;
    for (size_t i = 0; i < nodes.count; i++)
        nodes.u[i] += (real_t)(nodes.values ? gain * nodes.values[i] : gain);
}

/* Move node i onto the contact if it is beyond it, and return how far it went, times its inertia
 * where that varies. */
PSI_INLINE real_t clamp_node(const nodes_t *nodes, size_t i, int side, bool plain)
{
    bool flat = plain || !nodes->values;
    real_t z = (real_t)(flat ? nodes->drive : nodes->drive + nodes->values[i]), u = nodes->u[i];
    real_t clamped = side > 0 ? (z > u ? z : u) : side < 0 ? (z < u ? z : u) : z;
    nodes->u[i] = clamped;
    if (plain || !nodes->lightness)
        return clamped - u;
    return (clamped - u) * (1 / nodes->lightness[i] + (real_t)nodes->implicit_drag);
}

PSI_INLINE double clamp_nodes(const nodes_t *nodes, int side, bool plain)
{
    size_t i = 0;
    double total = 0;
    if (nodes->count >= PARTIAL_SUMS) {
        real_t sums[PARTIAL_SUMS] = {0};
        for (; i + PARTIAL_SUMS <= nodes->count; i += PARTIAL_SUMS)
#pragma GCC unroll 1
            for (size_t lane = 0; lane < PARTIAL_SUMS; lane++)
                sums[lane] += clamp_node(nodes, i + lane, side, plain);
        for (size_t lane = 0; lane < PARTIAL_SUMS; lane += 4)
            total += (sums[lane] + sums[lane + 1]) + (sums[lane + 2] + sums[lane + 3]);
    }
    for (; i < nodes->count; i++)
        total += clamp_node(nodes, i, side, plain);
    return total * nodes->mass * (nodes->lightness ? 1 : 1 + nodes->implicit_drag);
}

static double apply_contact(nodes_t nodes, int side)
{
    bool plain = !nodes.values && !nodes.lightness;
    if (side > 0)
        return plain ? clamp_nodes(&nodes, 1, true) : clamp_nodes(&nodes, 1, false);
    if (side < 0)
        return plain ? clamp_nodes(&nodes, -1, true) : clamp_nodes(&nodes, -1, false);
    return clamp_nodes(&nodes, 0, false);
}

static double read_probe(nodes_t nodes)
{
    double sum = 0;
    for (size_t i = 0; i < nodes.count; i++)
        sum += nodes.values[i] * nodes.u[i];
    return sum;
}

/* Apply touches `first` to `end` to the level that step number `step` of the sweep has made. */
__attribute__((noinline)) static void apply_touches(const psi_sweep_t *sweep, real_t *level,
                                                    size_t step, size_t first, size_t end)
{
    const psi_schedule_t *schedule = sweep->schedule;
    const real_t *lightness = sweep->arrays->lightness;
    double *tallies = schedule->tallies + step * schedule->touch_count;
    for (size_t index = first; index < end; index++) {
        const psi_touch_t *touch = &schedule->touches[index];
        size_t at = touch->row * sweep->arrays->pitch + touch->start;
        nodes_t nodes = {.u = level + at,
                         .lightness = lightness ? lightness + at : NULL,
                         .values = touch->values,
                         .count = touch->count,
                         .drive = schedule->drives[step * schedule->owner_count + touch->owner],
                         .mass = touch->run->mass,
                         .implicit_drag = sweep->scheme->implicit_drag};
        tallies[index] = 0;
        if (psi_is_load(touch->kind))
            apply_load(nodes);
        else if (psi_is_contact(touch->kind))
            tallies[index] = apply_contact(nodes, psi_contact_side(touch->kind));
        else
            tallies[index] = read_probe(nodes);
    }
}

#endif
