#include "formula/text/lexer.h"

#include "formula/text/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SUPERSCRIPT_MINUS = 0x207b,
    DECIDING_DIGITS = 780, /* no later digit can change a double, but by not being zero */
    LONGEST_QUOTE = 60
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static const char *skip_digits(const char *next)
{
    while (is_digit(*next))
        next++;
    return next;
}

/* Spaces and a comment. */
static const char *skip_blank(const char *next)
{
    while (*next == ' ')
        next++;
    return *next == '#' ? next + strcspn(next, "\n") : next;
}

static bool line_has_definition(const char *line)
{
    for (const char *next = line; *next && !strchr("\n#;", *next); next++)
        if (*next == '=' && next[1] != '=' && !strchr("=<>!", next[-1]))
            return true;
    return false;
}

/* A statement goes on after a backslash, and inside brackets unless the next line starts another:
 * a bracket that is left open is then reported on its own line. */
static const char *skip_to_token(const psi_lexer_t *lexer, const char *next)
{
    for (;;) {
        next = skip_blank(next);
        if (*next == '\\' && *skip_blank(next + 1) == '\n') {
            next = skip_blank(next + 1) + 1;
            continue;
        }
        const char *line = next;
        while (*line == '\n' && lexer->open_brackets > 0)
            line = skip_blank(line + 1);
        if (line == next || !*line || line_has_definition(line))
            return next;
        next = line;
    }
}

static const char *skip_number(const char *next)
{
    next = skip_digits(next);
    if (*next == '.')
        next = skip_digits(next + 1);
    if (*next != 'e' && *next != 'E')
        return next;
    const char *exponent = next + 1 + (next[1] == '+' || next[1] == '-');
    return is_digit(*exponent) ? skip_digits(exponent) : next;
}

static const char *skip_name(const char *next)
{
    for (const char *after = next; is_digit(*next) + psi_is_letter(psi_decode(&after)) > 0;)
        next = after;
    return next;
}

/* Its value, or -1. */
static int superscript_digit(uint32_t character)
{
    static const uint32_t digits[] = {0x2070, 0xb9,   0xb2,   0xb3,   0x2074,
                                      0x2075, 0x2076, 0x2077, 0x2078, 0x2079};
    int value = 9;
    while (value >= 0 && digits[value] != character)
        value--;
    return value;
}

static const char *skip_superscript(const char *start)
{
    const char *next = start, *end = start;
    if (psi_decode(&next) != SUPERSCRIPT_MINUS)
        next = start;
    while (superscript_digit(psi_decode(&next)) >= 0)
        end = next;
    return end;
}

static int read_operator(const char **next)
{
    static const struct {
        char text[4];
        int kind;
    } operators[] = {{"**", '^'},
                     {"<=", PSI_TOKEN_LESS_EQUAL},
                     {">=", PSI_TOKEN_GREATER_EQUAL},
                     {"==", PSI_TOKEN_EQUAL},
                     {"!=", PSI_TOKEN_NOT_EQUAL},
                     {"&&", '&'},
                     {"||", '|'},
                     {"\u2264", PSI_TOKEN_LESS_EQUAL},
                     {"\u2265", PSI_TOKEN_GREATER_EQUAL},
                     {"\u2260", PSI_TOKEN_NOT_EQUAL}};
    for (size_t k = 0; k < sizeof operators / sizeof *operators; k++) {
        const char *text = operators[k].text;
        if ((*next)[0] == text[0] && (*next)[1] == text[1] && (!text[2] || (*next)[2] == text[2])) {
            *next += strlen(text);
            return operators[k].kind;
        }
    }
    uint32_t character = psi_decode(next);
    if (character == ';' || character == '\n')
        return PSI_TOKEN_END;
    return character > ' ' && character < 0x7f ? (int)character : PSI_TOKEN_UNKNOWN;
}

static int read_token(const char **next)
{
    const char *start = *next;
    if (!*start)
        return PSI_TOKEN_END;
    if (is_digit(start[0]) || (start[0] == '.' && is_digit(start[1]))) {
        *next = skip_number(start);
        return PSI_TOKEN_NUMBER;
    }
    *next = skip_name(start);
    if (*next > start) {
        psi_span_t name = {start, (size_t)(*next - start)};
        return psi_span_is(name, "and")   ? '&'
               : psi_span_is(name, "or")  ? '|'
               : psi_span_is(name, "not") ? '~'
                                          : PSI_TOKEN_NAME;
    }
    if ((unsigned char)*start >= 0x80)
        *next = skip_superscript(start);
    return *next > start ? PSI_TOKEN_SUPERSCRIPT : read_operator(next);
}

