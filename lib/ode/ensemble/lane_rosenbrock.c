/* Rodas5P in lanes, as in methods/rosenbrock.c.  `work` holds the increments, then df/dt. */
#include "ode/ensemble/lane_lu.h"
#include "ode/methods/rosenbrock_tableaux.h"

enum {
    LARGEST_SMALL_SYSTEM = 3 /* with code of its own */
};

/* Where in the step the interpolant is checked. */
static const double probe = 0.8;

/* What driver/growing_modes.c looks for. */
typedef struct {
    psi_lane_mask_t negative, moves;
    psi_lane_row_t feeds_itself; /* a component whose own rate is beyond the shift, or -1 */
} survey_t;

static void find_time_derivative(psi_lanes_t *lanes, size_t n)
{
    psi_lane_row_t *result = lanes->work + MAX_STAGES * n;
    psi_batch_t *batch = &lanes->batch;
    if (batch->programs->time_derivative.run) {
        psi_run_batch_program(batch, &batch->programs->time_derivative, lanes->time, *lanes->state,
                              *result);
        return;
    }
    PSI_FOR_LANES (k) {
        psi_doubles_t time = psi_load(lanes->time + k), step = psi_load(lanes->step + k);
        psi_doubles_t share = 0x1p-24 * psi_square_root(1 + psi_absolute(time / step));
        psi_store(lanes->stage_time + k, time + psi_smaller(share, psi_broadcast(1)) * step);
    }
    psi_evaluate_batch(batch, lanes->stage_time, *lanes->state, *result);
    PSI_FOR_LANES (k) {
        psi_doubles_t scale = 1 / (psi_load(lanes->stage_time + k) - psi_load(lanes->time + k));
        for (size_t i = 0; i < n; i++)
            psi_store(result[i] + k,
                      scale * (psi_load(result[i] + k) - psi_load(lanes->derivative[i] + k)));
    }
}

/* matrix = shift - J.  A species that is absent stays so, however fast it would grow. */
PSI_INLINE void assemble(psi_lanes_t *lanes, size_t n, const double *rates, survey_t *survey)
{
    const psi_derivatives_t *pattern = &lanes->batch.programs->model->derivatives;
    const double *entries = lanes->batch.entries;
    static const psi_lane_row_t zeros;
    PSI_FOR_LANES (k) {
        psi_store_mask(survey->negative + k, (psi_mask_t){0});
        psi_store_mask(survey->moves + k, (psi_mask_t){0});
        psi_store(survey->feeds_itself + k, psi_broadcast(-1));
    }
    for (size_t i = 0; i < n; i++) {
        psi_lane_row_t *row = lanes->matrix + i * n;
        for (size_t j = 0, next = pattern->row_starts[i]; j < n; j++) {
            bool is_listed = next < pattern->row_starts[i + 1] && pattern->columns[next] == j;
            const double *source = is_listed ? entries + next++ * PSI_LANES : zeros;
            PSI_FOR_LANES (k)
                psi_store(row[j] + k, -psi_load(source + k));
        }
        PSI_FOR_LANES (k) {
            psi_doubles_t diagonal =
                psi_add_scaled(psi_load(row[i] + k), 1 / rodas5p.gamma, psi_load(rates + k));
            psi_store(row[i] + k, diagonal);
            psi_mask_t beyond = (psi_mask_t)(diagonal * lanes->direction < 0);
            psi_mask_t moves = (psi_mask_t)(psi_load(lanes->derivative[i] + k) != 0);
            psi_mask_t absent = ~moves & (psi_mask_t)(psi_load(lanes->state[i] + k) == 0);
            psi_store_mask(survey->negative + k, psi_load_mask(survey->negative + k) ^
                                                     (beyond & absent) ^ -(lanes->direction < 0));
            psi_store_mask(survey->moves + k, psi_load_mask(survey->moves + k) | moves);
            psi_store_where(beyond & ~absent, survey->feeds_itself + k, psi_broadcast((double)i));
        }
    }
}

/* An infinite entry would give increments of zero, and no error. */
static void reject_infinite_jacobians(psi_lanes_t *lanes)
{
    size_t count = lanes->batch.programs->model->derivatives.entries;
    PSI_FOR_LANES (k) {
        psi_doubles_t sum = {0};
        for (size_t j = 0; j < count; j++)
            sum += psi_load(lanes->batch.entries + j * PSI_LANES + k);
        psi_reject_lanes(lanes, k, (psi_mask_t)(0 * sum != 0));
    }
}

