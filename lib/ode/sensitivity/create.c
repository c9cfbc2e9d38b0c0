/* The public call that extends a handle, and copies its settings. */
#include "ode/model/create.h"
#include "core/memory.h"
#include "ode/implicit/cost.h"
#include "ode/model/callbacks.h"
#include "ode/sensitivity/block_solver.h"
#include "ode/sensitivity/differences.h"
#include "ode/sensitivity/linearization.h"

#include <stdlib.h>
#include <string.h>

static void destroy(psi_sensitivity_t *sensitivity)
{
    psi_free_program(&sensitivity->linearization);
    psi_free_program(&sensitivity->curvature);
    free(sensitivity->chosen);
    free(sensitivity->band);
    free(sensitivity->forcing);
    free(sensitivity->scratch);
    free(sensitivity);
}

/* Only a band has its values in other places than compressed rows have. */
static void compress_rows(const psi_pattern_t *pattern, const double *band, double *values)
{
    for (size_t i = 0; i < pattern->size; i++) {
        psi_matrix_row_t row = psi_pattern_row(pattern, i);
        memcpy(values, band + row.first, row.count * sizeof *values);
        values += row.count;
    }
}

static int first_block(double t, const double *state, double *dfdy, void *user)
{
    const psi_sensitivity_t *sensitivity = user;
    if (!sensitivity->band)
        return sensitivity->jacobian(t, state, dfdy, sensitivity->user);
    memset(sensitivity->band, 0, sensitivity->pattern.entries * sizeof(double));
    int answer = sensitivity->jacobian(t, state, sensitivity->band, sensitivity->user);
    compress_rows(&sensitivity->pattern, sensitivity->band, dfdy);
    return answer;
}

static ps_status_t refuse_layout(psi_ode_model_t *model, const psi_pattern_t *pattern)
{
    (void)model, (void)pattern;
    return psi_fail(PS_EINVAL, "set the layout before the sensitivities are created");
}

static ps_status_t copy_pattern(ps_ode_t *extended, const psi_pattern_t *pattern)
{
    size_t size = extended->problem.size, entries = 0;
    PSI_TRY(psi_check_limit("the number of entries in the Jacobian", pattern->entries,
                            (uint64_t)PSI_MAX_DENSE_SIZE * PSI_MAX_DENSE_SIZE));
    size_t *row_starts = psi_allocate(size + 1 + pattern->entries, sizeof *row_starts);
    if (!row_starts)
        return PS_ENOMEM;
    size_t *columns = row_starts + size + 1;
    for (size_t i = 0; i < size; i++) {
        psi_matrix_row_t row =
            i < pattern->size ? psi_pattern_row(pattern, i) : (psi_matrix_row_t){0};
        for (size_t k = 0; k < row.count; k++)
            columns[entries++] = psi_row_column(&row, k);
        row_starts[i + 1] = entries;
    }
    ps_status_t status = ps_ode_set_sparse(extended, size, row_starts, entries, columns);
    free(row_starts);
    return status;
}

/* The solver's setting only enters the estimates of cost.  A dense first block is a band. */
static ps_status_t copy_jacobian(ps_ode_t *extended, const psi_problem_t *original)
{
    psi_sensitivity_t *sensitivity = extended->sensitivity;
    psi_problem_t *problem = &extended->problem;
    problem->solver =
        sensitivity->solver == PSI_SPARSE ? PS_ODE_SOLVER_SPARSE : PS_ODE_SOLVER_BANDED;
    problem->create_solver = psi_create_block_solver;
    PSI_TRY(copy_pattern(extended, &original->pattern));
    extended->check_pattern = refuse_layout;
    problem->jacobian_is_approximate = !sensitivity->curvature.run;
    problem->mends_jacobian = original->mends_jacobian;
    problem->jacobian = original->jacobian ? first_block : NULL;
    if (original->jacobian && original->pattern.layout == PSI_BANDED) {
        sensitivity->band = psi_allocate(original->pattern.entries, sizeof(double));
        if (!sensitivity->band)
            return PS_ENOMEM;
    }
    if (!original->constant_jacobian)
        return PS_OK;
    problem->constant_jacobian = psi_allocate(problem->pattern.entries, sizeof(double));
    if (!problem->constant_jacobian)
        return PS_ENOMEM;
    compress_rows(&original->pattern, original->constant_jacobian, problem->constant_jacobian);
    return PS_OK;
}

/* The component of y that a component of the extended state belongs to. */
static size_t row_of(const psi_sensitivity_t *sensitivity, size_t component)
{
    return component < sensitivity->n ? component : (component - sensitivity->n) / sensitivity->m;
}

