#include "billiard/fast/tree_plan.h"

#include "billiard/fast/describe_walls.h"
#include "core/memory.h"
#include "core/progress.h"

#include <stdlib.h>

/* In tolerances: how near to a joint a ray must pass to be left to the general search. */
static const double joint_margin = 0x1p10;

/* By Crofton's formula a line leaves the table perimeter / (that of its convex hull) times.  The
 * index of lines tries all of those places, so it serves only where they are few. */
static const double most_exits = 3;

static bool is_conic(const psi_piece_t *piece)
{
    return !psi_piece_is_straight(piece) && !psi_piece_is_polynomial(piece);
}

/* Substitute middle + half x for the variable of a piece's polynomial, by Horner's scheme. */
static psi_height_t describe_height(const psi_piece_t *piece, double middle, double half)
{
    psi_height_t height = {0};
    double *terms = height.terms, beyond_square = 0;
    for (int k = PSI_PIECE_TERMS - 1; k >= 0; k--) {
        for (int j = PSI_PIECE_TERMS - 1; j > 0; j--)
            terms[j] = middle * terms[j] + half * terms[j - 1];
        terms[0] = middle * terms[0] + piece->height[k] / (half * piece->half);
    }
    for (int k = 0; k < PSI_PIECE_TERMS; k++) {
        height.ends[0] += k % 2 ? -terms[k] : terms[k];
        height.ends[1] += terms[k];
        height.rest += k > 2 ? k * fabs(terms[k]) : 0;
        beyond_square += k > 2 ? k * (k - 1) * fabs(terms[k]) : 0;
    }
    height.convexity = 2 * fabs(terms[2]) > beyond_square ? copysign(1, terms[2]) : 0;
    return height;
}

static psi_point_t tangent_at(const psi_fast_plan_t *fast, size_t piece, double x)
{
    double slope = 0;
    for (int k = PSI_PIECE_TERMS - 1; fast->heights && k > 0; k--)
        slope = slope * x + k * fast->heights[piece].terms[k];
    return psi_along(fast->chords[piece].axis, slope, psi_left(fast->chords[piece].axis));
}

/* Whether the boundary turns only left along a piece and at its start, and there by less than a
 * right angle. */
static bool is_convex(const psi_fast_plan_t *fast, size_t before, size_t number)
{
    const psi_piece_t *pieces = fast->pieces.items;
    if (is_conic(&pieces[before]) || is_conic(&pieces[number]))
        return false;
    bool is_curved = psi_piece_is_polynomial(&pieces[number]);
    double noise = is_curved && psi_piece_is_polynomial(&pieces[before]) ? PSI_FITTED_KINK : 0;
    psi_point_t from = tangent_at(fast, before, 1), to = tangent_at(fast, number, -1);
    return (!is_curved || fast->heights[number].convexity > 0) && psi_cross(from, to) >= -noise &&
           psi_dot(from, to) > 0;
}

static void mark_convex_pieces(const psi_fast_plan_t *fast, psi_capsule_t *capsules)
{
    size_t count = fast->pieces.boundary_count;
    for (size_t first = 0, length; first < count; first += length) {
        length = psi_loop_length(count - first, capsules + first);
        for (size_t i = 0; i < length; i++)
            capsules[first + i].is_convex =
                is_convex(fast, first + (i > 0 ? i : length) - 1, first + i);
    }
}

static void add_polynomial(psi_fast_plan_t *fast, const psi_piece_t *piece, psi_chord_t *chord,
                           psi_capsule_t *capsule)
{
    double from = psi_dot(piece->axis, psi_subtract(piece->start, piece->anchor)) / piece->half;
    double to = psi_dot(piece->axis, psi_subtract(piece->end, piece->anchor)) / piece->half;
    double middle = (from + to) / 2, half = psi_max((to - from) / 2, DBL_EPSILON), bend = 0;
    psi_height_t height = describe_height(piece, middle, half);
    chord->middle = psi_along(piece->anchor, middle * piece->half, piece->axis);
    chord->axis = piece->axis;
    chord->scale = 1 / (half * piece->half);
    fast->heights[piece - fast->pieces.items] = height;
    for (int k = 2; k < PSI_PIECE_TERMS; k++)
        bend += k * (k - 1) * fabs(height.terms[k]);
    capsule->radius = bend / 2 / chord->scale;
    capsule->slope = bend < 1 ? 1.05 * bend : INFINITY;
}

/* An arc of at most half a turn of a circle is within its sagitta of its chord.  One that the
 * kernels cannot take stands as the circle around it. */
static void add_arc(psi_fast_plan_t *fast, const psi_piece_t *piece, psi_chord_t *chord,
                    psi_capsule_t *capsule)
{
    psi_box_t box = psi_piece_box(piece);
    psi_point_t center = psi_midpoint(box.low, box.high);
    double radius = psi_distance(box.low, box.high) / 2;
    if (psi_piece_is_round(piece) && piece->span <= PSI_PI) {
        psi_point_t quarter = psi_direction(piece->span / 4), half = psi_multiply(quarter, quarter);
        capsule->radius = psi_distance(piece->start, piece->end) / 2 * quarter.y / quarter.x;
        capsule->slope = half.x > 0.5 ? half.y / half.x : INFINITY;
    } else {
        double least = psi_piece_is_round(piece) && psi_piece_is_closed(piece)
                           ? psi_box_size(box) / 2
                           : radius;
        *capsule =
            (psi_capsule_t){{center, center}, least, INFINITY, .ends_loop = piece->ends_loop};
    }
    radius += fast->margin;
    chord->arc = (int32_t)fast->arc_count;
    fast->arcs[fast->arc_count++] = psi_suits_kernels(fast, piece)
                                        ? psi_describe_wall(fast, piece)
                                        : (psi_fast_wall_t){.kind = PSI_FAST_IRREGULAR,
                                                            .center = center,
                                                            .square = radius * radius,
                                                            .side = -1,
                                                            .inner = -1,
                                                            .outer = -1};
}

