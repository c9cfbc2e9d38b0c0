/* Standard initial value problems with reference solutions, for the tests and the benchmark.
 *
 * Most are from Hairer, Norsett and Wanner, Solving Ordinary Differential Equations I and II, and
 * the Test Set for IVP Solvers (Mazzia and Magherini, University of Bari).  bruss2d is the variant
 * in the SciML benchmarks.
 *
 * reference.tsv has the columns problem, t, component (from 1), value, and the number of digits
 * on which two independent computations agree.  Do not test a value more tightly than that.
 *   decay, prothero     the closed form
 *   bruss1d, bruss2d    classical RK4 against Radau IIA, both in double precision
 *   arenstorf           the published start and period, closed by a 128-bit Taylor integrator
 *   pleiades            the 128-bit Taylor integrator against the Test Set's values
 *   the others          seven-stage Radau IIA against a Rosenbrock method, both with 128 bits */
#ifndef TESTS_ODE_PROBLEMS_H
#define TESTS_ODE_PROBLEMS_H

#include <stdbool.h>
#include <stddef.h>

/* Fills `result` with f, or a zeroed `result` with df/dy.  `user` is the problem itself. */
typedef int (*problem_fn)(double t, const double *y, double *result, void *user);

typedef enum problem_layout {
    PROBLEM_DENSE = 0,  /* df_i/dy_j is at [i * n + j] */
    PROBLEM_BANDED = 1, /* at [i * (lower + 1 + upper) + lower + j - i] */
    PROBLEM_SPARSE = 2  /* in the order of the CSR pattern */
} problem_layout_t;

/* M y' = f(t, y), from t = 0. */
typedef struct problem {
    const char *name;
    size_t n;
    double scale; /* S: run with atol = S rtol */
    size_t end_count;
    double ends[2]; /* the times that have reference values */
    /* 0, or the time from which f has a new form.  Integrate to nextafter(break_time, 0), which
     * still has the old one, and restart at break_time. */
    double break_time;
    const double *mass;                   /* n by n, or NULL for the identity */
    const double *start;                  /* read it through problem_start */
    void (*fill_start)(size_t, double *); /* likewise */
    problem_fn rhs;
    problem_fn jacobian;
    problem_layout_t layout;
    bool stiff;
    size_t lower, upper; /* banded: diagonals below and above the main one */
    size_t nonzeros;     /* sparse: length of `columns` */
    /* Sparse: fills n + 1 row starts, and the columns, which ascend within each row. */
    void (*pattern)(size_t *row_starts, size_t *columns);
} problem_t;

enum {
    PROBLEM_COUNT = 12
};

extern const problem_t problems[PROBLEM_COUNT];

/* NULL if there is none of that name. */
const problem_t *problem_named(const char *name);

/* Fills y with the n initial values. */
void problem_start(const problem_t *problem, double *y);

/* How many doubles the Jacobian's buffer holds. */
size_t problem_jacobian_size(const problem_t *problem);

/* Correct digits of the state y at time t: -log10 max |y_i - ref_i| / (S + |ref_i|), at most 17.
 * `path` names reference.tsv.  NaN if y is not finite, or the file has no values for that time. */
double problem_digits(const problem_t *problem, const char *path, double t, const double *y);

#endif
