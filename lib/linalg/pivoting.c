/* Rows are taken in the given order.  Row k is spread over a full vector, and earlier rows of U are
 * subtracted from it, lowest first, for as long as it has an entry in one of their pivot columns.
 * The multiples are row k of L, and what is left, divided by its pivot, is row k of U. */
#include "linalg/pivoting.h"

#include "core/memory.h"
#include "core/progress.h"
#include "linalg/split_complex.h"

#include <stdlib.h>

/* The diagonal causes the least fill, so it is kept unless another entry is this much larger. */
static const double diagonal_preference = 1000;

enum {
    UNCLAIMED = -1
};

typedef struct {
    size_t lower, upper, end; /* where its entries of L and of U start, and where they end */
    psi_complex_t reciprocal; /* of the pivot */
    int column;               /* of the pivot */
} row_t;

struct psi_pivoting {
    psi_ordered_pattern_t pattern;
    bool is_complex;
    row_t *rows;
    /* The entries.  Those of L are placed by their row of U, and those of U by their column. */
    int *places;
    double *values; /* interleaved */
    size_t count, place_capacity, value_capacity;
    /* For each column. */
    int *owners;   /* the row that has its pivot there */
    int *visitors; /* the latest row that had an entry there */
    double *sizes; /* its largest entry, by which pivots are judged whatever the units */
    psi_planes_t spread;
    /* Of the row in hand: a heap of the rows still to subtract, and its unclaimed columns. */
    int *waiting, *candidates;
    size_t waiting_count, candidate_count;
};

ps_status_t psi_create_pivoting(psi_pivoting_t **factors, const psi_ordered_pattern_t *pattern,
                                bool is_complex)
{
    size_t size = pattern->size;
    psi_pivoting_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    *made = (psi_pivoting_t){*pattern, is_complex, psi_allocate(size, sizeof(row_t)),
                             .owners = psi_allocate(size, 4 * sizeof(int)),
                             .sizes = psi_allocate(size, 3 * sizeof(double))};
    if (!made->rows || !made->owners || !made->sizes) {
        psi_destroy_pivoting(made);
        return PS_ENOMEM;
    }
    made->visitors = made->owners + size;
    made->waiting = made->owners + 2 * size;
    made->candidates = made->owners + 3 * size;
    made->spread = (psi_planes_t){made->sizes + size, made->sizes + 2 * size};
    *factors = made;
    return PS_OK;
}

void psi_destroy_pivoting(psi_pivoting_t *factors)
{
    if (!factors)
        return;
    free(factors->rows);
    free(factors->places);
    free(factors->values);
    free(factors->owners);
    free(factors->sizes);
    free(factors);
}

static void push_waiting(psi_pivoting_t *factors, int row)
{
    int *heap = factors->waiting;
    size_t hole = factors->waiting_count++;
    for (; hole > 0 && heap[(hole - 1) / 2] > row; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = row;
}

static int pop_waiting(psi_pivoting_t *factors)
{
    int *heap = factors->waiting, lowest = heap[0], last = heap[--factors->waiting_count];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < factors->waiting_count; hole = child) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= last)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return lowest;
}

/* Row k gets its first entry in this column. */
static void visit(psi_pivoting_t *factors, int k, int column)
{
    factors->visitors[column] = k;
    psi_put(factors->spread, (size_t)column, (psi_complex_t){0, 0}, true);
    if (factors->owners[column] == UNCLAIMED)
        factors->candidates[factors->candidate_count++] = column;
    else
        push_waiting(factors, factors->owners[column]);
}

/* A row has fewer entries than the matrix has columns. */
static ps_status_t reserve_row(psi_pivoting_t *factors)
{
    size_t needed = factors->count + factors->pattern.size;
    int *places = psi_grow(factors->places, &factors->place_capacity, needed, sizeof *places);
    if (!places)
        return PS_ENOMEM;
    factors->places = places;
    double *values = psi_grow(factors->values, &factors->value_capacity, needed,
                              (factors->is_complex ? 2 : 1) * sizeof *values);
    if (!values)
        return PS_ENOMEM;
    factors->values = values;
    return PS_OK;
}

PSI_INLINE void append(psi_pivoting_t *factors, int place, psi_complex_t value, bool is_complex)
{
    size_t entry = factors->count++;
    factors->places[entry] = place;
    factors->values[is_complex ? 2 * entry : entry] = value.real;
    if (is_complex)
        factors->values[2 * entry + 1] = value.imaginary;
}

/* Returns the number of operations. */
PSI_INLINE size_t subtract_row(psi_pivoting_t *factors, int k, int earlier, bool is_complex)
{
    const row_t row = factors->rows[earlier];
    const int *columns = factors->places, *visitors = factors->visitors;
    const double *values = factors->values;
    psi_planes_t spread = factors->spread;
    psi_complex_t multiple = psi_get(spread, (size_t)row.column, is_complex);
    append(factors, earlier, multiple, is_complex);
    for (size_t entry = row.upper; entry < row.end; entry++) {
        size_t column = (size_t)columns[entry];
        if (__builtin_expect(visitors[column] != k, false))
            visit(factors, k, columns[entry]);
        psi_put(spread, column,
                psi_less_product(psi_get(spread, column, is_complex), multiple,
                                 psi_get_interleaved(values, entry, is_complex), is_complex),
                is_complex);
    }
    return 1 + row.end - row.upper;
}