static void add_piece(psi_fast_plan_t *fast, size_t number, psi_capsule_t *capsule)
{
    const psi_piece_t *piece = &fast->pieces.items[number];
    psi_chord_t *chord = &fast->chords[number];
    *chord = (psi_chord_t){.arc = PSI_NONE};
    *capsule = (psi_capsule_t){{piece->start, piece->end}, .ends_loop = piece->ends_loop};
    if (is_conic(piece)) {
        add_arc(fast, piece, chord, capsule);
        return;
    }
    if (fast->heights && psi_piece_is_polynomial(piece)) {
        add_polynomial(fast, piece, chord, capsule);
    } else {
        chord->middle = psi_midpoint(piece->start, piece->end);
        chord->axis = psi_right(piece->linear);
        chord->scale = 2 / psi_max(psi_distance(piece->start, piece->end), fast->summary.tolerance);
    }
    double margin = joint_margin * fast->summary.tolerance;
    chord->slack = margin * chord->scale;
    chord->inner = 1 - (margin + 2 * psi_boundary_corner_zone(fast->shape, piece)) * chord->scale;
}

static bool is_one_polygon(const psi_fast_plan_t *fast)
{
    const psi_piece_t *pieces = fast->pieces.items;
    size_t count = fast->pieces.boundary_count;
    for (size_t i = 0; i < count; i++)
        if (!psi_piece_is_straight(&pieces[i]) ||
            !psi_is_same(pieces[i].end, pieces[(i + 1) % count].start))
            return false;
    return true;
}

/* They take a quarter of the memory of the chords, which such a polygon has too many of to cache.
 */
static ps_status_t list_vertices(psi_fast_plan_t *fast)
{
    size_t count = fast->pieces.boundary_count;
    void *vertices;
    PSI_TRY(psi_allocate_aligned(&vertices, count + 1, sizeof *fast->vertices));
    fast->vertices = vertices;
    for (size_t i = 0; i < count; i++) {
        fast->vertices[i] = fast->pieces.items[i].start;
        fast->end_zone =
            psi_max(fast->end_zone, (1 - fast->chords[i].inner) / fast->chords[i].scale);
    }
    fast->vertices[count] = fast->vertices[0];
    return PS_OK;
}

static ps_status_t build_tree(psi_fast_plan_t *fast, psi_capsule_t *capsules)
{
    const psi_shape_summary_t *shape = &fast->summary;
    for (size_t i = 0; i < fast->pieces.boundary_count; i++) {
        PSI_TRY(psi_poll_round(i));
        add_piece(fast, i, &capsules[i]);
    }
    PSI_TRY(psi_capsule_tree_build(&fast->tree, fast->pieces.boundary_count, capsules,
                                   shape->bounds, fast->margin));
    psi_point_t sides = psi_subtract(shape->bounds.high, shape->bounds.low);
    if (shape->perimeter > most_exits * 2 * (sides.x + sides.y))
        return PS_OK;
    PSI_TRY(psi_line_index_build(&fast->lines, &fast->tree, shape->bounds));
    mark_convex_pieces(fast, capsules);
    PSI_TRY(psi_exit_index_build(&fast->exits, &fast->lines, &fast->tree,
                                 fast->pieces.boundary_count, capsules));
    fast->method = fast->exits.cells ? PSI_BY_EXITS : PSI_BY_TREE;
    return fast->exits.is_even && is_one_polygon(fast) ? list_vertices(fast) : PS_OK;
}

ps_status_t psi_tree_plan_create(psi_fast_plan_t *fast)
{
    size_t count = fast->pieces.boundary_count, polynomials = 0, arcs = 0;
    for (size_t i = 0; i < count; i++) {
        polynomials += psi_piece_is_polynomial(&fast->pieces.items[i]);
        arcs += is_conic(&fast->pieces.items[i]);
    }
    fast->method = PSI_BY_TREE;
    void *chords, *heights = NULL;
    PSI_TRY(psi_allocate_aligned(&chords, count, sizeof *fast->chords));
    fast->chords = chords;
    if (polynomials > 0)
        PSI_TRY(psi_allocate_aligned(&heights, count, sizeof *fast->heights));
    fast->heights = heights;
    fast->arcs = psi_allocate(arcs, sizeof *fast->arcs);
    psi_capsule_t *capsules = psi_allocate(count, sizeof *capsules);
    ps_status_t status = fast->arcs && capsules ? build_tree(fast, capsules) : PS_ENOMEM;
    free(capsules);
    return status;
}

void psi_tree_plan_release(psi_fast_plan_t *fast)
{
    psi_free_aligned(fast->tree.nodes);
    free(fast->lines.cells);
    psi_exit_index_release(&fast->exits);
    psi_free_aligned(fast->chords);
    psi_free_aligned(fast->heights);
    psi_free_aligned(fast->vertices);
    free(fast->arcs);
}
