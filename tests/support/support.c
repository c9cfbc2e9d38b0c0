#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char *const instruction_sets[INSTRUCTION_SETS] = {"generic", "avx2", "avx512"};

void cap_instruction_set(int level)
{
    setenv("PHYSSIM_ISA", instruction_sets[level], 1);
}

const char *lacks_klu(int index)
{
    (void)index;
    return ps_has_feature("klu") ? NULL : "KLU";
}

const char *lacks_instruction_set(int index)
{
    for (int level = index % INSTRUCTION_SETS; level < INSTRUCTION_SETS; level++)
        if (strcmp(ps_instruction_set(), instruction_sets[level]) == 0)
            return NULL;
    return instruction_sets[index % INSTRUCTION_SETS];
}

/* SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators" (2014). */
double next_uniform(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

char *read_test_file(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", TESTS_FOLDER, name);
    FILE *file = fopen(path, "rb");
    assert_that(file, "cannot open %s", path);
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*size + 1, 1);
    assert_that(bytes && fread(bytes, 1, *size, file) == *size, "cannot read %s", path);
    fclose(file);
    return bytes;
}

int always_stop(double fraction, void *user)
{
    (void)user;
    assert_near(fraction, 0.5, 0.5);
    return 1;
}

int always_fail(double fraction, void *user)
{
    return -7 * always_stop(fraction, user);
}

void outwait_a_report(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 25000000}, NULL);
}
