/* Modes, sags and plucks keep their work across a stop, for as long as it is the work asked for. */
#include "membrane/drums.h"

enum {
    MODES,
    SAG,
    PLUCK,
    CALLS
};

enum {
    ROOM = 2000
};

typedef struct {
    int call;
    size_t count; /* of modes */
    double x;     /* of the pluck */
} request_t;

static ps_membrane_t *loaded_drum(void)
{
    return busy_drum(6, PS_FLOAT64, true);
}

static ps_status_t ask(ps_membrane_t *drum, request_t request, double results[ROOM])
{
    size_t count = request.count;
    if (request.call == MODES)
        return ps_membrane_get_modes(drum, count, results, ROOM - count, results + count);
    if (request.call == SAG)
        return ps_membrane_get_sag(drum, ROOM, results);
    return ps_membrane_pluck(drum, request.x, 0, 0.3, 0.1);
}

/* A drum that is stopped at every chance must end as a plain one does.  It destroys both. */
static void expect_same_end(ps_membrane_t *stopped, ps_membrane_t *plain, request_t request)
{
    double found[ROOM] = {0}, expected[ROOM] = {0};
    int stops = 0;
    ps_status_t status;
    assert_ok(ps_membrane_set_progress(stopped, always_stop, NULL));
    while ((status = ask(stopped, request, found)) == PS_STOPPED) {
        assert_that(++stops < 10000, "it does not get on");
        assert_same_bits(found, expected, sizeof found);
    }
    assert_ok(status);
    ck_assert_int_gt(stops, 0);
    assert_ok(ask(plain, request, expected));
    assert_same_bits(found, expected, sizeof found);
    assert_same_state(stopped, plain);
    ps_membrane_destroy(stopped);
    ps_membrane_destroy(plain);
}

static ps_membrane_t *stopped_drum(request_t request)
{
    double results[ROOM];
    ps_membrane_t *drum = loaded_drum();
    assert_ok(ps_membrane_set_progress(drum, always_stop, NULL));
    assert_status(ask(drum, request, results), PS_STOPPED);
    assert_ok(ps_membrane_set_progress(drum, NULL, NULL));
    return drum;
}

START_TEST(work_stopped_at_every_chance_ends_with_the_same_bits)
{
    expect_same_end(loaded_drum(), loaded_drum(), (request_t){_i, 3, 0});
}
END_TEST

START_TEST(a_failure_drops_the_work)
{
    request_t request = {_i, 3, 0};
    double results[ROOM];
    ps_membrane_t *drum = stopped_drum(request);
    assert_ok(ps_membrane_set_progress(drum, always_fail, NULL));
    assert_fails(ask(drum, request, results), PS_ECALLBACK, "returned -7");
    expect_same_end(drum, loaded_drum(), request);
}
END_TEST

START_TEST(another_request_starts_afresh)
{
    for (int call = 0; call < CALLS; call++)
        expect_same_end(stopped_drum((request_t){call, 2, -0.4}), loaded_drum(),
                        (request_t){_i, 3, 0});
}
END_TEST

enum {
    CHANGES = 7
};

static void restore_other_tension(ps_membrane_t *drum)
{
    size_t size;
    ps_membrane_t *other = loaded_drum();
    assert_ok(ps_membrane_set_tension(other, 3, 1));
    void *checkpoint = checkpoint_of(other, &size);
    assert_ok(ps_membrane_restore(drum, size, checkpoint));
    free(checkpoint);
    ps_membrane_destroy(other);
}

static ps_membrane_t *changed(ps_membrane_t *drum, int change)
{
    if (change == 0)
        assert_ok(ps_membrane_set_tension(drum, 2, 1));
    else if (change == 1)
        assert_ok(ps_membrane_set_density(drum, 1));
    else if (change == 2)
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, constant_profile, &(double){3}));
    else if (change == 3)
        assert_ok(ps_membrane_move(drum, BUSY_FORCE, -0.3, 0.4));
    else if (change == 4)
        assert_ok(ps_membrane_step(drum, 5)); /* the force follows the time */
    else if (change == 5)
        assert_ok(ps_membrane_set_threads(drum, 2));
    else
        restore_other_tension(drum);
    return drum;
}

START_TEST(a_change_after_a_stop_is_heeded)
{
    request_t request = {_i, 1, 0};
    for (int change = 0; change < CHANGES; change++)
        expect_same_end(changed(stopped_drum(request), change), changed(loaded_drum(), change),
                        request);
}
END_TEST

REGISTER_LOOPS(resume, CALLS, work_stopped_at_every_chance_ends_with_the_same_bits,
               a_failure_drops_the_work, another_request_starts_afresh,
               a_change_after_a_stop_is_heeded)
