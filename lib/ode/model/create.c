#include "ode/model/create.h"

#include "core/memory.h"
#include "ode/model/callbacks.h"
#include "ode/model/layout.h"

#include <stdlib.h>

/* An exact Jacobian that costs more than this is left to differences, which are taken only if the
 * problem proves stiff. */
enum {
    MOST_PARTIALS = 2000000,
    MOST_PARTIALS_PER_NODE = 16
};

static ps_status_t compile(psi_ode_model_t *model, psi_program_t *program, size_t count,
                           const psi_node_id_t *outputs)
{
    return psi_compile(program, model->back_end, &model->formula.graph, count, outputs, 1);
}

static ps_status_t derive_jacobian(psi_ode_model_t *model)
{
    psi_graph_t *graph = &model->formula.graph;
    size_t count = graph->count;
    ps_status_t status =
        psi_differentiate(graph, model->size, model->formula.outputs, PSI_INPUT, model->size,
                          MOST_PARTIALS + MOST_PARTIALS_PER_NODE * count, &model->derivatives);
    if (status == PS_ELIMIT) {
        psi_truncate_graph(graph, count);
        return PS_OK;
    }
    PSI_TRY(status);
    return compile(model, &model->jacobian, model->derivatives.entries, model->derivatives.nodes);
}

static ps_status_t derive_rates(psi_ode_model_t *model)
{
    psi_formula_t *formula = &model->formula;
    uint32_t *uses = psi_count_uses(&formula->graph, model->size, formula->outputs);
    if (!uses)
        return PS_ENOMEM;
    bool is_autonomous = uses[formula->time] == 0;
    free(uses);
    if (is_autonomous)
        return PS_OK;
    model->rates = psi_allocate(model->size, sizeof *model->rates);
    if (!model->rates)
        return PS_ENOMEM;
    PSI_TRY(psi_differentiate_along(&formula->graph, model->size, formula->outputs, PSI_TIME, 1,
                                    &(psi_node_id_t){PSI_ONE}, model->rates));
    return compile(model, &model->time_derivative, model->size, model->rates);
}

static ps_status_t store_names_and_defaults(psi_ode_model_t *model)
{
    const psi_formula_t *formula = &model->formula;
    model->names = psi_allocate(model->size + model->parameter_count, sizeof *model->names);
    if (!model->names)
        return PS_ENOMEM;
    for (size_t k = 0, components = 0, parameters = 0; k < formula->symbols.count; k++) {
        const psi_symbol_t *symbol = &formula->symbols.items[k];
        if (symbol->kind == PSI_SYMBOL_STATE)
            model->names[components++] = symbol->name;
        if (symbol->kind != PSI_SYMBOL_PARAMETER)
            continue;
        model->names[model->size + parameters] = symbol->name;
        model->own.parameters[parameters++] = formula->graph.nodes[symbol->defined].value;
    }
    psi_set_instance_parameters(&model->own, model->own.parameters);
    return PS_OK;
}

static ps_status_t build_formula(psi_ode_model_t *model, const char *text)
{
    PSI_TRY(psi_read_model(&model->formula, text));
    model->size = model->formula.output_count;
    model->parameter_count = model->formula.parameter_count;
    PSI_TRY(compile(model, &model->rhs, model->size, model->formula.outputs));
    PSI_TRY(derive_rates(model));
    PSI_TRY(derive_jacobian(model));
    PSI_TRY(psi_create_instance(&model->own, model));
    return store_names_and_defaults(model);
}

static ps_status_t list_dense_entries(psi_derivatives_t *jacobian, size_t n)
{
    PSI_TRY(psi_check_limit("the size of a dense Jacobian", n, PSI_MAX_DENSE_SIZE));
    jacobian->row_starts = psi_allocate(n + 1, sizeof *jacobian->row_starts);
    jacobian->columns = psi_allocate(n * n, sizeof *jacobian->columns);
    if (!jacobian->row_starts || !jacobian->columns)
        return PS_ENOMEM;
    for (size_t row = 0; row < n; row++) {
        for (size_t column = 0; column < n; column++)
            jacobian->columns[jacobian->entries++] = column;
        jacobian->row_starts[row + 1] = jacobian->entries;
    }
    return PS_OK;
}

