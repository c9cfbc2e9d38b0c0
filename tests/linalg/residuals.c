#include "linalg/residuals.h"

enum {
    LARGEST = 704
};

double draw(uint64_t *seed)
{
    return 2 * next_uniform(seed) - 1;
}

void fill_system(system_t *system, psi_pattern_t pattern, int variant, uint64_t *seed)
{
    size_t size = pattern.size, reach = size > 1;
    system->pattern = pattern;
    system->values = calloc(2 * pattern.entries + 3 * size, sizeof(double));
    for (size_t k = 0; k < 2 * pattern.entries + 3 * size; k++)
        system->values[k] = draw(seed);
    system->mass = (psi_matrix_t){psi_banded_pattern(size, 0, 0), NULL};
    if (variant & 2)
        system->mass = (psi_matrix_t){psi_banded_pattern(size, reach, reach),
                                      system->values + 2 * pattern.entries};
    system->pencil = (psi_pencil_t){&system->mass, &system->pattern, system->values,
                                    variant & 1 ? system->values + pattern.entries : NULL};
}

static double complex row_product(const psi_pattern_t *pattern, const double *values, size_t i,
                                  psi_split_complex_t x)
{
    psi_matrix_row_t row = psi_pattern_row(pattern, i);
    double complex sum = 0;
    for (size_t k = 0; k < row.count; k++) {
        size_t j = psi_row_column(&row, k);
        sum += (values ? values[row.first + k] : 1) * (x.real[j] + I * x.imaginary[j]);
    }
    return sum;
}

void check_residual(const psi_pencil_t *pencil, psi_layout_t solver, double complex shift,
                    uint64_t *seed)
{
    size_t size = pencil->pattern->size;
    bool is_complex = cimag(shift) != 0;
    double real[LARGEST] = {0}, imaginary[LARGEST] = {0}, scale = 0;
    double complex wanted[LARGEST];
    for (size_t i = 0; i < size; i++) {
        real[i] = draw(seed);
        imaginary[i] = is_complex ? draw(seed) : 0;
        wanted[i] = real[i] + I * imaginary[i];
    }
    psi_linear_solver_t *factors;
    psi_split_complex_t x = {real, imaginary};
    assert_ok(psi_create_direct_solver(&factors, solver, pencil, is_complex));
    assert_ok(psi_set_up_solver(factors, (psi_complex_t){7, is_complex}));
    assert_ok(psi_set_up_solver(factors, (psi_complex_t){creal(shift), cimag(shift)}));
    assert_ok(psi_solve(factors, x));
    psi_destroy_solver(factors);
    for (size_t i = 0; i < size; i++)
        scale = fmax(scale, hypot(real[i], imaginary[i]) * (1 + cabs(shift * shift)));
    for (size_t i = 0; i < size; i++) {
        double complex sum =
            shift * row_product(&pencil->mass->pattern, pencil->mass->values, i, x);
        if (pencil->damping)
            sum = shift * (sum - row_product(pencil->pattern, pencil->damping, i, x));
        sum -= row_product(pencil->pattern, pencil->stiffness, i, x);
        assert_near(cabs(sum - wanted[i]), 0, 1e-10 * scale);
    }
    for (size_t i = size; i < LARGEST; i++)
        assert_that(real[i] == 0 && imaginary[i] == 0, "the padding was disturbed");
}

void check_pattern(psi_pattern_t pattern, psi_layout_t solver, int variant, uint64_t *seed)
{
    const double complex shifts[] = {0.01, 30, 0.01 + 0.02 * I, 20 - 30 * I};
    system_t system;
    fill_system(&system, pattern, variant, seed);
    for (size_t k = 0; k < COUNT_OF(shifts); k++)
        check_residual(&system.pencil, solver, shifts[k], seed);
    free(system.values);
}
