#include "billiard/measure/subjects.h"

static double disc(double x, double y, void *user)
{
    (void)user;
    return 0.25 - x * x - y * y;
}

static ps_shape_t *callback_sinai(void)
{
    ps_shape_t *obstacle;
    assert_ok(ps_shape_create_implicit(&obstacle, disc, NULL, -0.6, -0.6, 0.6, 0.6));
    return difference(rectangle(-1, -1, 1, 1), obstacle);
}

ps_shape_t *subject_shape(subject_t subject)
{
    switch (subject) {
    case CIRCLE:
        return circle(1, 0, 0);
    case ELLIPSE:
        return ellipse(2, 1);
    case STADIUM:
        return stadium();
    case SINAI:
        return sinai();
    case LSHAPE:
        return l_shape();
    case MUSHROOM:
        return mushroom();
    case CARDIOID:
        return cardioid();
    case CALLBACK_ELLIPSE:
        return implicit(&ellipse_formula, WITH_BOUND, NULL);
    case CALLBACK_SINAI:
        return callback_sinai();
    case SQUARE:
        return rectangle(-1, -1, 1, 1);
    default:
        return lorentz_gas(subject == GAS ? 2.2 : 2.3);
    }
}

double subject_perimeter(subject_t subject)
{
    ps_shape_t *shape = subject_shape(subject);
    double perimeter = ps_shape_perimeter(shape);
    ps_shape_destroy(shape);
    return perimeter;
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
