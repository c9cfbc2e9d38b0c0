#include "ode/sensitivity/linearization.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_step(psi_operation_t operation)
{
    return operation == PSI_LESS || operation == PSI_LESS_EQUAL || operation == PSI_FLOOR;
}

/* `moves` has room for each node, and then says which parameters are chosen. */
static bool has_moving_step(const psi_graph_t *graph, const uint32_t *uses, bool *moves)
{
    for (size_t id = 0; id < graph->count; id++) {
        const psi_node_t *node = &graph->nodes[id];
        const psi_node_id_t *operands = node->operands;
        if (node->operation == PSI_PARAMETER)
            moves[id] = moves[graph->count + node->index];
        else
            moves[id] = node->operation == PSI_INPUT || moves[operands[0]] || moves[operands[1]] ||
                        moves[operands[2]];
        if (uses[id] > 0 && moves[id] && is_step(node->operation))
            return true;
    }
    return false;
}

/* Where such a jump moves with q, S jumps too, which the variational equations do not show. */
ps_status_t psi_check_continuity(const psi_sensitivity_t *sensitivity)
{
    const psi_formula_t *formula = &sensitivity->model->formula;
    uint32_t *uses = psi_count_uses(&formula->graph, formula->output_count, formula->outputs);
    bool *moves = psi_allocate(formula->graph.count + formula->parameter_count, sizeof *moves);
    ps_status_t status = uses && moves ? PS_OK : PS_ENOMEM;
    for (size_t k = 0; status == PS_OK && k < sensitivity->count; k++)
        moves[formula->graph.count + sensitivity->chosen[k]] = true;
    if (status == PS_OK && has_moving_step(&formula->graph, uses, moves))
        status = psi_fail(PS_EINVAL,
                          "f may jump, since a comparison, sign or floor depends on the state or "
                          "on a chosen parameter, and sensitivities would be wrong there; write a "
                          "kink with min, max or abs, and smooth a step with tanh");
    free(uses);
    free(moves);
    return status;
}

/* `columns` has, plus 1, each parameter's column in S. */
static ps_status_t list_forcing(psi_sensitivity_t *sensitivity, const psi_derivatives_t *by_all,
                                size_t *columns)
{
    sensitivity->forcing = psi_allocate(by_all->entries, sizeof *sensitivity->forcing);
    if (!sensitivity->forcing || !columns)
        return PS_ENOMEM;
    for (size_t k = 0; k < sensitivity->count; k++)
        columns[sensitivity->chosen[k]] = k + 1;
    for (size_t row = 0; row < sensitivity->n; row++)
        for (size_t k = by_all->row_starts[row]; k < by_all->row_starts[row + 1]; k++)
            if (columns[by_all->columns[k]] > 0)
                sensitivity->forcing[sensitivity->forcing_count++] =
                    (psi_forcing_t){k, row * sensitivity->m + columns[by_all->columns[k]] - 1};
    return PS_OK;
}

/* `nodes` has room for the outputs of the first program. */
static ps_status_t compile(psi_sensitivity_t *sensitivity, const psi_derivatives_t *by_all,
                           psi_node_id_t *nodes)
{
    psi_ode_model_t *model = sensitivity->model;
    psi_graph_t *graph = &model->formula.graph;
    size_t n = sensitivity->n, entries = model->derivatives.entries;
    size_t count = entries + sensitivity->forcing_count;
    sensitivity->scratch = psi_allocate(2 * n + count, sizeof(double));
    if (!nodes || !sensitivity->scratch)
        return PS_ENOMEM;
    memcpy(nodes, model->formula.outputs, n * sizeof *nodes);
    memcpy(nodes + n, model->derivatives.nodes, entries * sizeof *nodes);
    for (size_t k = 0; k < sensitivity->forcing_count; k++)
        nodes[n + entries + k] = by_all->nodes[sensitivity->forcing[k].entry];
    PSI_TRY(psi_compile(&sensitivity->linearization, model->back_end, graph, n + count, nodes, 1));
    for (size_t i = 0; i < n; i++)
        nodes[i] = psi_leaf(graph, PSI_INPUT, n + i);
    PSI_TRY(psi_differentiate_along(graph, count, nodes + n, PSI_INPUT, n, nodes, nodes + n));
    PSI_TRY(psi_compile(&sensitivity->curvature, model->back_end, graph, count, nodes + n, 1));
    return psi_renew_instance(model);
}

