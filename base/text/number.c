#include "base/text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER = 64 };

static const struct suffix {
    const char *letters;
    int exponent;
} suffixes[] = {{"T", 12}, {"B", 9}, {"M", 6}, {"k", 3}, {"bn", 9}, {"%", -2}, {"", 0}};
enum { PRINTED_SUFFIXES = 4 };

/* Drops dollar signs, and turns the spaces and apostrophes that group digits into '_'. */
static bool strip_decoration(const char *text, char bare[MAX_NUMBER])
{
    size_t length = 0;
    while (*text) {
        if (text_starts_with(text, "USD") || text_starts_with(text, "US$")) {
            text += 3;
            continue;
        }
        uint32_t c = text_next(&text);
        bool groups =
            c == ' ' || c == '\'' || c == 0xA0 || c == 0x202F || c == 0x2009 || c == 0x2019;
        bool between_digits = length && bare[length - 1] >= '0' && bare[length - 1] <= '9' &&
                              *text >= '0' && *text <= '9';
        if (c == '$' || (groups && !between_digits))
            continue;
        c = c == 0x2212 ? '-' : c;
        if ((c >= 0x80 && !groups) || length + 1 == MAX_NUMBER)
            return false;
        bare[length++] = (char)(groups ? '_' : c);
    }
    bare[length] = '\0';
    return true;
}

/* Whether `length` characters are digits, in threes if `separator` is among them. */
static bool is_grouped(const char *text, size_t length, char separator)
{
    size_t first = strspn(text, "0123456789");
    if (first >= length)
        return true;
    if (first == 0 || first > 3 || text[0] == '0' || (length - first) % 4 != 0)
        return false;
    for (size_t i = first; i < length; i += 4)
        if ((text[i] != separator && text[i] != '_') || strspn(text + i + 1, "0123456789") < 3)
            return false;
    return true;
}

/* Reads the first `length` characters of `text` as a number with that decimal mark. */
static bool read_mantissa(const char *text, size_t length, char mark, struct decimal *out)
{
    const char *point = memchr(text, mark, length);
    size_t whole = point ? (size_t)(point - text) : length;
    if (!is_grouped(text, whole, mark == '.' ? ',' : '.'))
        return false;
    if (point && whole + 1 + strspn(point + 1, "0123456789") < length)
        return false;
    *out = (struct decimal){0};
    bool any = false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] < '0' || text[i] > '9')
            continue;
        any = true;
        bool has_room = out->digits < INT64_MAX / 100;
        if (has_room)
            out->digits = out->digits * 10 + (text[i] - '0');
        out->exponent += (int)!has_room - (int)(i > whole);
    }
    return any;
}

static bool read_scale(const char *text, struct decimal *out)
{
    if (*text == 'e' || *text == 'E') {
        char *end = NULL;
        long exponent = strtol(text + 1, &end, 10);
        if (end == text + 1 || *end || exponent < -99 || exponent > 99)
            return false;
        out->exponent += (int)exponent;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (text_starts_with(text, suffixes[i].letters) && !text[strlen(suffixes[i].letters)]) {
            out->exponent += suffixes[i].exponent;
            out->is_percent = *text == '%';
            return true;
        }
    }
    return false;
}

static bool read_with_mark(const char *text, char mark, struct decimal *out)
{
    char bare[MAX_NUMBER] = "";
    if (!strip_decoration(text, bare))
        return false;
    const char *start = bare + (bare[0] == '-' || bare[0] == '+');
    size_t length = strspn(start, "0123456789.,_");
    if (!read_mantissa(start, length, mark, out) || !read_scale(start + length, out))
        return false;
    if (bare[0] == '-')
        out->digits = -out->digits;
    return true;
}

enum decimal_mark decimal_mark_shown(const char *text)
{
    struct decimal ignored;
    if (!strpbrk(text, ".,"))
        return DECIMAL_UNKNOWN;
    bool with_point = read_with_mark(text, '.', &ignored);
    if (with_point == read_with_mark(text, ',', &ignored))
        return DECIMAL_UNKNOWN;
    return with_point ? DECIMAL_POINT : DECIMAL_COMMA;
}

bool decimal_parse(const char *text, enum decimal_mark mark, struct decimal *out, struct error *err)
{
    struct decimal with_comma = {0};
    bool point_reads = read_with_mark(text, '.', out);
    if (point_reads && !strpbrk(text, ".,"))
        return true;
    bool comma_reads = read_with_mark(text, ',', &with_comma);
    if (!point_reads && !comma_reads)
        return error_set(err, "'%.60s' is not a number", text);
    if (!point_reads || (comma_reads && mark == DECIMAL_COMMA)) {
        *out = with_comma;
        return true;
    }
    if (!comma_reads || mark == DECIMAL_POINT ||
        (mark == DECIMAL_LIKELY_POINT && !strchr(text, ',')))
        return true;
    double smaller = double_min(decimal_value(*out), decimal_value(with_comma));
    return error_set(err, "'%.60s' could be a fraction or thousands; write %.4f or %.0f", text,
                     smaller, smaller * 1000);
}

double decimal_value(struct decimal decimal)
{
    double scale = pow(10, abs(decimal.exponent));
    return decimal.exponent < 0 ? (double)decimal.digits / scale : (double)decimal.digits * scale;
}

struct label number_grouped(double value, int decimals)
{
    if (!(fabs(value) < 1e30))
        return label_printf("%g", value);
    struct label plain = label_printf("%.*f", decimals, fabs(value));
    struct label out = {""};
    size_t whole = strcspn(plain.text, ".");
    size_t length = 0;
    if (value < 0 && strpbrk(plain.text, "123456789"))
        out.text[length++] = '-';
    for (size_t i = 0; plain.text[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            out.text[length++] = ',';
        out.text[length++] = plain.text[i];
    }
    return out;
}

struct label number_rounded(double value)
{
    int decimals = 0;
    while (value != 0 && decimals < 6 && fabs(value) * pow(10, decimals) < 99.95)
        decimals++;
    return number_grouped(value, decimals);
}

struct label number_compact(double value)
{
    for (size_t i = 0; i < PRINTED_SUFFIXES; i++) {
        double unit = pow(10, suffixes[i].exponent);
        if (fabs(value) >= 0.9995 * unit)
            return label_printf("%s%s", number_rounded(value / unit).text, suffixes[i].letters);
    }
    return number_rounded(value);
}

struct label number_exact(double value)
{
    struct label out = label_printf("%.15g", value);
    return strtod(out.text, NULL) == value ? out : label_printf("%.17g", value);
}

struct label number_count(double value)
{
    for (size_t i = 0; i + 1 < PRINTED_SUFFIXES; i++) {
        double unit = pow(10, suffixes[i].exponent);
        if (value >= unit && fmod(value, unit / 100) == 0)
            return label_printf("%.15g%s", value / unit, suffixes[i].letters);
    }
    return number_exact(value);
}

struct label number_of(double count, const char *noun)
{
    struct label figure = count == floor(count) ? number_grouped(count, 0) : number_rounded(count);
    return label_printf("%s %s%s", figure.text, noun, count == 1 ? "" : "s");
}