/* dy_i/dq gets the tolerances of y_i, for a change of q by its own size. */
static ps_status_t copy_vectors(ps_ode_t *extended, const ps_ode_t *ode, double *first,
                                double *second)
{
    const psi_sensitivity_t *sensitivity = extended->sensitivity;
    const psi_problem_t *original = &ode->problem;
    const double *y = ode->integrator->state;
    size_t n = sensitivity->n, count = sensitivity->count, size = extended->problem.size;
    for (size_t j = 0; j < size; j++) {
        size_t i = row_of(sensitivity, j), k = j < n ? 0 : (j - n) % sensitivity->m;
        double scale =
            j < n ? 1
            : k < count
                ? psi_parameter_size(psi_read_parameters(sensitivity)[sensitivity->chosen[k]])
                : psi_typical_size(original, k - count, y[k - count]);
        first[j] = original->relative[i];
        second[j] = fmin(original->absolute[i] / scale, DBL_MAX);
    }
    PSI_TRY(ps_ode_set_component_tolerances(extended, size, first, second));
    for (size_t j = 0; j < size; j++) {
        size_t i = row_of(sensitivity, j);
        first[j] = j < n ? y[j] : (j - n) % sensitivity->m == count + i;
        second[j] = original->mass.values ? original->mass.values[i] : 1;
    }
    if (original->mass.values)
        PSI_TRY(ps_ode_set_diagonal_mass(extended, size, second));
    return ps_ode_set_state(extended, ode->integrator->time, size, first);
}

static ps_status_t copy_events(ps_ode_t *extended, const psi_problem_t *original)
{
    for (size_t k = 0; k < original->event_count; k++) {
        psi_event_t event = original->events[k];
        if (event.function == psi_formula_event)
            PSI_TRY(ps_ode_add_formula_event(extended, ((psi_formula_event_t *)event.user)->text,
                                             event.direction, event.stop_every));
        else
            PSI_TRY(ps_ode_add_event(extended, event.function, event.user, event.direction,
                                     event.stop_every));
    }
    return PS_OK;
}

static ps_status_t copy_settings(ps_ode_t *extended, const ps_ode_t *ode)
{
    const psi_problem_t *original = &ode->problem;
    psi_problem_t *problem = &extended->problem;
    problem->method = original->method;
    problem->autonomous = original->autonomous;
    problem->fixed_step = original->fixed_step;
    problem->first_step = original->first_step;
    problem->largest_step = original->largest_step;
    problem->step_limit = original->step_limit;
    problem->event_samples = original->event_samples;
    extended->progress =
        (psi_progress_t){.function = ode->progress.function, .user = ode->progress.user};
    PSI_TRY(ps_ode_set_breaks(extended, original->break_count, original->breaks));
    PSI_TRY(copy_jacobian(extended, original));
    PSI_TRY(copy_events(extended, original));
    double *vectors = psi_allocate(problem->size, 2 * sizeof *vectors);
    ps_status_t status =
        vectors ? copy_vectors(extended, ode, vectors, vectors + problem->size) : PS_ENOMEM;
    free(vectors);
    return status;
}

static ps_status_t set_equations(ps_ode_t *extended, const ps_ode_t *ode)
{
    psi_sensitivity_t *sensitivity = extended->sensitivity;
    if (ode->model) {
        extended->destroy_model = psi_destroy_model;
        PSI_TRY(psi_copy_model(&extended->model, ode));
        sensitivity->model = extended->model;
        sensitivity->user = &extended->model->own;
    }
    if (psi_is_formula(ode->model))
        PSI_TRY(psi_check_continuity(sensitivity));
    if (psi_is_formula(ode->model) && ode->model->derivatives.nodes) {
        extended->problem.rhs = psi_linearized_rhs;
        return psi_linearize(sensitivity);
    }
    if (ode->problem.method == PS_ODE_RODAS5P)
        return psi_fail(PS_EINVAL, "Rodas5P needs second derivatives for sensitivities, which only "
                                   "a formula gives; choose Radau or the automatic method");
    sensitivity->scratch = psi_allocate(sensitivity->n, PSI_DIFFERENCE_VECTORS * sizeof(double));
    return sensitivity->scratch ? PS_OK : PS_ENOMEM;
}

static int compare_indices(const void *first, const void *second)
{
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    return (a > b) - (a < b);
}

