#include "shape/query/contains.h"

#include "core/call.h"
#include "core/progress.h"
#include "shape/model.h"

/* A point on the chord counts as moved a little to the right, and far less up.  Both tests below
 * ask this one question, so they cannot disagree about it. */
static bool is_left_of_chord(const psi_piece_t *piece, psi_point_t point)
{
    psi_point_t chord = psi_subtract(piece->end, piece->start);
    double side = psi_cross(chord, psi_subtract(point, piece->start));
    if (side != 0)
        return side > 0;
    return chord.y != 0 ? chord.y < 0 : chord.x > 0;
}

static bool is_between_chord_and_arc(const psi_piece_t *piece, psi_point_t point)
{
    return psi_piece_value(piece, point) * piece->bend[0] > 0 &&
           (psi_piece_is_closed(piece) || is_left_of_chord(piece, point) == (piece->bend[0] < 0));
}

/* The even-odd rule for the polygon of chords, turned over between each arc and its chord. */
static bool boundary_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule)
{
    bool inside = false;
    psi_search_t search = {.box = {point, point}};
    for (size_t i; psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        if (rule != PSI_BOUNDARY_EITHER && psi_piece_touches(piece, point, shape->tolerance))
            return rule == PSI_BOUNDARY_INSIDE;
        inside ^= is_between_chord_and_arc(piece, point);
    }
    search = (psi_search_t){.box = {point, {INFINITY, point.y}}};
    for (size_t i; psi_search_next(&shape->chords, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool rises = piece->end.y > point.y;
        inside ^= rises != (piece->start.y > point.y) && is_left_of_chord(piece, point) == rises;
    }
    return inside;
}

static bool lattice_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule)
{
    const psi_piece_t *disc = &shape->pieces[0];
    psi_point_t shift =
        psi_lattice_shift(&shape->lattice, psi_lattice_nearest(&shape->lattice, point));
    double slack = rule * psi_max(shape->tolerance, PSI_ROUNDING * psi_magnitude(point));
    return psi_distance(psi_subtract(point, shift), disc->anchor) + slack >= disc->radii[0];
}

typedef struct {
    psi_point_t point;
    psi_boundary_rule_t rule;
    ptrdiff_t forced_level_set; /* if this is a level set of the shape, it is not called... */
    bool forced_answer;         /* ...and this says whether it is >= 0 */
} question_t;

static ps_status_t answer(const ps_shape_t *shape, const question_t *question, bool *inside);

static ps_status_t level_set_holds(const psi_level_set_t *level_set, const question_t *question,
                                   bool *inside)
{
    double value = question->forced_level_set == 0 && question->forced_answer ? 0 : -1;
    if (question->forced_level_set != 0 &&
        psi_box_holds(level_set->frame, psi_map(&level_set->to_own, question->point)))
        PSI_TRY(psi_level_set_call(level_set, question->point, &value));
    *inside = value >= 0;
    return PS_OK;
}

static ps_status_t operand_allows(const psi_operand_t *operand, question_t question, bool *allowed)
{
    question.forced_level_set -= (ptrdiff_t)operand->first_level_set;
    if (operand->cut)
        question.rule = -question.rule;
    PSI_TRY(answer(operand->shape, &question, allowed));
    *allowed ^= operand->cut;
    return PS_OK;
}

static ps_status_t operands_hold(const psi_operands_t *operands, question_t question, bool *inside)
{
    question.point = psi_map(&operands->to_own, question.point);
    *inside = true;
    for (size_t i = 0; *inside && i < operands->kept_count; i++)
        PSI_TRY(operand_allows(&operands->items[i], question, inside));
    psi_search_t search = {.box = {question.point, question.point}};
    for (size_t i; *inside && psi_search_next(&operands->cut_index, &search, &i);)
        PSI_TRY(operand_allows(&operands->items[i], question, inside));
    return PS_OK;
}

static ps_status_t answer(const ps_shape_t *shape, const question_t *question, bool *inside)
{
    if (shape->operands.count > 0)
        return operands_hold(&shape->operands, *question, inside);
    if (shape->level_set_count > 0)
        return level_set_holds(shape->level_sets, question, inside);
    *inside = psi_shape_is_periodic(shape) ? lattice_holds(shape, question->point, question->rule)
                                           : boundary_holds(shape, question->point, question->rule);
    return PS_OK;
}

