#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>
#include <wchar.h>

struct label label_printf(const char *format, ...)
{
    struct label label;
    va_list args;
    va_start(args, format);
    vsnprintf(label.text, sizeof label.text, format, args);
    va_end(args);
    return label;
}

void buffer_add(struct buffer *buffer, const char *bytes, size_t length)
{
    buffer->bytes = alloc_grow(buffer->bytes, &buffer->capacity, buffer->length + length + 1, 1);
    if (length)
        memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_add_code_point(struct buffer *buffer, uint32_t code_point)
{
    static const uint32_t lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    int tail = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    char bytes[4];
    for (int i = tail; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
    bytes[0] = (char)(lead_bits[tail] | code_point);
    buffer_add(buffer, bytes, (size_t)tail + 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    struct arena scratch = {0};
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&scratch, format, args);
    va_end(args);
    buffer_add(buffer, text, strlen(text));
    arena_free(&scratch);
}

void buffer_join(struct buffer *buffer, const char *separator, const char *item)
{
    if (buffer->length)
        buffer_add(buffer, separator, strlen(separator));
    buffer_add(buffer, item, strlen(item));
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

const char *buffer_finish(struct buffer *buffer, struct arena *arena)
{
    const char *text = arena_text(arena, buffer_text(buffer), buffer->length);
    buffer_free(buffer);
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

void lines_add(struct lines *lines, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&lines->arena, format, args);
    va_end(args);
    LIST_APPEND(lines, text);
}

void lines_add_all(struct lines *lines, const struct lines *more)
{
    for (size_t i = 0; i < more->count; i++)
        lines_add(lines, "%s", more->items[i]);
}

bool lines_hold(const struct lines *lines, const char *text)
{
    for (size_t i = 0; i < lines->count; i++)
        if (text_equal(lines->items[i], text))
            return true;
    return false;
}

void lines_add_once(struct lines *lines, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&lines->arena, format, args);
    va_end(args);
    if (!lines_hold(lines, text))
        LIST_APPEND(lines, text);
}

/* How much of `text` goes on one line: up to a space if there is one, and never nothing. */
static size_t wrap_point(const char *text, int width)
{
    size_t fit = text_fit(text, width);
    if (!text[fit])
        return fit;
    for (size_t i = fit; i > 0; i--)
        if (text[i] == ' ')
            return i;
    const char *next = text;
    text_next(&next);
    return fit ? fit : (size_t)(next - text);
}

void lines_wrap(struct lines *lines, const char *lead, const char *text, int width)
{
    int indent = text_width(lead);
    do {
        size_t length = wrap_point(text, width - indent);
        lines_add(lines, "%s%*s%.*s", lead, indent - text_width(lead), "", (int)length, text);
        lead = "";
        text += length;
        text += strspn(text, " ");
    } while (*text);
}

void lines_free(struct lines *lines)
{
    free(lines->items);
    arena_free(&lines->arena);
    *lines = (struct lines){0};
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

bool text_copy(char *to, size_t size, const char *from)
{
    size_t length = strlen(from);
    bool fits = length < size;
    if (!fits)
        for (length = size - 1; length > 0 && is_continuation(from[length]);)
            length--;
    memmove(to, from, length);
    to[length] = '\0';
    return fits;
}

static bool is_space(uint32_t c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xA0 || (c >= 0x2000 && c <= 0x200B) ||
           c == 0x202F || c == 0xFEFF;
}

char *text_trim(char *text)
{
    size_t start = 0;
    size_t end = 0;
    if (*text && (signed char)text[0] > ' ' && (signed char)text[strlen(text) - 1] > ' ')
        return text;
    for (const char *cursor = text; *cursor;) {
        if (!is_space(text_next(&cursor)))
            end = (size_t)(cursor - text);
        else if (end == 0)
            start = (size_t)(cursor - text);
    }
    text[end] = '\0';
    return end ? text + start : text;
}

uint32_t text_next(const char **cursor)
{
    static const uint32_t min[] = {0, 0x80, 0x800, 0x10000};
    const char *bytes = (*cursor)++;
    uint32_t c = (unsigned char)bytes[0];
    if (c < 0x80)
        return c;
    int tail = (c >= 0xC0) + (c >= 0xE0) + (c >= 0xF0);
    if (tail == 0 || c > 0xF4)
        return TEXT_INVALID;
    c &= 0x3FU >> tail;
    for (int i = 1; i <= tail; i++) {
        if (!is_continuation(bytes[i]))
            return TEXT_INVALID;
        c = c << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    if (c < min[tail] || c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF))
        return TEXT_INVALID;
    *cursor += tail;
    return c;
}

bool text_is_utf8(const char *text)
{
    while (*text)
        if (text_next(&text) == TEXT_INVALID)
            return false;
    return true;
}

static uint32_t plain_form(uint32_t c)
{
    uint32_t narrow = c - 0xFEE0;
    bool is_wide = c > 0xFF00 && c < 0xFF5F &&
                   (strchr(".%", (int)narrow) || (narrow >= '0' && narrow <= '9') ||
                    ((narrow | 0x20) >= 'a' && (narrow | 0x20) <= 'z'));
    if (c == TEXT_INVALID)
        return 0xFFFD;
    if (c == 0xA0 || c == 0x202F || c == 0x3000)
        return ' ';
    return is_wide ? narrow : c;
}

static bool is_mark(uint32_t c)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
}

/* Composing sorts each run of accents in quadratic time. No language has a longer run than this
 * (Unicode's stream-safe format), and text that does is left uncomposed. */
enum { MAX_MARKS_IN_A_RUN = 30 };

char *text_normalise(const char *text, struct arena *arena)
{
    size_t ascii = 0;
    while (text[ascii] && !(text[ascii] & 0x80))
        ascii++;
    if (!text[ascii])
        return arena_text(arena, text, ascii);
    struct buffer plain = {0};
    int longest_run = 0;
    for (int run = 0; *text; longest_run = int_max(longest_run, run)) {
        uint32_t c = plain_form(text_next(&text));
        run = is_mark(c) ? run + 1 : 0;
        buffer_add_code_point(&plain, c);
    }
    char *composed = longest_run > MAX_MARKS_IN_A_RUN
                         ? NULL
                         : (char *)utf8proc_NFC((const utf8proc_uint8_t *)plain.bytes);
    char *copy = arena_printf(arena, "%s", composed ? composed : plain.bytes);
    free(composed);
    buffer_free(&plain);
    return copy;
}

static bool is_unprintable(uint32_t c)
{
    bool reorders_text = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || reorders_text || c == TEXT_INVALID;
}

void text_make_printable(char *text)
{
    char *to = text;
    for (const char *cursor = text; *cursor;) {
        const char *from = cursor;
        uint32_t c = text_next(&cursor);
        if (is_unprintable(c))
            *to++ = is_space(c) ? ' ' : '?';
        else
            while (from < cursor)
                *to++ = *from++;
    }
    *to = '\0';
}

int text_code_point_width(uint32_t code_point)
{
    if (code_point < 0x80 || is_unprintable(code_point))
        return 1;
    int width = wcwidth((wchar_t)code_point);
    return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += text_code_point_width(text_next(&text));
    return width;
}

size_t text_fit(const char *text, int width)
{
    const char *end = text;
    for (const char *cursor = text; *cursor; end = cursor) {
        width -= text_code_point_width(text_next(&cursor));
        if (width < 0)
            break;
    }
    return (size_t)(end - text);
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (*a == *b && strcmp(a, b) == 0);
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

static const char *skip_separators(const char *text)
{
    while (*text == ' ' || *text == '-' || *text == '_' || *text == '\n')
        text++;
    return text;
}

bool text_same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_separators(a);
        b = skip_separators(b);
        if (folded(*a) != folded(*b))
            return false;
        if (!*a)
            return true;
    }
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t wanted = strlen(suffix);
    return length >= wanted && strcasecmp(text + length - wanted, suffix) == 0;
}

int text_choice(const char *const *choices, const char *name)
{
    for (int i = 0; choices[i]; i++)
        if (text_same_name(choices[i], name))
            return i;
    return -1;
}

void text_list_choices(const char *const *choices, struct buffer *out)
{
    for (int i = 0; choices[i]; i++)
        buffer_join(out, choices[i + 1] ? ", " : " or ", choices[i]);
}

enum { MAX_COMPARED = 63 };

static int edit_distance(const char *a, const char *b)
{
    int row[MAX_COMPARED + 1];
    int b_length = (int)strnlen(b, MAX_COMPARED);
    for (int j = 0; j <= MAX_COMPARED; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < MAX_COMPARED; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= b_length; j++) {
            int replaced = diagonal + (folded(a[i]) != folded(b[j - 1]));
            diagonal = row[j];
            row[j] = int_min(replaced, int_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    const char *typed = suggestion->typed;
    int length = (int)strnlen(typed, MAX_COMPARED);
    int distance = edit_distance(typed, known);
    if (length >= 3 && (strstr(known, typed) || strstr(typed, known)))
        distance = int_min(distance, 2);
    if (distance > int_max(2, length / 2))
        return;
    if (!suggestion->nearest || distance < suggestion->distance)
        *suggestion = (struct suggestion){typed, known, distance};
}

struct label suggestion_hint(const struct suggestion *suggestion)
{
    if (!suggestion->nearest)
        return (struct label){""};
    return label_printf("; did you mean '%.64s'?", suggestion->nearest);
}

struct texts texts_of_lines(const struct lines *lines)
{
    return (struct texts){lines->items, lines->count};
}
