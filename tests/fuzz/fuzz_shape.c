/* A libFuzzer target.  The input is a little program that builds shapes on a stack.  Particles then
 * fly in the last one, and none may be lost or end outside.  Any call may refuse its arguments. */
#include <physsim/physsim.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    MOST_STEPS = 8,
    MOST_VERTICES = 8,
    MOST_OUTLINE_POINTS = 128,
    PARTICLES = 6,
    ROWS = 24
};

typedef struct {
    const uint8_t *next;
    size_t left;
} input_t;

static unsigned take_byte(input_t *input)
{
    if (input->left == 0)
        return 0;
    input->left--;
    return *input->next++;
}

/* Mostly quarters, so that walls coincide and touch; some a hair off; and any double at all. */
static double take_number(input_t *input)
{
    unsigned code = take_byte(input);
    double value = ((int)(code % 32) - 12) / 4.0;
    if (code >= 224) {
        uint64_t bits = 0;
        for (int i = 0; i < 8; i++)
            bits = bits << 8 | take_byte(input);
        memcpy(&value, &bits, sizeof value);
    } else if (code >= 160) {
        value += ldexp(code >= 192 ? 1 : -1, -(int)(take_byte(input) % 60));
    }
    return value;
}

static void take_numbers(input_t *input, size_t count, double unit, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = unit * take_number(input);
}

static void require(bool condition, const char *complaint)
{
    if (condition)
        return;
    fprintf(stderr, "%s (last message: %s)\n", complaint, ps_last_error());
    abort();
}

static double squircle(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x * x * x - y * y * y * y;
}

static int squircle_gradient(double x, double y, double *gradient, void *user)
{
    (void)user;
    gradient[0] = -4 * x * x * x;
    gradient[1] = -4 * y * y * y;
    return 0;
}

static void create_path(input_t *input, ps_shape_t **shape)
{
    double vertices[2 * MOST_VERTICES], turns[MOST_VERTICES];
    unsigned code = take_byte(input);
    size_t count = 1 + code % MOST_VERTICES;
    take_numbers(input, 2 * count, 1, vertices);
    take_numbers(input, code < 128 ? 0 : count, M_PI, turns);
    if (code < 128)
        ps_shape_create_polygon(shape, count, vertices);
    else
        ps_shape_create_path(shape, count, vertices, turns);
}

static void create_named(unsigned kind, const double *a, ps_shape_t **shape)
{
    if (kind == 0)
        ps_shape_create_circle(shape, a[0], a[1], a[2]);
    else if (kind == 1)
        ps_shape_create_ellipse(shape, a[0], a[1], a[2], a[3]);
    else if (kind == 2)
        ps_shape_create_rectangle(shape, a[0], a[1], a[2], a[3]);
    else if (kind == 3)
        ps_shape_create_stadium(shape, a[0], a[1], a[2], a[3]);
    else if (kind == 4)
        ps_shape_create_mushroom(shape, a[0], a[1], a[2], a[3], a[4]);
    else if (kind == 5)
        ps_shape_create_sinai(shape, a[0], a[1], a[2], a[3]);
    else if (kind == 6)
        ps_shape_create_lorentz_gas(shape, a[0], a[1], a[2], a[3], a[4]);
    else if (a[4] == 1) /* these two are slow, and so are kept rare */
        ps_shape_create_cardioid(shape, a[0], a[1], a[2]);
    else if (a[4] == 2)
        ps_shape_create_implicit_detailed(shape, squircle, squircle_gradient, NULL,
                                          (double[]){-1, -1, a[0] < 0 ? 0 : 1, 1}, 12, 0);
}

static void derive(unsigned kind, const double *a, ps_shape_t **shape, const ps_shape_t *last,
                   const ps_shape_t *before)
{
    if (kind == 0)
        ps_shape_create_translated(shape, last, a[0], a[1]);
    else if (kind == 1)
        ps_shape_create_rotated(shape, last, M_PI / 3 * a[0], a[1], a[2]);
    else if (kind == 2)
        ps_shape_create_scaled(shape, last, a[0], a[1], a[2]);
    else if (kind == 3 && a[5] < -2)
        ps_shape_create_periodic(shape, 1, &last, a[0], a[1], a[2], a[3]);
    else if (kind == 3 && a[5] < 0)
        ps_shape_create_with_barrier(shape, last, 3, a);
    else if (kind == 3)
        ps_shape_create_with_discs(shape, last, 2, a);
    else if (kind == 4)
        ps_shape_create_intersection(shape, before, last);
    else if (kind == 5)
        ps_shape_create_union(shape, before, last);
    else
        ps_shape_create_difference(shape, before, last);
}

