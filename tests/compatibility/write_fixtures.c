/* Writes the fixtures that the current folder lacks.  Link it with the other files here, but for
 * the tests, and with the release that the new fixtures are to stand for. */
#include "compatibility/setups_1_1.h"

#include <stdio.h>
#include <stdlib.h>

static char checkpoint[1 << 16];
static double values[MOST_VALUES];

static void require(ps_status_t status)
{
    if (status == PS_OK)
        return;
    fprintf(stderr, "%s\n", ps_last_error());
    exit(EXIT_FAILURE);
}

static FILE *create(const char *name, const char *ending)
{
    char path[128];
    snprintf(path, sizeof path, "%s.%s", name, ending);
    return fopen(path, "wbx");
}

static void write_fixture(const char *name, size_t size, size_t count)
{
    FILE *file = create(name, "ckpt");
    if (file) {
        fwrite(checkpoint, 1, size, file);
        fclose(file);
    }
    file = create(name, "txt");
    if (file) {
        for (size_t i = 0; i < count; i++)
            fprintf(file, "%.17g%c", values[i], i % 8 == 0 || i + 1 == count ? '\n' : ' ');
        fclose(file);
    }
}

static void write_billiard(const char *name, ps_billiard_t *billiard, double time)
{
    size_t size;
    require(ps_billiard_advance(billiard, time));
    require(ps_billiard_save(billiard, sizeof checkpoint, checkpoint, &size));
    write_fixture(name, size, read_billiard(billiard, values));
    ps_billiard_destroy(billiard);
}

static void write_membrane(const char *name, ps_membrane_t *membrane)
{
    size_t size;
    require(ps_membrane_save(membrane, sizeof checkpoint, checkpoint, &size));
    write_fixture(name, size, read_membrane(membrane, values));
    ps_membrane_destroy(membrane);
}

/* In the middle of a run, so that the solver has a history. */
static void write_ode(const char *name, ps_ode_t *ode)
{
    size_t size;
    while (ps_ode_time(ode) < 2)
        require(ps_ode_step(ode, 4));
    require(ps_ode_save(ode, sizeof checkpoint, checkpoint, &size));
    write_fixture(name, size, read_ode(ode, values));
    ps_ode_destroy(ode);
}

static void write_release_1_0(void)
{
    for (int i = 0; i < SAVED_BILLIARDS; i++)
        write_billiard(billiard_names[i], set_up_billiard(i), 7);
    for (int i = 0; i < SAVED_MEMBRANES; i++) {
        ps_membrane_t *membrane = set_up_membrane(i);
        require(ps_membrane_advance(membrane, 3));
        write_membrane(membrane_names[i], membrane);
    }
    for (int i = 0; i < SAVED_ODES; i++)
        write_ode(ode_names[i], set_up_ode(i));
}

static void write_release_1_1(void)
{
    for (int i = 0; i < BILLIARDS_1_1; i++)
        write_billiard(billiards_1_1[i].name, billiards_1_1[i].create(), SAVE_TIME_1_1);
    for (int i = 0; i < MEMBRANES_1_1; i++) {
        ps_membrane_t *membrane = membranes_1_1[i].create();
        require(membranes_1_1[i].run_to_save(membrane));
        write_membrane(membranes_1_1[i].name, membrane);
    }
    for (int i = 0; i < ODES_1_1; i++)
        write_ode(odes_1_1[i].name, odes_1_1[i].create());
}

int main(void)
{
    write_release_1_0();
    write_release_1_1();
    return EXIT_SUCCESS;
}