ps_status_t psi_linearize(psi_sensitivity_t *sensitivity)
{
    psi_ode_model_t *model = sensitivity->model;
    psi_derivatives_t by_all;
    sensitivity->product = PSI_SELECT_KERNELS(psi_sparse_product);
    PSI_TRY(psi_differentiate(&model->formula.graph, model->size, model->formula.outputs,
                              PSI_PARAMETER, model->parameter_count, (size_t)4 * PSI_MAX_NODES,
                              &by_all));
    size_t *columns = psi_allocate(model->parameter_count, sizeof *columns);
    psi_node_id_t *nodes =
        psi_allocate(model->size + model->derivatives.entries + by_all.entries, sizeof *nodes);
    ps_status_t status = list_forcing(sensitivity, &by_all, columns);
    if (status == PS_OK)
        status = compile(sensitivity, &by_all, nodes);
    free(columns);
    free(nodes);
    psi_free_derivatives(&by_all);
    return status;
}

/* An infinite slope, as of sqrt at 0, is left out: a solution either passes it in no time, or rests
 * there whatever q is. */
static double unless_infinite(double slope)
{
    return isinf(slope) ? 0 : slope;
}

/* result += A S + B, where `values` has A in the pattern of J, and then B in that of df/dq. */
static void add_product(const psi_sensitivity_t *sensitivity, double *values, const double *s,
                        double *result)
{
    const psi_derivatives_t *pattern = &sensitivity->model->derivatives;
    for (size_t k = 0; k < pattern->entries; k++)
        values[k] = unless_infinite(values[k]);
    sensitivity->product->add(pattern, sensitivity->n, values, sensitivity->m, s, result);
    for (size_t k = 0; k < sensitivity->forcing_count; k++)
        result[sensitivity->forcing[k].place] += unless_infinite(values[pattern->entries + k]);
}

int psi_linearized_rhs(double t, const double *state, double *result, void *user)
{
    psi_sensitivity_t *sensitivity = user;
    psi_model_instance_t *instance = &sensitivity->model->own;
    size_t n = sensitivity->n;
    *instance->time = t;
    psi_run_program(&sensitivity->linearization, state, sensitivity->scratch, &instance->frame);
    memcpy(result, sensitivity->scratch, n * sizeof *result);
    memset(result + n, 0, n * sensitivity->m * sizeof *result);
    add_product(sensitivity, sensitivity->scratch + n, state + n, result + n);
    return 0;
}

/* Second derivatives may be NaN at a point where the first ones are sound.  They only serve the
 * linear solves, and are then left out. */
void psi_add_coupling(psi_sensitivity_t *sensitivity, double t, const double *state,
                      const double *direction, double *result)
{
    psi_model_instance_t *instance = &sensitivity->model->own;
    size_t n = sensitivity->n;
    double *inputs = sensitivity->scratch, *rates = inputs + 2 * n;
    memcpy(inputs, state, n * sizeof *inputs);
    memcpy(inputs + n, direction, n * sizeof *inputs);
    *instance->time = t;
    psi_run_program(&sensitivity->curvature, inputs, rates, &instance->frame);
    for (size_t k = 0; k < instance->model->derivatives.entries + sensitivity->forcing_count; k++)
        rates[k] = isnan(rates[k]) ? 0 : rates[k];
    add_product(sensitivity, rates, state + n, result);
}