/* A component that no other holds in check answers a push by moving against it. */
static void reject_growing_modes(psi_lanes_t *lanes, size_t n, const survey_t *survey)
{
    psi_mask_t any = {0};
    PSI_FOR_LANES (k) {
        psi_reject_lanes(lanes, k,
                         psi_load_mask(survey->negative + k) & psi_load_mask(survey->moves + k));
        any |= (psi_mask_t)(psi_load(survey->feeds_itself + k) >= 0);
    }
    if (psi_mask_bits(any) == 0)
        return;
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k)
            psi_store(lanes->value[i] + k,
                      psi_masked(psi_broadcast(lanes->direction),
                                 (psi_mask_t)(psi_load(survey->feeds_itself + k) == (double)i)));
    }
    psi_solve_lanes(lanes, n, lanes->value);
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k)
            psi_reject_lanes(lanes, k,
                             (psi_mask_t)(psi_load(survey->feeds_itself + k) == (double)i) &
                                 (psi_mask_t)(psi_load(lanes->value[i] + k) < 0));
    }
}

/* What a stage reads.  Any store of a vector would make the compiler fetch these pointers again. */
typedef struct {
    psi_lane_row_t *work, *f;
    const double *rates, *step; /* the second is NULL if df/dt plays no part */
} stage_inputs_t;

PSI_INLINE psi_doubles_t right_side(stage_inputs_t in, size_t n, size_t stage, size_t i, size_t k)
{
    psi_doubles_t sum = psi_add_product(psi_load(in.f[i] + k), psi_load(in.rates + k),
                                        psi_combine(rodas5p.g[stage], stage, in.work[i] + k, n));
    if (!in.step)
        return sum;
    return psi_add_product(sum, rodas5p.d[stage] * psi_load(in.step + k),
                           psi_load(in.work[MAX_STAGES * n + i] + k));
}

/* The next argument is formed while the increment is still in registers. */
PSI_INLINE void solve_small_stage(psi_lanes_t *lanes, size_t n, size_t stage, stage_inputs_t inputs)
{
    psi_lane_row_t *work = lanes->work, *argument = lanes->argument, *state = lanes->state;
    PSI_FOR_LANES (k) {
        psi_doubles_t x[LARGEST_SMALL_SYSTEM];
        PSI_UNROLL
        for (size_t i = 0; i < n; i++)
            x[i] = right_side(inputs, n, stage, i, k);
        psi_solve_vector(lanes, n, k, x);
        PSI_UNROLL
        for (size_t i = 0; i < n; i++) {
            psi_store(work[stage * n + i] + k, x[i]);
            if (stage + 1 == MAX_STAGES)
                continue;
            const double *weights = rodas5p.a[stage + 1];
            psi_store(argument[i] + k,
                      psi_load(state[i] + k) +
                          psi_add_scaled(psi_combine(weights, stage, work[i] + k, n),
                                         weights[stage], x[i]));
        }
    }
}

PSI_INLINE void solve_stage(psi_lanes_t *lanes, size_t n, size_t stage, const double *rates)
{
    psi_lane_row_t *work = lanes->work, *increment = work + stage * n;
    psi_lane_row_t *argument = lanes->argument, *state = lanes->state;
    if (stage > 0)
        psi_evaluate_stage(lanes, rodas5p.c[stage], argument, increment);
    bool has_rate = rodas5p.d[stage] != 0 && !lanes->problem->autonomous;
    stage_inputs_t inputs = {work, stage > 0 ? increment : lanes->derivative, rates,
                             has_rate ? lanes->step : NULL};
    if (__builtin_constant_p(n) && n <= LARGEST_SMALL_SYSTEM) {
        solve_small_stage(lanes, n, stage, inputs);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k)
            psi_store(increment[i] + k, right_side(inputs, n, stage, i, k));
    }
    psi_solve_lanes(lanes, n, increment);
    for (size_t i = 0; stage + 1 < MAX_STAGES && i < n; i++) {
        PSI_FOR_LANES (k)
            psi_store(argument[i] + k,
                      psi_load(state[i] + k) +
                          psi_combine(rodas5p.a[stage + 1], stage + 1, work[i] + k, n));
    }
}