ps_status_t psi_shape_holds(const ps_shape_t *shape, psi_point_t point, psi_boundary_rule_t rule,
                            bool *inside)
{
    return answer(shape, &(question_t){point, rule, PSI_NONE, false}, inside);
}

ps_status_t psi_shape_holds_behind(const ps_shape_t *shape, size_t level_set, psi_point_t point,
                                   bool *inside)
{
    question_t question = {point, PSI_BOUNDARY_EITHER, (ptrdiff_t)level_set,
                           shape->level_sets[level_set].weight < 0};
    return answer(shape, &question, inside);
}

/* Towards its tip a spike is thinner than rounding, so no call of its callback can find it. */
static bool is_in_spike(const ps_shape_t *shape, const psi_piece_t *piece, psi_point_t point)
{
    const psi_corner_t *corner = psi_corner_at(shape, piece, point);
    if (!corner || !corner->is_spike)
        return false;
    psi_point_t offset = psi_subtract(point, corner->point);
    return psi_dot(offset, corner->bisector) >= 0 &&
           fabs(psi_cross(offset, corner->bisector)) <= shape->tolerance;
}

/* At a corner, in a spike, or on a built-in wall that has the shape in front of it. */
static ps_status_t is_on_known_boundary(const ps_shape_t *shape, psi_point_t point, bool *on)
{
    *on = false;
    psi_search_t search = {.box = {point, point}};
    for (size_t i; !*on && psi_search_next(&shape->index, &search, &i);) {
        const psi_piece_t *piece = &shape->pieces[i];
        bool touches = psi_piece_touches(piece, point, PSI_ON_WALL * shape->tolerance);
        *on = (touches && piece->role == PSI_PIECE_WALL) || is_in_spike(shape, piece, point) ||
              (piece->corners[0] != PSI_NONE && psi_is_near(point, piece->start, shape->tolerance));
        if (!*on && touches && piece->role == PSI_PIECE_COVERED) {
            psi_point_t front = psi_along(point, shape->tolerance, psi_piece_normal(piece, point));
            PSI_TRY(psi_shape_holds(shape, front, PSI_BOUNDARY_EITHER, on));
        }
    }
    return PS_OK;
}

/* A callback tells no distance, so a shape that has one is tried at neighbouring points.  Operands
 * whose boundaries only touch or coincide have points in common but leave no room there, so for
 * them the point itself proves nothing, and the neighbours avoid the directions that walls tend to
 * have. */
ps_status_t psi_shape_admits(const ps_shape_t *shape, psi_point_t point, bool *inside)
{
    *inside = false;
    if (shape->operands.count == 0)
        PSI_TRY(psi_shape_holds(shape, point, PSI_BOUNDARY_INSIDE, inside));
    if (*inside || shape->level_set_count == 0)
        return PS_OK;
    for (int eighth = 0; eighth < 8 && !*inside; eighth++) {
        psi_point_t direction = psi_direction_of_turns((eighth + 0.29) / 8);
        PSI_TRY(psi_shape_holds(shape, psi_along(point, PSI_ON_WALL * shape->tolerance, direction),
                                PSI_BOUNDARY_EITHER, inside));
    }
    return *inside ? PS_OK : is_on_known_boundary(shape, point, inside);
}

ps_status_t psi_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                               uint8_t *inside)
{
    for (size_t i = 0; i < count; i++) {
        bool holds;
        psi_point_t point = {points[2 * i], points[2 * i + 1]};
        PSI_TRY(psi_poll_round(i));
        PSI_TRY(psi_shape_holds(shape, point, PSI_BOUNDARY_INSIDE, &holds));
        inside[i] = holds;
    }
    return PS_OK;
}

ps_status_t ps_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                              uint8_t *inside)
{
    PSI_REQUIRE_POINTER(shape);
    PSI_REQUIRE_POINTER(points);
    PSI_REQUIRE_POINTER(inside);
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_TRY(psi_check_limit("the number of points", count, UINT64_C(1) << 32));
    PSI_TRY(psi_check_finite_array("points", 2 * count, points));
    PSI_WATCH_THREAD();
    return psi_shape_contains(shape, count, points, inside);
}
