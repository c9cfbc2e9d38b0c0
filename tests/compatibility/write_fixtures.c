/* Writes the fixtures that the current folder lacks.  Link it with the release that they are to
 * stand for. */
#include "compatibility/setups.h"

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

int main(void)
{
    size_t size;
    for (int i = 0; i < SAVED_BILLIARDS; i++) {
        ps_billiard_t *billiard = set_up_billiard(i);
        require(ps_billiard_advance(billiard, 7));
        require(ps_billiard_save(billiard, sizeof checkpoint, checkpoint, &size));
        write_fixture(billiard_names[i], size, read_billiard(billiard, values));
        ps_billiard_destroy(billiard);
    }
    for (int i = 0; i < SAVED_MEMBRANES; i++) {
        ps_membrane_t *membrane = set_up_membrane(i);
        require(ps_membrane_advance(membrane, 3));
        require(ps_membrane_save(membrane, sizeof checkpoint, checkpoint, &size));
        write_fixture(membrane_names[i], size, read_membrane(membrane, values));
        ps_membrane_destroy(membrane);
    }
    for (int i = 0; i < SAVED_ODES; i++) {
        ps_ode_t *ode = set_up_ode(i);
        while (ps_ode_time(ode) < 2)
            require(ps_ode_step(ode, 4));
        require(ps_ode_save(ode, sizeof checkpoint, checkpoint, &size));
        write_fixture(ode_names[i], size, read_ode(ode, values));
        ps_ode_destroy(ode);
    }
    return EXIT_SUCCESS;
}
