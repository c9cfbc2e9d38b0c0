#include "membrane/model/collisions.h"

#include "core/minmax.h"

#include <float.h>

enum {
    MAX_ROUNDS = 1000,
    ROUNDS_PER_LEAP = 8
};

/* The first mallet from `item` on, or NULL. */
static psi_attachment_t *find_mallet(const psi_attachments_t *list, psi_attachment_t *item)
{
    for (; item < list->items + list->count; item++)
        if (psi_is_mallet(item->kind))
            return item;
    return NULL;
}

static psi_attachment_t *first_mallet(const psi_attachments_t *list)
{
    return find_mallet(list, list->items);
}

static psi_attachment_t *next_mallet(const psi_attachments_t *list, psi_attachment_t *item)
{
    return find_mallet(list, item + 1);
}

static double read_surface(const psi_engine_t *engine, const void *level,
                           const psi_attachment_t *item)
{
    double total = 0;
    for (size_t k = 0; k < item->footprint.span_count; k++) {
        const psi_span_t *span = &item->footprint.spans[k];
        double sum = 0;
        for (size_t i = 0; i < span->count; i++)
            sum += span->values[i] * psi_engine_get(engine, level, span->row, span->start + i);
        total += sum;
    }
    return total;
}

/* How far a unit force on the mallet's footprint moves one of its nodes, over psi_compliance(). */
static double node_yield(const psi_engine_t *engine, const psi_span_t *span, size_t i)
{
    psi_medium_t medium = psi_engine_medium(engine, span->row, span->start + i);
    double inertia = psi_inertia(psi_damping(&engine->scheme, span->run->absorption, medium));
    return span->values[i] * medium.inverse_density / (span->run->mass * inertia);
}

static double find_compliance(const ps_membrane_t *membrane, const psi_attachment_t *item)
{
    double sum = 0;
    for (size_t k = 0; k < item->footprint.span_count; k++) {
        const psi_span_t *span = &item->footprint.spans[k];
        for (size_t i = 0; i < span->count; i++)
            sum += span->values[i] * node_yield(&membrane->engine, span, i);
    }
    return sum * psi_compliance(&membrane->parameters, membrane->grid.spacing);
}

static void push(const ps_membrane_t *membrane, void *level, const psi_attachment_t *item,
                 double force)
{
    const psi_engine_t *engine = &membrane->engine;
    double depth = force * psi_compliance(&membrane->parameters, membrane->grid.spacing);
    for (size_t k = 0; k < item->footprint.span_count; k++) {
        const psi_span_t *span = &item->footprint.spans[k];
        for (size_t i = 0; i < span->count; i++)
            engine->row[i] = psi_engine_get(engine, level, span->row, span->start + i) -
                             depth * node_yield(engine, span, i);
        psi_engine_write(engine, level, span->row, span->start, span->count, engine->row);
    }
}

static bool is_touching(const psi_attachment_t *item)
{
    return item->collision.slope > 0 || item->mallet.psi > 0;
}

/* Bring a mallet's force up to date with the level, and tell if that took more than rounding. */
static bool collide(const ps_membrane_t *membrane, void *level, psi_attachment_t *item)
{
    const psi_engine_t *engine = &membrane->engine;
    psi_collision_t *collision = &item->collision;
    double surface = read_surface(engine, level, item), applied = collision->force;
    psi_collision_solve(collision, &item->mallet, surface + collision->compliance * applied,
                        collision->compliance, membrane->parameters.step);
    collision->correction = collision->force - applied;
    collision->next_surface = surface - collision->compliance * collision->correction;
    push(membrane, level, item, collision->correction);
    double rounding = 4 * (engine->precision == PS_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
    return collision->compliance * fabs(collision->correction) >
           rounding * (fabs(surface) + collision->compliance * collision->force);
}

/* Aitken's extrapolation: add the rest of a geometric series of corrections, as far as that leaves
 * every force a push. */
static void leap(const ps_membrane_t *membrane, void *level, double ratio)
{
    const psi_attachments_t *list = &membrane->attachments;
    double factor = ratio / (1 - ratio);
    for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item))
        if (is_touching(item) && item->collision.correction < 0)
            factor = psi_min(factor, item->collision.force / -item->collision.correction);
    for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item)) {
        if (is_touching(item)) {
            item->collision.force += factor * item->collision.correction;
            push(membrane, level, item, factor * item->collision.correction);
        }
    }
}

