/* The operator at one vector of nodes. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_STENCIL_H
#define PSI_MEMBRANE_STEPPER_KERNEL_STENCIL_H

#include "membrane/stepper/kernel.h"
#include "simd/real.h"

/* What a pass over the nodes does and must allow for.  It is a constant wherever it is tested. */
enum {
    VARYING_DENSITY = 1, /* with a weak, uniform drag, and no absorbing rim */
    ANY_MEDIUM = 2,
    VARYING = VARYING_DENSITY | ANY_MEDIUM,
    VISCOUS = 4,
    COUPLED = 8, /* the weights have all their planes */
    ABSORBING = 16,
    TO_VELOCITY = 32,
    TO_PREVIOUS = 64,
    CURVATURE_ONLY = 128
};

/* As psi_start_t. */
typedef struct {
    reals_t lag, inverse_lag, share;
} start_t;

typedef struct {
    reals_t stiffness, ratio, centre, diagonal, lift, memory, viscosity;
    reals_t drag, explicit_drag, implicit_drag, absorption;
    reals_t step;
    start_t start; /* of a uniform medium */
} coefficients_t;

/* A vector of nodes.  The two levels are in one block, `to_next` items apart. */
typedef struct {
    real_t *current, *curvature;
    const real_t *inverse_density, *drag;
    ptrdiff_t pitch, to_next;
} cursor_t;

typedef struct {
    reals_t loss, retention;
} damping_t;

/* The ratio is rounded so that 2 (1 + ratio) is exact: any error there would act as a spring
 * that, in float, shifts the low modes of a large grid by whole percents.  The stiffness is
 * rounded down, to stay stable at the limit.  With `divided`, which is for steps in a uniform
 * medium, the division by the inertia is done here. */
PSI_INLINE coefficients_t round_scheme(const psi_scheme_t *scheme, bool divided)
{
    psi_damping_t damping = psi_damping(scheme, 0, PSI_UNIFORM_MEDIUM);
    double divisor = divided ? psi_inertia(damping) : 1;
    double loss = (scheme->loss + (divided ? damping.loss : 0)) / divisor;
    real_t sum = (real_t)(1 + scheme->ratio);
    double exact = scheme->stiffness / divisor * ((1 + scheme->ratio) / sum);
    real_t stiffness = (real_t)exact;
    if (stiffness > exact)
        stiffness *= 1 - REAL_EPSILON / 2;
    return (coefficients_t){.stiffness = broadcast(stiffness),
                            .ratio = broadcast(sum - 1),
                            .centre = broadcast(-2 * sum),
                            .diagonal = broadcast(2 * sum * stiffness),
                            .lift = broadcast((real_t)(-scheme->gravity / divisor)),
                            .memory = broadcast((real_t)(1 - loss)),
                            .viscosity = broadcast((real_t)scheme->viscosity),
                            .drag = broadcast((real_t)scheme->drag),
                            .explicit_drag =
                                broadcast((real_t)(scheme->drag - scheme->implicit_drag)),
                            .implicit_drag = broadcast((real_t)scheme->implicit_drag),
                            .absorption = broadcast((real_t)(scheme->absorption / divisor / 2))};
}

PSI_INLINE reals_t choose(psi_mask_t mask, reals_t chosen, reals_t otherwise)
{
    return (reals_t)((mask & (psi_mask_t)chosen) | (~mask & (psi_mask_t)otherwise));
}

PSI_INLINE reals_t smaller(reals_t first, reals_t second)
{
    return choose((psi_mask_t)(first < second), first, second);
}

/* psi_damping(), for r g and half the rim's loss. */
PSI_INLINE damping_t damping_of(const coefficients_t *k, reals_t relative_drag,
                                const reals_t *half_rim)
{
    reals_t most = broadcast((real_t)(1 - PSI_LEAST_RETENTION));
    damping_t damping = {k->drag * relative_drag,
                         1 - smaller(k->explicit_drag * relative_drag, most)};
    if (half_rim) {
        damping.loss += *half_rim + *half_rim;
        damping.retention -= *half_rim;
    }
    return damping;
}

/* psi_start(). */
PSI_INLINE start_t start_of(const coefficients_t *k, damping_t damping)
{
    reals_t least = broadcast((real_t)PSI_LEAST_RETENTION), retention = damping.retention;
    retention = choose((psi_mask_t)(retention < 0), smaller(retention, -least),
                       -smaller(-retention, -least));
    psi_mask_t weak = (psi_mask_t)(damping.loss <= (real_t)PSI_WEAK_LOSS);
    reals_t strong = (1 - retention) / choose(weak, least, retention * damping.loss);
    reals_t share = choose(weak, broadcast((real_t)0.5), strong);
    reals_t lag = k->step * fused(share, damping.loss, broadcast(1));
    return (start_t){lag, 1 / lag, share};
}

/* The second difference, in units of Tx.  A partly open link sees a neighbour that is moved towards
 * the node's own height, so a level membrane feels no force from it, whatever the rounding. */
