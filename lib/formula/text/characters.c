#include "formula/text/characters.h"

#include "core/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

typedef struct {
    uint32_t first, last;
    const char *plain; /* never longer than what it replaces */
} range_t;

static const range_t variants[] = {
    {0xa0, 0xa0, " "},          {0xad, 0xad, ""},           {0xb4, 0xb4, "'"},
    {0xb5, 0xb5, "\u03bc"},     {0xb7, 0xb7, "*"},          {0xd7, 0xd7, "*"},
    {0xf7, 0xf7, "/"},          {0x85, 0x85, "\n"},         {0x2b9, 0x2b9, "'"},
    {0x2bc, 0x2bc, "'"},        {0x2c6, 0x2c6, "^"},        {0x37e, 0x37e, ";"},
    {0x3d1, 0x3d1, "\u03b8"},   {0x3d5, 0x3d5, "\u03c6"},   {0x3f5, 0x3f5, "\u03b5"},
    {0x2000, 0x200a, " "},      {0x200b, 0x200f, ""},       {0x2010, 0x2014, "-"},
    {0x2018, 0x2019, "'"},      {0x2028, 0x2029, "\n"},     {0x202a, 0x202e, ""},
    {0x202f, 0x202f, " "},      {0x2032, 0x2032, "'"},      {0x2044, 0x2044, "/"},
    {0x205f, 0x205f, " "},      {0x2060, 0x2061, ""},       {0x2062, 0x2062, "*"},
    {0x2126, 0x2126, "\u03a9"}, {0x2206, 0x2206, "\u0394"}, {0x2212, 0x2212, "-"},
    {0x2215, 0x2215, "/"},      {0x2217, 0x2217, "*"},      {0x2219, 0x2219, "*"},
    {0x22c5, 0x22c5, "*"},      {0x3000, 0x3000, " "},      {0xfeff, 0xfeff, ""}};

/* Latin, Greek and Cyrillic with their accents, subscripts, and the scripts of Asia. */
static const uint32_t letters[][2] = {{0xc0, 0x2af},    {0x300, 0x1fff},  {0x2080, 0x2089},
                                      {0x2090, 0x209c}, {0x2100, 0x214f}, {0x2c7c, 0x2c7c},
                                      {0x3040, 0x9fff}, {0xac00, 0xd7a3}, {0x1d400, 0x1d7cb}};

uint32_t psi_decode(const char **next)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*next)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return PSI_NOT_UTF8;
    int more = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x3fU >> more);
    for (int k = 1; k <= more; k++) {
        if ((bytes[k] & 0xc0) != 0x80)
            return PSI_NOT_UTF8;
        character = character << 6 | (bytes[k] & 0x3f);
    }
    if (character < least[more] || character >= PSI_NOT_UTF8 || character >> 11 == 0xd800 >> 11)
        return PSI_NOT_UTF8;
    *next += more;
    return character;
}

bool psi_is_letter(uint32_t character)
{
    if (character < 0x80)
        return (character | 0x20) - 'a' < 26 || character == '_';
    for (size_t k = 0; k < COUNT_OF(letters); k++)
        if (character >= letters[k][0] && character <= letters[k][1])
            return true;
    return false;
}

const char *psi_greek_name(uint32_t character)
{
    static const char *const names[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
    return character - 0x3b1 < COUNT_OF(names) ? names[character - 0x3b1] : NULL;
}

/* Write the plain form of the character at *next, and return its end. */
static char *write_plain(char *target, const char **next)
{
    const char *start = *next;
    uint32_t character = psi_decode(next);
    if (character == '\r' && **next == '\n')
        return target;
    if (character == '\r' || character == '\t' || character == '\f' || character == '\v')
        character = character == '\r' ? '\n' : ' ';
    if (character >= 0xff01 && character <= 0xff5e) /* the full-width forms of ASCII */
        character -= 0xff01 - '!';
    if (character < 0x80 || character == PSI_NOT_UTF8) {
        *target = (char)(character < 0x80 ? character : 0xff);
        return target + 1;
    }
    size_t length = (size_t)(*next - start);
    for (size_t k = 0; k < COUNT_OF(variants); k++) {
        if (character >= variants[k].first && character <= variants[k].last) {
            start = variants[k].plain;
            length = strlen(start);
            break;
        }
    }
    memcpy(target, start, length);
    return target + length;
}

ps_status_t psi_normalize_text(const char *text, char **plain)
{
    size_t length = strnlen(text, PSI_MAX_TEXT_BYTES + 1);
    if (length > PSI_MAX_TEXT_BYTES)
        return psi_fail(PS_ELIMIT, "the formula is longer than %d bytes, which is the limit",
                        PSI_MAX_TEXT_BYTES);
    char *end = *plain = psi_allocate(length + 1, 1);
    if (!end)
        return PS_ENOMEM;
    while (*text)
        end = write_plain(end, &text);
    return PS_OK;
}

void psi_set_message_at(const char *text, const char *place, const char *format, ...)
{
    size_t line = 1, column = 1;
    while (text < place) {
        bool ends_line = psi_decode(&text) == '\n';
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    char reason[PSI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    psi_set_message("line %zu, column %zu: %s", line, column, reason);
}