/* Solve the mallets in turn until none changes, by Gauss and Seidel's method.  Unless footprints
 * overlap that takes one round, and one more to see it.  Returns false if the rounds run out. */
static bool collide_all(const ps_membrane_t *membrane, void *level, int rounds)
{
    const psi_attachments_t *list = &membrane->attachments;
    double earlier = 0;
    for (int round = 1; round <= rounds; round++) {
        bool changed = false;
        double size = 0;
        for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item)) {
            if (is_touching(item)) {
                changed |= collide(membrane, level, item);
                size += fabs(item->collision.correction);
            }
        }
        if (!changed)
            return true;
        if (round % ROUNDS_PER_LEAP == 0 && round < rounds / 2 && size < earlier)
            leap(membrane, level, size / earlier);
        earlier = size;
    }
    return false;
}

static void act(void *context, void *level, size_t step)
{
    (void)step;
    ps_membrane_t *membrane = context;
    const psi_attachments_t *list = &membrane->attachments;
    size_t touching = 0;
    for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item)) {
        if (psi_collision_begin(&item->collision, &item->mallet)) {
            item->collision.compliance = find_compliance(membrane, item);
            touching++;
        }
    }
    bool agree = collide_all(membrane, level, touching > 1 ? MAX_ROUNDS : 1) || touching == 1;
    for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item)) {
        if (!is_touching(item))
            continue;
        psi_collision_t *collision = &item->collision;
        double assumed = collision->next_surface;
        collision->next_surface = read_surface(&membrane->engine, level, item);
        if (!agree)
            collision->residual_work = collision->force * (collision->next_surface - assumed) / 2;
    }
}

/* Add a force to that of the contact which bore the mallet's nodes in this step. */
static void pass_on_force(const ps_membrane_t *membrane, const psi_attachment_t *item, size_t step,
                          double force)
{
    const psi_schedule_t *schedule = &membrane->attachments.schedule;
    double *partial_sums = schedule->partial_sums + step * schedule->span_count;
    for (size_t k = 0; k < item->footprint.span_count; k++) {
        const psi_span_t *span = &item->footprint.spans[k];
        for (size_t index = schedule->row_first[span->row];
             index < schedule->row_first[span->row + 1]; index++) {
            const psi_span_t *other = &schedule->spans[index];
            bool overlaps = other->start < span->start + span->count &&
                            span->start < other->start + other->count;
            if (overlaps && psi_is_contact(other->kind) && partial_sums[index] != 0) {
                partial_sums[index] +=
                    force * psi_compliance(&membrane->parameters, membrane->grid.spacing);
                return;
            }
        }
    }
}

/* Where a rod or a floor has moved the surface since, it did not yield as was assumed.  So find the
 * force again, against the surface as it has ended up. */
static void react(void *context, const void *level, size_t step)
{
    ps_membrane_t *membrane = context;
    const psi_parameters_t *parameters = &membrane->parameters;
    const psi_attachments_t *list = &membrane->attachments;
    for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item)) {
        psi_collision_t *collision = &item->collision;
        double surface = read_surface(&membrane->engine, level, item), applied = collision->force;
        if (is_touching(item) && surface != collision->next_surface) {
            psi_collision_solve(collision, &item->mallet, surface, 0, parameters->step);
            pass_on_force(membrane, item, step, collision->force - applied);
        }
        collision->next_surface = surface;
        list->schedule.drives[step * list->count + (size_t)(item - list->items)] =
            0 - collision->force;
        psi_collision_end(collision, &item->mallet, parameters->gravity, parameters->step);
    }
}

bool psi_prepare_collisions(ps_membrane_t *membrane, psi_interaction_t *interaction)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    const psi_engine_t *engine = &membrane->engine;
    *interaction = (psi_interaction_t){SIZE_MAX, 0, act, react, membrane};
    const psi_attachments_t *list = &membrane->attachments;
    for (psi_attachment_t *item = first_mallet(list); item; item = next_mallet(list, item)) {
        const psi_footprint_t *footprint = &item->footprint;
        item->collision.earlier_surface = read_surface(engine, engine->arrays.previous, item);
        item->collision.surface = read_surface(engine, engine->arrays.current, item);
        size_t first = footprint->span_count > 0 ? footprint->spans[0].row : 1;
        size_t last =
            footprint->span_count > 0 ? footprint->spans[footprint->span_count - 1].row : 1;
        interaction->low = psi_min_size(interaction->low, first);
        interaction->high = psi_max_size(interaction->high, last + 1);
    }
    return interaction->high > 0;
}
