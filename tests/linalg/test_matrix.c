#include "support/support.h"

#include "linalg/matrix.h"

START_TEST(damaged_rows_are_refused)
{
    psi_pattern_t pattern;
    const size_t starts[] = {0, 2, 3}, columns[] = {1, 0, 1};
    assert_fails(psi_sparse_pattern(&pattern, 2, starts, 2, columns), PS_EINVAL, "2 entries");
    assert_fails(psi_sparse_pattern(&pattern, 2, (size_t[]){0, 4, 3}, 3, columns), PS_EINVAL,
                 "falls");
    assert_fails(psi_sparse_pattern(&pattern, 2, starts, 3, (size_t[]){0, 2, 1}), PS_EINVAL,
                 "columns[1] is 2");
    assert_fails(psi_sparse_pattern(&pattern, 2, starts, 3, (size_t[]){1, 1, 1}), PS_EINVAL,
                 "twice");
    assert_ok(psi_sparse_pattern(&pattern, 2, starts, 3, columns));
    assert_that(pattern.lower == 0 && pattern.upper == 1, "the band is wrong");
    psi_free_pattern(&pattern);
}
END_TEST

START_TEST(a_band_ignores_its_corners)
{
    psi_pattern_t band = psi_banded_pattern(3, 1, 1);
    const double values[] = {NAN, 1, 2, 3, 4, 5, 6, 7, NAN}, x[] = {1, 10, 100};
    double product[3] = {0};
    psi_add_matrix_product(&band, values, 1, x, product);
    assert_same_bits(product, ((double[]){21, 543, 760}), sizeof product);
}
END_TEST

START_TEST(compression_drops_zeros_and_finds_the_diagonal)
{
    psi_pattern_t full = psi_dense_pattern(2);
    psi_matrix_t diagonal, corner;
    assert_ok(psi_compress_matrix(&diagonal, &full, (double[]){0, 0, 0, 5}));
    assert_that(psi_is_diagonal(&diagonal.pattern), "it is not diagonal");
    assert_same_bits(diagonal.values, ((double[]){0, 5}), 2 * sizeof(double));
    assert_ok(psi_compress_matrix(&corner, &full, (double[]){0, 0, 3, 5}));
    ck_assert_uint_eq(corner.pattern.entries, 2);
    assert_near(psi_row_norm(&corner.pattern, corner.values, 1), 8, 0);
    psi_free_matrix(&diagonal);
    psi_free_matrix(&corner);
}
END_TEST

REGISTER_TESTS(pattern, damaged_rows_are_refused, a_band_ignores_its_corners,
               compression_drops_zeros_and_finds_the_diagonal)