/* The list is followed by a sorted copy, which shows repeats. */
static ps_status_t choose_parameters(psi_sensitivity_t *sensitivity, const ps_ode_t *ode,
                                     const size_t *chosen, size_t parameter_count)
{
    size_t count = sensitivity->count;
    size_t known = ode->model ? ode->model->parameter_count : parameter_count;
    size_t *list = sensitivity->chosen = psi_allocate(2 * count, sizeof *list);
    if (!list)
        return PS_ENOMEM;
    for (size_t k = 0; k < count; k++) {
        list[k] = list[count + k] = chosen ? chosen[k] : k;
        if (list[k] >= known)
            return psi_fail(PS_EINVAL, "parameter %zu is chosen, but there are only %zu", list[k],
                            known);
        if (!ode->model)
            PSI_TRY(psi_check_finite("a chosen parameter", sensitivity->parameters[list[k]]));
    }
    qsort(list + count, count, sizeof *list, compare_indices);
    for (size_t k = count + 1; k < 2 * count; k++)
        if (list[k] == list[k - 1])
            return psi_fail(PS_EINVAL, "parameter %zu is chosen twice", list[k]);
    return PS_OK;
}

static ps_status_t check_system(const ps_ode_t *ode, size_t count, size_t parameter_count,
                                const double *parameters)
{
    const psi_problem_t *problem = &ode->problem;
    PSI_TRY(psi_require_state(ode));
    if (ode->sensitivity)
        return psi_fail(PS_EINVAL, "the handle has sensitivities already");
    if (problem->force)
        return psi_fail(PS_EINVAL, "sensitivities need a first-order system");
    if (problem->may_be_algebraic || problem->indices)
        return psi_fail(PS_EINVAL, "sensitivities need a diagonal mass matrix without zeros, since "
                                   "those of a DAE would have to be made consistent");
    if (problem->nonnegative_count > 0)
        return psi_fail(PS_EINVAL, "sensitivities do not support nonnegative components, which are "
                                   "held at zero; clear that list");
    if (problem->solver == PS_ODE_SOLVER_KRYLOV)
        return psi_fail(PS_EINVAL, "sensitivities need a direct linear solver");
    if (ode->model && (parameters || parameter_count > 0))
        return psi_fail(
            PS_EINVAL,
            "a model has its own parameters, so `parameter_count` must be 0 and `parameters` NULL");
    if (!ode->model && count > 0)
        PSI_REQUIRE_POINTER(parameters);
    PSI_TRY(psi_check_limit("the number of parameters", parameter_count, PSI_MAX_EQUATIONS));
    return psi_check_limit("the number of chosen parameters", count, PSI_MAX_EQUATIONS);
}

static ps_status_t extend(ps_ode_t *extended, const ps_ode_t *ode, psi_sensitivity_t seed,
                          const size_t *chosen, size_t parameter_count)
{
    seed.extended = &extended->problem;
    extended->sensitivity = psi_duplicate(&seed, 1, sizeof seed);
    if (!extended->sensitivity)
        return PS_ENOMEM;
    extended->destroy_sensitivity = destroy;
    extended->problem.user = extended->sensitivity;
    PSI_TRY(choose_parameters(extended->sensitivity, ode, chosen, parameter_count));
    PSI_TRY(set_equations(extended, ode));
    return copy_settings(extended, ode);
}

ps_status_t ps_ode_create_sensitivity(ps_ode_t **extended, const ps_ode_t *ode, size_t count,
                                      const size_t *chosen, size_t parameter_count,
                                      double *parameters, int by_initial_state)
{
    PSI_REQUIRE_POINTER(extended);
    *extended = NULL;
    PSI_ENTER(ode);
    PSI_WATCH_THREAD();
    PSI_TRY(check_system(ode, count, parameter_count, parameters));
    const psi_problem_t *problem = &ode->problem;
    psi_sensitivity_t seed = {.n = problem->size,
                              .m = count + (by_initial_state ? problem->size : 0),
                              .count = count,
                              .rhs = problem->rhs,
                              .jacobian = problem->jacobian,
                              .user = problem->user,
                              .parameters = parameters,
                              .pattern = problem->pattern,
                              .solver = psi_chosen_solver(problem)};
    seed.pattern.row_starts = seed.pattern.columns = NULL;
    if (seed.m == 0)
        return psi_fail(PS_EINVAL, "neither a parameter nor the initial state is chosen");
    PSI_TRY(psi_check_limit("the size with the sensitivities", (uint64_t)seed.n * (1 + seed.m),
                            PSI_MAX_EQUATIONS));
    PSI_TRY(ps_ode_create(extended, seed.n * (1 + seed.m), psi_differenced_rhs, NULL));
    ps_status_t status = extend(*extended, ode, seed, chosen, parameter_count);
    if (status != PS_OK) {
        ps_ode_destroy(*extended);
        *extended = NULL;
    }
    return status;
}
