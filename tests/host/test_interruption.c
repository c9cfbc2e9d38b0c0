/* Each call that keeps nothing is stopped, and failed, early and late in its work. */
#include "host/wrappers.h"
#include "shape/shapes.h"

enum {
    SIDES = 1100, /* enough for every loop over pieces to poll */
    DISCS = 300,
    CROWD = 12500
};

typedef struct {
    long patience; /* the number of reports that are let pass */
    int answer;
} interrupter_t;

static interrupter_t interrupter;
static double vertices[SIDES][2], turns[SIDES], discs[DISCS][3];
static ps_shape_t *many_sided, *obstacles[DISCS], *perforated, *corridor;

static int interrupt(double fraction, void *user)
{
    interrupter_t *given = user;
    assert_that(given->patience >= 0, "the callback was called again after its answer");
    assert_near(fraction, 0, 0);
    return given->patience-- == 0 ? given->answer : 0;
}

static void set_up(void)
{
    for (int i = 0; i < SIDES; i++) {
        vertices[i][0] = cos(2 * M_PI * i / SIDES);
        vertices[i][1] = sin(2 * M_PI * i / SIDES);
        turns[i] = 0.1;
    }
    for (size_t i = 0; i < DISCS; i++) {
        memcpy(discs[i], (double[]){vertices[3 * i][0] / 2, vertices[3 * i][1] / 2, 1e-3},
               sizeof discs[i]);
        obstacles[i] = circle(discs[i][2], discs[i][0], discs[i][1]);
    }
    many_sided = polygon(SIDES, vertices[0]);
    assert_ok(ps_shape_create_with_discs(&perforated, many_sided, DISCS, discs[0]));
    ps_shape_t *pair[2]; /* of too many sides for a flight to skip cells */
    assert_ok(ps_shape_create_regular_polygon(&pair[0], 64, 0.1, 0, 0.3));
    assert_ok(ps_shape_create_regular_polygon(&pair[1], 64, 0.1, 0, -0.3));
    assert_ok(ps_shape_create_periodic(&corridor, 2, (const ps_shape_t *const *)pair, 1, 0, 0, 1));
    ps_shape_destroy(pair[0]);
    ps_shape_destroy(pair[1]);
}

static void tear_down(void)
{
    for (size_t i = 0; i < DISCS; i++)
        ps_shape_destroy(obstacles[i]);
    ps_shape_destroy(many_sided);
    ps_shape_destroy(perforated);
    ps_shape_destroy(corridor);
}

/* A handle starts as this, so that a constructor which leaves it alone is noticed. */
static void *const stale = &interrupter;

static void expect_handle(const void *handle, ps_status_t status)
{
    assert_that(status == PS_OK ? handle && handle != stale : !handle,
                "the handle does not suit %s", ps_status_name(status));
}

enum {
    SHAPE_CONSTRUCTORS = 12
};

static ps_status_t create_shape(int which, ps_shape_t **shape)
{
    switch (which) {
    case 0:
        return ps_shape_create_regular_polygon(shape, SIDES, 1, 0, 0);
    case 1:
        return ps_shape_create_polygon(shape, SIDES, vertices[0]);
    case 2:
        return ps_shape_create_path(shape, SIDES, vertices[0], turns);
    case 3:
        return ps_shape_create_cardioid(shape, 1, 0, 0);
    case 4:
        return ps_shape_create_implicit(shape, ellipse_formula.function, NULL, -2, -1, 2, 1);
    case 5:
        return ps_shape_create_translated(shape, perforated, 1, 2);
    case 6:
        return ps_shape_create_rotated(shape, perforated, 1, 0, 0);
    case 7:
        return ps_shape_create_scaled(shape, perforated, 2, 0, 0);
    case 8:
        return ps_shape_create_intersection(shape, perforated, many_sided);
    case 9:
        return ps_shape_create_difference(shape, many_sided, obstacles[0]);
    case 10:
        return ps_shape_create_with_obstacles(shape, many_sided, DISCS,
                                              (const ps_shape_t *const *)obstacles);
    default:
        return ps_shape_create_with_discs(shape, many_sided, DISCS, discs[0]);
    }
}

static ps_status_t try_shape(int which)
{
    ps_shape_t *shape = stale;
    ps_status_t status = create_shape(which, &shape);
    expect_handle(shape, status);
    ps_shape_destroy(shape);
    return status;
}

static ps_status_t try_contains(void)
{
    uint8_t inside[SIDES];
    return ps_shape_contains(many_sided, SIDES, vertices[0], inside);
}

static ps_status_t try_billiard(void)
{
    ps_billiard_t *billiard = stale;
    ps_status_t status = ps_billiard_create(&billiard, perforated);
    expect_handle(billiard, status);
    ps_billiard_destroy(billiard);
    return status;
}

static ps_status_t try_membrane(void)
{
    ps_membrane_t *drum = stale;
    ps_status_t status = ps_membrane_create(&drum, many_sided, 0.25, PS_FLOAT32);
    expect_handle(drum, status);
    ps_membrane_destroy(drum);
    return status;
}

static ps_status_t try_outline(void)
{
    static double points[SIDES + 1][2];
    return ps_shape_get_outline(many_sided, 0, SIDES + 1, points[0], NULL, &(size_t){0});
}