static ps_status_t build_batch(psi_ode_model_t *model)
{
    PSI_TRY(psi_check_limit("the number of parameters", model->parameter_count, PSI_MAX_NODES));
    if (model->batch_jacobian)
        PSI_TRY(list_dense_entries(&model->derivatives, model->size));
    return psi_create_instance(&model->own, model);
}

/* From the batch's members of `seed`, or its back end and the text. */
static ps_status_t create_model(psi_ode_model_t **model, psi_ode_model_t seed, const char *text)
{
    *model = psi_duplicate(&seed, 1, sizeof seed);
    if (!*model)
        return PS_ENOMEM;
    return seed.batch_rhs ? build_batch(*model) : build_formula(*model, text);
}

ps_status_t psi_copy_model(psi_ode_model_t **copy, const ps_ode_t *ode)
{
    const psi_ode_model_t *model = ode->model;
    psi_ode_model_t seed = {.size = model->size,
                            .parameter_count = model->parameter_count,
                            .batch_rhs = model->batch_rhs,
                            .batch_jacobian = model->batch_jacobian,
                            .user = model->user,
                            .back_end = model->back_end};
    PSI_TRY(create_model(copy, seed, psi_is_formula(model) ? model->formula.texts[0] : NULL));
    psi_set_instance_parameters(&(*copy)->own, model->own.parameters);
    return model->derivatives.row_starts ? psi_place_entries(*copy, &ode->problem.pattern) : PS_OK;
}

static ps_status_t install_derivatives(ps_ode_t *ode)
{
    const psi_ode_model_t *model = ode->model;
    psi_problem_t *problem = &ode->problem;
    if (psi_is_formula(model)) {
        problem->autonomous = !model->rates;
        problem->time_derivative = model->rates ? psi_formula_time_derivative : NULL;
    }
    if (!model->derivatives.row_starts)
        return PS_OK;
    problem->jacobian = psi_model_jacobian;
    problem->mends_jacobian = psi_is_formula(model);
    ode->check_pattern = psi_place_entries;
    return psi_choose_layout(ode);
}

static ps_status_t create_handle(ps_ode_t **ode, psi_ode_model_t seed, const char *text)
{
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    PSI_WATCH_THREAD();
    psi_ode_model_t *model;
    ps_status_t status = create_model(&model, seed, text);
    if (status == PS_OK)
        status = ps_ode_create(ode, model->size, seed.batch_rhs ? psi_batch_rhs : psi_formula_rhs,
                               &model->own);
    if (status != PS_OK) {
        psi_destroy_model(model);
        return status;
    }
    (*ode)->model = model;
    (*ode)->destroy_model = psi_destroy_model;
    status = install_derivatives(*ode);
    if (status != PS_OK) {
        ps_ode_destroy(*ode);
        *ode = NULL;
    }
    return status;
}

ps_status_t ps_ode_create_formula(ps_ode_t **ode, const char *text)
{
    PSI_REQUIRE_POINTER(ode);
    *ode = NULL;
    return create_handle(ode, (psi_ode_model_t){.back_end = psi_usable_back_end()}, text);
}

ps_status_t ps_ode_create_batch(ps_ode_t **ode, size_t n, size_t parameter_count,
                                ps_ode_batch_fn rhs, ps_ode_batch_fn jacobian, void *user)
{
    PSI_REQUIRE_POINTER(ode);
    *ode = NULL;
    PSI_REQUIRE_POINTER(rhs);
    return create_handle(ode,
                         (psi_ode_model_t){.size = n,
                                           .parameter_count = parameter_count,
                                           .batch_rhs = rhs,
                                           .batch_jacobian = jacobian,
                                           .user = user},
                         NULL);
}

int ps_ode_is_compiled(const ps_ode_t *ode)
{
    return ode && ode->model && ode->model->rhs.code;
}