static ps_shape_t *build(input_t *input)
{
    ps_shape_t *stack[MOST_STEPS + 2] = {NULL};
    size_t top = 1;
    for (unsigned steps = 1 + take_byte(input) % MOST_STEPS; steps > 0; steps--) {
        unsigned kind = take_byte(input) % 16;
        double arguments[6];
        take_numbers(input, kind == 8 || kind > 12 ? 0 : 6, 1, arguments);
        if (kind < 8)
            create_named(kind, arguments, &stack[top + 1]);
        else if (kind == 8)
            create_path(input, &stack[top + 1]);
        else
            derive(kind - 9, arguments, &stack[top + 1], stack[top], stack[top - 1]);
        top += stack[top + 1] != NULL;
    }
    for (size_t i = 0; i < top; i++)
        ps_shape_destroy(stack[i]);
    return stack[top];
}

/* A row of the orbit must do as a new start.  That holds to rounding, which gravity in a periodic
 * table outgrows. */
static void follow(ps_billiard_t *billiard, const double start[4], bool bounded)
{
    double rows[ROWS][5];
    uint8_t flags[ROWS];
    size_t count;
    ps_status_t status =
        ps_billiard_trace(billiard, start, INFINITY, ROWS, rows[0], NULL, flags, &count);
    require(status >= 0 || count == 0, "an orbit failed");
    for (size_t i = 1; i < count; i++) {
        require(!(flags[i] & PS_COLLISION_LOST), "a particle was lost");
        require(rows[i][0] >= rows[i - 1][0], "time ran backwards, or is NaN");
        require(isfinite(rows[i][3]) && isfinite(rows[i][4]), "a velocity is not finite");
        double still[4] = {rows[i][1], rows[i][2], 1, 0};
        require(!bounded || ps_billiard_set_particles(billiard, 1, still) == PS_OK,
                "a collision is outside");
    }
}

/* A point of a coarse outline is mostly a corner or a joint, where the special cases are. */
static void move_to_outline(input_t *input, const ps_shape_t *shape, double position[2])
{
    double points[MOST_OUTLINE_POINTS][2];
    size_t count;
    if (ps_shape_get_outline(shape, 1e40, MOST_OUTLINE_POINTS, points[0], NULL, &count) == PS_OK)
        memcpy(position, points[take_byte(input) % count], sizeof points[0]);
}

static void fly(input_t *input, const ps_shape_t *shape, ps_billiard_t *billiard)
{
    unsigned force = take_byte(input) % 4;
    double values[4];
    take_numbers(input, 2, 1, values);
    if (force == 1)
        ps_billiard_set_magnetic_field(billiard, values[0]);
    if (force == 2)
        ps_billiard_set_gravity(billiard, values[0], values[1]);
    double bounds[4];
    ps_shape_get_bounds(shape, bounds);
    for (int i = 0; i < PARTICLES; i++) {
        take_numbers(input, 4, 1, values);
        for (int axis = 0; i % 3 == 1 && axis < 2; axis++)
            values[axis] =
                bounds[axis] + (bounds[axis + 2] - bounds[axis]) * (values[axis] + 3) / 8;
        if (i % 3 == 2)
            move_to_outline(input, shape, values);
        follow(billiard, values, !ps_shape_is_periodic(shape));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_t input = {data, size};
    ps_shape_t *shape = build(&input);
    ps_billiard_t *billiard;
    size_t count;
    if (shape) {
        require(isfinite(ps_shape_area(shape)) && ps_shape_perimeter(shape) > 0,
                "a measure is wrong");
        require(ps_shape_get_outline(shape, 0, 0, NULL, NULL, &count) == PS_OK && count > 2,
                "no outline");
    }
    if (ps_billiard_create(&billiard, shape) == PS_OK)
        fly(&input, shape, billiard);
    ps_billiard_destroy(billiard);
    ps_shape_destroy(shape);
    return 0;
}
