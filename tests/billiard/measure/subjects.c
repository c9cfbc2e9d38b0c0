#include "billiard/measure/subjects.h"

#include <stdatomic.h>

static double ellipse(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x / 4 - y * y;
}

static int ellipse_gradient(double x, double y, double *gradient, void *user)
{
    (void)user;
    gradient[0] = -x / 2;
    gradient[1] = -2 * y;
    return 0;
}

static atomic_int calls_to_dawdle;

void dawdle(int times)
{
    calls_to_dawdle = 1000 * times;
}

static double disc(double x, double y, void *user)
{
    (void)user;
    if (calls_to_dawdle > 0 && calls_to_dawdle-- % 1000 == 1)
        outwait_a_report();
    return 0.25 - x * x - y * y;
}

static ps_status_t create_callback_sinai(ps_shape_t **shape)
{
    ps_shape_t *square, *obstacle;
    assert_ok(ps_shape_create_rectangle(&square, -1, -1, 1, 1));
    assert_ok(ps_shape_create_implicit(&obstacle, disc, NULL, -0.6, -0.6, 0.6, 0.6));
    ps_status_t status = ps_shape_create_difference(shape, square, obstacle);
    ps_shape_destroy(square);
    ps_shape_destroy(obstacle);
    return status;
}

static ps_status_t create(ps_shape_t **shape, subject_t subject)
{
    static const double corners[] = {0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2}, box[] = {-2, -1, 2, 1};
    double spacing = subject == GAS ? 2.2 : 2.3;
    switch (subject) {
    case CIRCLE:
        return ps_shape_create_circle(shape, 1, 0, 0);
    case ELLIPSE:
        return ps_shape_create_ellipse(shape, 2, 1, 0, 0);
    case STADIUM:
        return ps_shape_create_stadium(shape, 1, 2, 0, 0);
    case SINAI:
        return ps_shape_create_sinai(shape, 2, 0.5, 0, 0);
    case LSHAPE:
        return ps_shape_create_polygon(shape, 6, corners);
    case MUSHROOM:
        return ps_shape_create_mushroom(shape, 1, 1, 1, 0, 0);
    case CARDIOID:
        return ps_shape_create_cardioid(shape, 1, 0, 0);
    case CALLBACK_ELLIPSE:
        return ps_shape_create_implicit_detailed(shape, ellipse, ellipse_gradient, NULL, box, 2, 0);
    case CALLBACK_SINAI:
        return create_callback_sinai(shape);
    case SQUARE:
        return ps_shape_create_rectangle(shape, -1, -1, 1, 1);
    default:
        return ps_shape_create_lorentz_gas(shape, 1, spacing, 0, spacing / 2,
                                           spacing * sqrt(3) / 2);
    }
}

ps_shape_t *subject_shape(subject_t subject)
{
    ps_shape_t *shape;
    assert_ok(create(&shape, subject));
    return shape;
}

double subject_perimeter(subject_t subject)
{
    ps_shape_t *shape = subject_shape(subject);
    double perimeter = ps_shape_perimeter(shape);
    ps_shape_destroy(shape);
    return perimeter;
}

ps_billiard_t *billiard_in(ps_shape_t *shape)
{
    ps_billiard_t *billiard;
    assert_ok(ps_billiard_create(&billiard, shape));
    ps_shape_destroy(shape);
    return billiard;
}

ps_billiard_t *subject_billiard(subject_t subject, motion_t motion)
{
    ps_billiard_t *billiard = billiard_in(subject_shape(subject));
    if (motion == MAGNETIC)
        assert_ok(ps_billiard_set_magnetic_field(billiard, -0.7));
    if (motion == FALLING)
        assert_ok(ps_billiard_set_gravity(billiard, 0.05, -0.15));
    return billiard;
}

ps_survey_t *survey_of(ps_billiard_t *billiard, uint32_t options)
{
    ps_survey_t *survey;
    assert_ok(ps_survey_create(&survey, billiard, options));
    assert_ok(ps_billiard_destroy(billiard));
    return survey;
}

ps_survey_t *survey_of_one(ps_billiard_t *billiard, const double particle[4], uint32_t options)
{
    assert_ok(ps_billiard_set_particles(billiard, 1, particle));
    return survey_of(billiard, options);
}

double quantity_of(const ps_survey_t *survey, ps_quantity_t quantity, size_t particle)
{
    double value;
    assert_ok(ps_survey_get_quantity(survey, quantity, particle, 1, &value));
    return value;
}
