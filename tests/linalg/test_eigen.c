#include "linalg/eigen/rayleigh_ritz.h"
#include "support/support.h"

static const size_t sizes[] = {1, 2, 7, 33, 211};

/* With G = B^T B and H = B^T D B for a random B, the eigenvalues are D's, and B q are orthonormal.
 * Each value comes three times.  The last `lost` rows of B are zero. */
static void check_pencil(size_t n, size_t lost)
{
    static double factor[211][211], images[211][211];
    uint64_t seed = n;
    psi_ritz_t ritz;
    assert_ok(psi_ritz_create(&ritz, n));
    size_t rank = n - lost;
    for (size_t p = 0; p < rank; p++) {
        for (size_t a = 0; a < n; a++)
            factor[p][a] = next_uniform(&seed) - 0.5 + (a == p ? sqrt((double)n) : 0);
        for (size_t a = 0; a < n; a++)
            for (size_t b = a; b < n; b++) {
                ritz.gram[a * n + b] += factor[p][a] * factor[p][b];
                ritz.projection[a * n + b] +=
                    (floor((double)p / 3) - 2) * factor[p][a] * factor[p][b];
            }
    }
    assert_ok(psi_ritz_find_values(&ritz, PSI_DROP_DEPENDENT));
    ck_assert_uint_eq(ritz.qr.count, rank);
    assert_ok(psi_ritz_find_vectors(&ritz, 0, rank));
    memset(images, 0, sizeof images);
    for (size_t a = 0; a < rank; a++) {
        assert_near(psi_ritz_value(&ritz, a), floor((double)a / 3) - 2, 1e-11);
        for (size_t p = 0; p < rank; p++) {
            for (size_t i = 0; i < n; i++)
                images[a][p] += factor[p][i] * ritz.vectors[a * n + i];
            assert_near(p / 3 == a / 3 ? 0 : images[a][p], 0, 1e-11);
        }
        for (size_t b = 0; b <= a; b++) {
            double product = 0;
            for (size_t p = 0; p < rank; p++)
                product += images[a][p] * images[b][p];
            assert_near(product, a == b, 1e-12);
        }
    }
    psi_ritz_release(&ritz);
}

START_TEST(a_pencil_has_the_eigenpairs_that_it_was_made_from)
{
    cap_instruction_set(_i % INSTRUCTION_SETS);
    size_t n = sizes[_i / INSTRUCTION_SETS];
    check_pencil(n, n == 7 ? 2 : 0);
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, eigen, COUNT_OF(sizes) * INSTRUCTION_SETS,
                a_pencil_has_the_eigenpairs_that_it_was_made_from)