PSI_INLINE psi_doubles_t error_norm(const psi_lanes_t *lanes, size_t n, psi_lane_row_t *errors,
                                    size_t k)
{
    psi_doubles_t sum = {0};
    for (size_t i = 0; i < n; i++) {
        psi_doubles_t error = psi_load(errors[i] + k) * psi_lane_weights(lanes, i, k);
        sum = psi_add_product(sum, error, error);
    }
    return sum * (1.0 / (double)n);
}

PSI_INLINE void attempt_sized(psi_lanes_t *lanes, size_t n)
{
    psi_lane_row_t rates, *last = lanes->work + (MAX_STAGES - 1) * n;
    survey_t survey;
    PSI_FOR_LANES (k)
        psi_store(rates + k, 1 / psi_load(lanes->step + k));
    psi_evaluate_batch_jacobian(&lanes->batch, lanes->time, *lanes->state);
    assemble(lanes, n, rates, &survey);
    psi_factorize_lanes(lanes, n, survey.negative);
    if (!lanes->problem->autonomous)
        find_time_derivative(lanes, n);
    PSI_UNROLL
    for (size_t stage = 0; stage < MAX_STAGES; stage++)
        solve_stage(lanes, n, stage, rates);
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k)
            psi_store(lanes->trial[i] + k,
                      psi_load(lanes->argument[i] + k) + psi_load(last[i] + k));
    }
    psi_evaluate_stage(lanes, 1, lanes->trial, lanes->trial_derivative);
    PSI_FOR_LANES (k)
        psi_store(lanes->error + k, error_norm(lanes, n, last, k));
    reject_infinite_jacobians(lanes);
    reject_growing_modes(lanes, n, &survey);
}

/* In the smallest systems, loops over the components would cost as much as their work. */
static void attempt(psi_lanes_t *lanes)
{
    size_t n = lanes->problem->size;
    if (n == 2)
        attempt_sized(lanes, 2);
    else if (n == 3)
        attempt_sized(lanes, 3);
    else
        attempt_sized(lanes, n);
}

/* The interpolant's defect, passed through the factors, estimates its error. */
static void interpolate(psi_lanes_t *lanes)
{
    size_t n = lanes->problem->size;
    psi_lane_row_t *slope = lanes->work + MAX_STAGES * n;
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k) {
            psi_doubles_t start = psi_load(lanes->state[i] + k), change = {0}, rate = {0};
            psi_doubles_t carried = psi_load(lanes->trial[i] + k) - start;
            double power = 1;
            for (size_t row = 0; row <= DENSE_ROWS; row++) {
                psi_doubles_t sum = {0};
                if (row < DENSE_ROWS)
                    sum = psi_combine(rodas5p.dense[row], MAX_STAGES, lanes->work[i] + k, n);
                psi_store(lanes->coefficients[row * n + i] + k, sum + carried);
                rate = psi_add_scaled(rate, (double)(row + 1) * power, sum + carried);
                power *= probe;
                change = psi_add_scaled(change, power, sum + carried);
                carried = -sum;
            }
            psi_store(lanes->argument[i] + k, start + change);
            psi_store(slope[i] + k, rate / psi_load(lanes->step + k));
        }
    }
    psi_evaluate_stage(lanes, probe, lanes->argument, lanes->value);
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k)
            psi_store(lanes->value[i] + k, psi_load(lanes->value[i] + k) - psi_load(slope[i] + k));
    }
    psi_solve_lanes(lanes, n, lanes->value);
    PSI_FOR_LANES (k)
        psi_store_where(
            psi_load_mask(lanes->interpolates + k), lanes->error + k,
            psi_larger(psi_load(lanes->error + k), error_norm(lanes, n, lanes->value, k)));
}

const psi_lane_method_t PSI_KERNEL_TABLE(psi_lane_rodas5p) = {.is_implicit = true,
                                                              .vectors = MAX_STAGES + 1,
                                                              .terms = DENSE_ROWS + 1,
                                                              .error_order = 5,
                                                              .safety = 0.85,
                                                              .attempt = attempt,
                                                              .interpolate = interpolate};
