/* The tokens of a text that psi_normalize_text() has made plain. */
#ifndef PSI_FORMULA_TEXT_LEXER_H
#define PSI_FORMULA_TEXT_LEXER_H

#include "core/status.h"

#include <stdbool.h>

/* A token of one character is of that character's kind. */
enum {
    PSI_TOKEN_END = 128, /* of a statement */
    PSI_TOKEN_NAME,
    PSI_TOKEN_NUMBER,
    PSI_TOKEN_SUPERSCRIPT,
    PSI_TOKEN_LESS_EQUAL,
    PSI_TOKEN_GREATER_EQUAL,
    PSI_TOKEN_EQUAL,
    PSI_TOKEN_NOT_EQUAL,
    PSI_TOKEN_UNKNOWN
};

typedef struct {
    const char *start;
    size_t length;
} psi_span_t;

typedef struct {
    const char *text; /* the whole, for messages */
    int kind;
    psi_span_t token;
    size_t open_brackets;
} psi_lexer_t;

/* A lexer at the first token from `start` on. */
psi_lexer_t psi_start_lexer(const char *text, const char *start);
void psi_next_token(psi_lexer_t *lexer);

/* Move past the token if it is of this kind. */
bool psi_accept_token(psi_lexer_t *lexer, int kind);

bool psi_span_is(psi_span_t span, const char *word);

/* The length, for "%.*s", of as much of a span as a message should quote. */
int psi_quoted_length(psi_span_t span);

#define PSI_QUOTE(span) psi_quoted_length(span), (span).start

/* The value of a number or a superscript, whatever the locale. */
double psi_token_value(const psi_lexer_t *lexer);

/* Set the message to "expected `wanted`, but found" the token. */
void psi_describe_mismatch(const psi_lexer_t *lexer, const char *wanted);

#define psi_expected(lexer, wanted) (psi_describe_mismatch(lexer, wanted), PS_EINVAL)

#endif
