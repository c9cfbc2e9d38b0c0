#include "formula/text/symbols.h"

#include "core/memory.h"
#include "core/minmax.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 40
};

/* The entry of the table that holds this name, or the empty one where it belongs. */
static uint32_t *find_entry(const psi_symbols_t *symbols, psi_span_t name)
{
    uint64_t hash = 0;
    for (size_t k = 0; k < name.length; k++)
        hash = (hash + (unsigned char)name.start[k]) * UINT64_C(0x9e3779b97f4a7c15);
    for (hash >>= 32;; hash++) {
        uint32_t *entry = &symbols->table[hash & (symbols->table_size - 1)];
        if (*entry == 0)
            return entry;
        psi_span_t held = symbols->items[*entry - 1].name;
        if (held.length == name.length && memcmp(held.start, name.start, name.length) == 0)
            return entry;
    }
}

static ps_status_t grow_table(psi_symbols_t *symbols)
{
    size_t size = psi_max_size(2 * symbols->table_size, 64);
    uint32_t *table = psi_allocate(size, sizeof *table);
    if (!table)
        return PS_ENOMEM;
    free(symbols->table);
    symbols->table = table;
    symbols->table_size = size;
    for (uint32_t k = 0; k < symbols->count; k++)
        *find_entry(symbols, symbols->items[k].name) = k + 1;
    return PS_OK;
}

ps_status_t psi_add_symbol(psi_symbols_t *symbols, psi_symbol_t symbol)
{
    PSI_TRY(psi_check_limit("the number of names", symbols->count + 1, PSI_MAX_NODES));
    psi_symbol_t *items =
        psi_grow(symbols->items, &symbols->capacity, symbols->count + 1, sizeof *items);
    if (!items)
        return PS_ENOMEM;
    symbols->items = items;
    if (2 * symbols->count >= symbols->table_size)
        PSI_TRY(grow_table(symbols));
    items[symbols->count++] = symbol;
    *find_entry(symbols, symbol.name) = (uint32_t)symbols->count;
    return PS_OK;
}

void psi_free_symbols(psi_symbols_t *symbols)
{
    free(symbols->items);
    free(symbols->table);
}

psi_symbol_t *psi_find_symbol(const psi_symbols_t *symbols, psi_span_t name)
{
    uint32_t entry = symbols->count > 0 ? *find_entry(symbols, name) : 0;
    return entry > 0 ? &symbols->items[entry - 1] : NULL;
}

/* Damerau and Levenshtein's, where an edit costs 2 and a change of case 1. */
static size_t edit_distance(psi_span_t first, psi_span_t second)
{
    const char *a = first.start, *b = second.start;
    size_t rows[3][LONGEST_COMPARED + 1] = {0};
    for (size_t i = 0; i <= first.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *last = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        for (size_t j = 0; j <= second.length; j++) {
            row[j] = 2 * (i + j);
            if (i == 0 || j == 0)
                continue;
            size_t change = a[i - 1] == b[j - 1] ? 0 : (a[i - 1] ^ b[j - 1]) == 0x20 ? 1 : 2;
            row[j] = psi_min_size(last[j - 1] + change, psi_min_size(last[j], row[j - 1]) + 2);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = psi_min_size(row[j], before[j - 2] + 2);
        }
    }
    return rows[first.length % 3][second.length];
}

void psi_consider_name(psi_suggestion_t *suggestion, psi_span_t known)
{
    if (known.length > LONGEST_COMPARED || suggestion->unknown.length > LONGEST_COMPARED)
        return;
    size_t distance = edit_distance(suggestion->unknown, known);
    if (suggestion->nearest.length == 0 || distance < suggestion->distance) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}