/* Its checkpoint has more than a megabyte. */
static ps_billiard_t *crowded_billiard(void)
{
    ps_billiard_t *billiard;
    assert_ok(ps_billiard_create(&billiard, obstacles[0]));
    assert_ok(ps_billiard_scatter(billiard, CROWD, 1));
    return billiard;
}

static ps_status_t try_checkpoint(void)
{
    static char buffer[100 * CROWD];
    ps_billiard_t *billiard = crowded_billiard();
    size_t size;
    ps_status_t status = ps_billiard_save(billiard, sizeof buffer, buffer, &size);
    assert_ok(ps_billiard_scatter(billiard, 1, 1));
    if (status == PS_OK)
        status = ps_billiard_restore(billiard, size, buffer);
    assert_that(ps_billiard_particle_count(billiard) == (status == PS_OK ? CROWD : 1),
                "%s left the wrong particles", ps_status_name(status));
    ps_billiard_destroy(billiard);
    return status;
}

/* The rest report to their simulator, so the thread's callback is kept out of it. */
static ps_billiard_t *watched_billiard(const ps_shape_t *shape, size_t particles)
{
    ps_billiard_t *billiard;
    assert_ok(ps_set_thread_progress(NULL, NULL));
    assert_ok(ps_billiard_create(&billiard, shape));
    assert_ok(ps_billiard_scatter(billiard, particles, 1));
    assert_ok(ps_billiard_set_progress(billiard, interrupt, &interrupter));
    return billiard;
}

static ps_status_t try_survey(void)
{
    ps_billiard_t *billiard = watched_billiard(perforated, 600);
    ps_survey_t *survey = stale;
    ps_status_t status = ps_survey_create(&survey, billiard, 0);
    expect_handle(survey, status);
    ps_survey_destroy(survey);
    ps_billiard_destroy(billiard);
    return status;
}

/* The flight rises to the upper obstacles, at y = 0.2, between x = 1999 and 2000. */
static ps_status_t try_next_collision(void)
{
    ps_billiard_t *billiard = watched_billiard(corridor, 1);
    double time, point[2], normal[2];
    ps_status_t status = ps_billiard_next_collision(billiard, (double[]){0, 5e-5, 1, 1e-4}, &time,
                                                    point, normal, &(int64_t){0}, &(int){0});
    if (status == PS_OK)
        assert_near(time, 2000, 0.01);
    ps_billiard_destroy(billiard);
    return status;
}

static ps_membrane_t *watched_drum(void)
{
    ps_membrane_t *drum;
    assert_ok(ps_set_thread_progress(NULL, NULL));
    assert_ok(ps_membrane_create(&drum, many_sided, 1.0 / 16, PS_FLOAT64));
    assert_ok(ps_membrane_set_progress(drum, interrupt, &interrupter));
    return drum;
}

static ps_status_t try_field(void)
{
    ps_membrane_t *drum = watched_drum();
    double height;
    ps_status_t status =
        ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, circle_formula.function, NULL);
    assert_ok(ps_membrane_sample(drum, 0, -0.5, &height));
    assert_near(height, status == PS_OK ? 0.75 : 0, 1e-12);
    ps_membrane_destroy(drum);
    return status;
}

static ps_status_t try_pressure(void)
{
    ps_membrane_t *drum = watched_drum();
    size_t count;
    ps_status_t status = ps_membrane_add_pressure(drum, 1, circle_formula.function, NULL, NULL);
    assert_ok(ps_membrane_get_attachments(drum, 0, NULL, &count));
    assert_that(count == (status == PS_OK), "there are %zu attachments", count);
    ps_membrane_destroy(drum);
    return status;
}

static ps_status_t (*const other_calls[])(void) = {try_contains, try_outline,  try_checkpoint,
                                                   try_billiard, try_membrane, try_survey,
                                                   try_field,    try_pressure, try_next_collision};

/* Returns whether the call got as far as that report. */
static bool is_interrupted(int call, long report, int answer)
{
    long blocks = live_blocks;
    interrupter = (interrupter_t){report, answer};
    assert_ok(ps_set_thread_progress(interrupt, &interrupter));
    ps_status_t status =
        call < SHAPE_CONSTRUCTORS ? try_shape(call) : other_calls[call - SHAPE_CONSTRUCTORS]();
    assert_ok(ps_set_thread_progress(NULL, NULL));
    bool interrupted = interrupter.patience < 0;
    if (interrupted && answer < 0)
        assert_fails(status, PS_ECALLBACK, "progress callback returned -7");
    else
        assert_status(status, interrupted ? PS_STOPPED : PS_OK);
    assert_that(live_blocks == blocks, "report %ld left %ld blocks", report, live_blocks - blocks);
    return interrupted;
}

START_TEST(an_interrupted_call_leaves_nothing_and_then_succeeds)
{
    set_up();
    clock_races = true;
    long report = 0;
    while (is_interrupted(_i, report, 1) && is_interrupted(_i, report, -7))
        report += 1 + report / 4;
    clock_races = false;
    ck_assert_int_gt(report, 0);
    tear_down();
}
END_TEST

REGISTER_LOOPS(slow_interruption, SHAPE_CONSTRUCTORS + COUNT_OF(other_calls),
               an_interrupted_call_leaves_nothing_and_then_succeeds)