PSI_INLINE int choose_pivot(const psi_pivoting_t *factors, int diagonal, bool is_complex)
{
    int chosen = UNCLAIMED;
    double best = 0;
    for (size_t i = 0; i < factors->candidate_count; i++) {
        int column = factors->candidates[i];
        double merit =
            psi_pivot_size(psi_get(factors->spread, (size_t)column, is_complex), is_complex) /
            factors->sizes[column] * (column == diagonal ? diagonal_preference : 1);
        if (merit > best) {
            best = merit;
            chosen = column;
        }
    }
    return chosen;
}

PSI_INLINE ps_status_t finish_row(psi_pivoting_t *factors, int k, bool is_complex)
{
    row_t *row = &factors->rows[k];
    row->column = choose_pivot(factors, factors->pattern.order[k], is_complex);
    if (row->column == UNCLAIMED)
        return PS_ESINGULAR;
    row->reciprocal = psi_get(factors->spread, (size_t)row->column, is_complex);
    if (!psi_invert_pivot(&row->reciprocal, is_complex))
        return PS_ESINGULAR;
    factors->owners[row->column] = k;
    row->upper = factors->count;
    for (size_t i = 0; i < factors->candidate_count; i++) {
        int column = factors->candidates[i];
        psi_complex_t value = psi_get(factors->spread, (size_t)column, is_complex);
        if (column != row->column)
            append(factors, column, psi_times(value, row->reciprocal, is_complex), is_complex);
    }
    row->end = factors->count;
    return PS_OK;
}

PSI_INLINE ps_status_t factorize(psi_pivoting_t *factors, const double *values, bool is_complex)
{
    const psi_ordered_pattern_t *pattern = &factors->pattern;
    size_t work = 0;
    for (int k = 0; k < (int)pattern->size; k++) {
        PSI_TRY(reserve_row(factors));
        factors->rows[k].lower = factors->count;
        factors->waiting_count = factors->candidate_count = 0;
        const int *starts = &pattern->starts[pattern->order[k]];
        for (int entry = starts[0]; entry < starts[1]; entry++) {
            visit(factors, k, pattern->indices[entry]);
            psi_put(factors->spread, (size_t)pattern->indices[entry],
                    psi_get_interleaved(values, (size_t)entry, is_complex), is_complex);
        }
        while (factors->waiting_count > 0)
            PSI_TRY(
                psi_poll_work(&work, subtract_row(factors, k, pop_waiting(factors), is_complex)));
        PSI_TRY(finish_row(factors, k, is_complex));
    }
    return PS_OK;
}

ps_status_t psi_factorize_pivoting(psi_pivoting_t *factors, const double *values)
{
    const psi_ordered_pattern_t *pattern = &factors->pattern;
    bool is_complex = factors->is_complex;
    for (size_t column = 0; column < pattern->size; column++) {
        factors->owners[column] = factors->visitors[column] = UNCLAIMED;
        factors->sizes[column] = 0;
    }
    for (size_t entry = 0; entry < (size_t)pattern->starts[pattern->size]; entry++) {
        double *size = &factors->sizes[pattern->indices[entry]];
        *size =
            fmax(*size, psi_pivot_size(psi_get_interleaved(values, entry, is_complex), is_complex));
    }
    factors->count = 0;
    return is_complex ? factorize(factors, values, true) : factorize(factors, values, false);
}

/* sum - the product of some entries with x. */
PSI_INLINE psi_complex_t less_entries(const psi_pivoting_t *factors, psi_complex_t sum,
                                      size_t first, size_t end, psi_planes_t x, bool is_complex)
{
    for (size_t entry = first; entry < end; entry++)
        sum = psi_less_product(sum, psi_get_interleaved(factors->values, entry, is_complex),
                               psi_get(x, (size_t)factors->places[entry], is_complex), is_complex);
    return sum;
}

PSI_INLINE void solve(const psi_pivoting_t *factors, psi_planes_t x, bool is_complex)
{
    psi_planes_t y = factors->spread;
    for (size_t k = 0; k < factors->pattern.size; k++) {
        const row_t *row = &factors->rows[k];
        psi_complex_t given = psi_get(x, (size_t)factors->pattern.order[k], is_complex);
        psi_complex_t sum = less_entries(factors, given, row->lower, row->upper, y, is_complex);
        psi_put(y, k, psi_times(sum, row->reciprocal, is_complex), is_complex);
    }
    for (size_t k = factors->pattern.size; k-- > 0;) {
        const row_t *row = &factors->rows[k];
        psi_complex_t value = psi_get(y, k, is_complex);
        psi_put(x, (size_t)row->column,
                less_entries(factors, value, row->upper, row->end, x, is_complex), is_complex);
    }
}

void psi_solve_pivoting(psi_pivoting_t *factors, psi_planes_t x)
{
    if (factors->is_complex)
        solve(factors, x, true);
    else
        solve(factors, x, false);
}
