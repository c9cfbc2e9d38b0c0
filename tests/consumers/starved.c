/* Asks for more than `ulimit -v 200000` allows, and then for something that fits. */
#include <physsim/physsim.h>

#include <stdio.h>

static int still(double t, const double *y, double *dydt, void *user)
{
    (void)t, (void)y, (void)user;
    dydt[0] = 0;
    return 0;
}

static int differs(ps_status_t status, ps_status_t expected)
{
    printf("%s %s\n", ps_status_name(status), status < 0 ? ps_last_error() : "");
    return status != expected;
}

int main(void)
{
    ps_shape_t *disc = NULL;
    ps_membrane_t *drum = NULL;
    ps_billiard_t *billiard = NULL;
    ps_ode_t *ode = NULL;
    int failed = differs(ps_shape_create_circle(&disc, 1, 0, 0), PS_OK) ||
                 differs(ps_membrane_create(&drum, disc, 1e-4, PS_FLOAT64), PS_ENOMEM) ||
                 differs(ps_ode_create(&ode, 50000000, still, NULL), PS_ENOMEM) ||
                 differs(ps_billiard_create(&billiard, disc), PS_OK) ||
                 differs(ps_billiard_scatter(billiard, 50000000, 1), PS_ENOMEM) ||
                 differs(ps_billiard_set_threads(billiard, 1000), PS_ETHREAD) ||
                 differs(ps_billiard_scatter(billiard, 1000, 1), PS_OK) ||
                 differs(ps_billiard_advance(billiard, 10), PS_OK);
    ps_ode_destroy(ode);
    ps_billiard_destroy(billiard);
    ps_membrane_destroy(drum);
    ps_shape_destroy(disc);
    return failed;
}