void psi_next_token(psi_lexer_t *lexer)
{
    const char *start = skip_to_token(lexer, lexer->token.start + lexer->token.length);
    const char *end = start;
    lexer->kind = read_token(&end);
    lexer->token = (psi_span_t){start, (size_t)(end - start)};
    if (lexer->kind == '(' || lexer->kind == '[')
        lexer->open_brackets++;
    else if ((lexer->kind == ')' || lexer->kind == ']') && lexer->open_brackets > 0)
        lexer->open_brackets--;
    else if (lexer->kind == PSI_TOKEN_END)
        lexer->open_brackets = 0;
}

psi_lexer_t psi_start_lexer(const char *text, const char *start)
{
    psi_lexer_t lexer = {.text = text, .token = {start, 0}};
    psi_next_token(&lexer);
    return lexer;
}

bool psi_accept_token(psi_lexer_t *lexer, int kind)
{
    if (lexer->kind != kind)
        return false;
    psi_next_token(lexer);
    return true;
}

bool psi_span_is(psi_span_t span, const char *word)
{
    return *span.start == *word && strncmp(span.start, word, span.length) == 0 &&
           !word[span.length];
}

int psi_quoted_length(psi_span_t span)
{
    size_t length = span.length < LONGEST_QUOTE ? span.length : LONGEST_QUOTE;
    while (length < span.length && (span.start[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

static double superscript_value(psi_span_t token)
{
    double value = 0, sign = 1;
    for (const char *next = token.start; next < token.start + token.length;) {
        int digit = superscript_digit(psi_decode(&next));
        if (digit < 0)
            sign = -1;
        else
            value = 10 * value + digit;
    }
    return sign * value;
}

/* strtod() reads the locale's decimal point, so it is given whole digits and an exponent. */
double psi_token_value(const psi_lexer_t *lexer)
{
    if (lexer->kind == PSI_TOKEN_SUPERSCRIPT)
        return superscript_value(lexer->token);
    char digits[DECIDING_DIGITS + 32] = "0";
    const char *next = lexer->token.start, *end = next + lexer->token.length;
    size_t count = 1;
    double exponent = 0;
    for (bool in_fraction = false; next < end && (*next | 0x20) != 'e'; next++) {
        exponent -= in_fraction;
        if (*next == '.')
            in_fraction = true;
        else if (count < DECIDING_DIGITS && (count > 1 || *next != '0'))
            digits[count++] = *next;
        else if (count == DECIDING_DIGITS) {
            exponent++;
            if (*next != '0')
                digits[count - 1] = '1';
        }
    }
    if (next < end)
        exponent += (double)strtoll(next + 1, NULL, 10);
    snprintf(digits + count, sizeof digits - count, "e%d",
             (int)(exponent < -1e6  ? -1e6
                   : exponent > 1e6 ? 1e6
                                    : exponent));
    return strtod(digits, NULL);
}

void psi_describe_mismatch(const psi_lexer_t *lexer, const char *wanted)
{
    const char *start = lexer->token.start, *next = start;
    uint32_t character = psi_decode(&next);
    char found[LONGEST_QUOTE + 32];
    if (character == 0 || character == '\n')
        snprintf(found, sizeof found, "the end of the %s", character ? "line" : "text");
    else if (character == PSI_NOT_UTF8)
        snprintf(found, sizeof found, "a byte that is not UTF-8");
    else if (lexer->kind == PSI_TOKEN_UNKNOWN && character < 0xa0)
        snprintf(found, sizeof found, "the control character U+%04X", (unsigned)character);
    else if (lexer->kind == PSI_TOKEN_UNKNOWN)
        snprintf(found, sizeof found, "'%.*s' (U+%04X)", PSI_QUOTE(lexer->token),
                 (unsigned)character);
    else
        snprintf(found, sizeof found, "'%.*s'", PSI_QUOTE(lexer->token));
    psi_set_message_at(lexer->text, start, "expected %s, but found %s", wanted, found);
}