PSI_INLINE reals_t curvature_of(const coefficients_t *k, const cursor_t *cursor, reals_t u,
                                reals_t south, reals_t north, const reals_t *weights, int form)
{
    reals_t west = load(cursor->current - 1), east = load(cursor->current + 1);
    if (weights && form & COUPLED) {
        const reals_t *closures = weights + PSI_PLANE_CLOSURES;
        west = fused(closures[PSI_WEST], u - west, west);
        east = fused(closures[PSI_EAST], u - east, east);
        south = fused(closures[PSI_SOUTH], u - south, south);
        north = fused(closures[PSI_NORTH], u - north, north);
    }
    return fused(k->ratio, south + north, fused(k->centre, u, west + east));
}

/* The increment f is stiffness * curvature + lift. */
typedef struct {
    reals_t stiffness, lift, relative_drag;
} terms_t;

/* The weights of an interior node give the same values as no weights, so the result does not
 * depend on how the rim falls across the vectors.  A weight of 0 keeps a node at 0. */
PSI_INLINE terms_t terms_of(const coefficients_t *k, const cursor_t *cursor, reals_t u,
                            const reals_t *weights, int form)
{
    reals_t r = broadcast(1), stiffness = k->stiffness, lift = k->lift;
    if (form & VARYING_DENSITY || (form & ANY_MEDIUM && cursor->inverse_density))
        r = load(cursor->inverse_density);
    if (weights) {
        reals_t weight = weights[PSI_PLANE_WEIGHT];
        stiffness *= weight;
        lift = fused(r * fused(weight, k->diagonal, -k->diagonal), u,
                     (form & COUPLED ? weights[PSI_PLANE_LOAD] : weight) * lift);
    }
    terms_t terms = {r * stiffness, lift, r};
    if (form & ANY_MEDIUM && cursor->drag)
        terms.relative_drag *= load(cursor->drag);
    return terms;
}

/* The new level.  The curvature comes in last because the longest chain of operations sets the
 * speed. */
PSI_INLINE reals_t next_level(const coefficients_t *k, const cursor_t *cursor, reals_t u,
                              reals_t curvature, const reals_t *weights, int form)
{
    reals_t change = u - load(cursor->current + cursor->to_next), strained = u;
    if (form & VISCOUS) {
        reals_t earlier = load(cursor->curvature);
        *(reals_t *)cursor->curvature = curvature;
        curvature = fused(k->viscosity, curvature - earlier, curvature);
        strained = fused(k->viscosity, change, u);
    }
    terms_t terms = terms_of(k, cursor, strained, weights, form);
    if (form & VARYING_DENSITY) {
        reals_t memory = fused(-k->explicit_drag, terms.relative_drag, k->memory);
        return u + fused(terms.stiffness, curvature, fused(memory, change, terms.lift)) /
                       fused(k->implicit_drag, terms.relative_drag, broadcast(1));
    }
    bool absorbs = weights && form & ABSORBING;
    reals_t half_rim = broadcast(0);
    if (absorbs)
        half_rim = k->absorption * weights[PSI_PLANE_ABSORPTION];
    if (form & ANY_MEDIUM) {
        damping_t damping = damping_of(k, terms.relative_drag, absorbs ? &half_rim : NULL);
        reals_t memory = damping.retention + (k->memory - 1);
        return u + fused(terms.stiffness, curvature, fused(memory, change, terms.lift)) /
                       (damping.retention + damping.loss);
    }
    if (!absorbs)
        return u + fused(terms.stiffness, curvature, fused(k->memory, change, terms.lift));
    reals_t memory = k->memory - half_rim;
    return fused(fused(terms.stiffness, curvature, fused(memory, change, terms.lift)),
                 1 / (1 + half_rim), u);
}

/* The second level, turned from the previous height into the velocity or back. */
PSI_INLINE reals_t converted_level(const coefficients_t *k, const cursor_t *cursor, reals_t u,
                                   reals_t curvature, const reals_t *weights, int form)
{
    terms_t terms = terms_of(k, cursor, u, weights, form);
    start_t start = k->start;
    if (weights && form & ABSORBING) {
        reals_t half_rim = k->absorption * weights[PSI_PLANE_ABSORPTION];
        start = start_of(k, damping_of(k, terms.relative_drag, &half_rim));
    } else if (form & VARYING) {
        start = start_of(k, damping_of(k, terms.relative_drag, NULL));
    }
    reals_t part = start.share * fused(terms.stiffness, curvature, terms.lift);
    reals_t second = load(cursor->current + cursor->to_next);
    if (form & TO_VELOCITY)
        return (u - second + part) * start.inverse_lag;
    return u + fused(-start.lag, second, part);
}

/* One vector, in place: the result overwrites the second level. */
PSI_INLINE void update_vector(const coefficients_t *k, const cursor_t *cursor, reals_t u,
                              reals_t south, reals_t north, const reals_t *weights, int form)
{
    reals_t curvature = curvature_of(k, cursor, u, south, north, weights, form);
    reals_t *second = (reals_t *)(cursor->current + cursor->to_next);
    if (form & CURVATURE_ONLY)
        *(reals_t *)cursor->curvature = curvature;
    else if (form & (TO_VELOCITY | TO_PREVIOUS))
        *second = converted_level(k, cursor, u, curvature, weights, form);
    else
        *second = next_level(k, cursor, u, curvature, weights, form);
}

#endif
