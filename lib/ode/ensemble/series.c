#include "ode/ensemble/series.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "formula/taylor.h"

#include <stdlib.h>

enum {
    MOST_NODES = 20000 /* beyond which the code and its frame leave the caches */
};

/* In multiplications; a call to libm takes the lanes one by one. */
static const double division_cost = 10, call_cost = 300, control_cost = 250;

static ps_status_t count_cost(const psi_graph_t *graph, size_t count, const psi_node_id_t *outputs,
                              double *cost)
{
    psi_instructions_t list;
    ps_status_t status = psi_list_instructions(&list, graph, count, outputs, true);
    *cost = 0;
    for (size_t k = 0; k < list.count; k++) {
        psi_operation_t operation = list.items[k].operation;
        bool divides = operation == PSI_DIVIDE || operation == PSI_SQRT;
        *cost += psi_is_call(operation) ? call_cost : divides ? division_cost : 1;
    }
    free(list.items);
    return status;
}

/* If the terms fall off geometrically, the work over a span is least when each is e^-2 of the one
 * before.  A little more order spreads the cost of control. */
static size_t best_order(double precision)
{
    return (size_t)ceil(4 - log(precision) / 2);
}

/* The steps of DOP853 that one of the Taylor method replaces at equal error, as measured on orbits,
 * oscillators and kinetics. */
static double steps_replaced(double precision)
{
    return 0.42 * pow(precision, -1.0 / 15);
}

static ps_status_t compile_if_cheaper(psi_batch_programs_t *programs, double precision,
                                      size_t order, psi_node_id_t *terms)
{
    const psi_ode_model_t *model = programs->model;
    psi_graph_t *graph = &programs->series_graph;
    size_t n = model->size;
    double rhs_cost, series_cost;
    PSI_TRY(psi_copy_graph(graph, &model->formula.graph));
    PSI_TRY(psi_expand_solution(graph, n, model->formula.outputs, order, MOST_NODES, terms));
    PSI_TRY(count_cost(graph, n, model->formula.outputs, &rhs_cost));
    PSI_TRY(count_cost(graph, order * n, terms, &series_cost));
    double taylor = series_cost + 2 * rhs_cost + (2.0 * order + 30) * n + control_cost;
    double dop853 = 12 * rhs_cost + 100.0 * n + control_cost;
    if (taylor > steps_replaced(precision) * dop853)
        return PS_OK;
    return psi_compile(&programs->series, model->back_end, graph, order * n, terms, PSI_LANES);
}

ps_status_t psi_plan_series(psi_batch_programs_t *programs, double precision,
                            psi_lane_method_t *method)
{
    precision = psi_max(precision, DBL_EPSILON);
    size_t order = best_order(precision);
    psi_node_id_t *terms = psi_allocate(order * programs->model->size, sizeof *terms);
    ps_status_t status = terms ? compile_if_cheaper(programs, precision, order, terms) : PS_ENOMEM;
    free(terms);
    if (status != PS_OK || !programs->series.run)
        return status == PS_ELIMIT ? PS_OK : status;
    *method = *(const psi_lane_method_t *)PSI_SELECT_KERNELS(psi_lane_taylor);
    method->terms = order;
    method->error_order = order + 1.0;
    method->stability_boundary = 1.35 + 0.37 * order; /* roughly, on the negative axis */
    return PS_OK;
}
