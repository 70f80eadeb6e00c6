/* UTF-8 text: building it, comparing names, and measuring it in terminal cells. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/alloc.h"

#define TEXT_INVALID 0xFFFFFFFFU

/* A short formatted value, returned by value: printf("%s", number_grouped(x, 0).text). */
struct label {
    char text[96];
};

struct label label_printf(const char *format, ...) PRINTF_LIKE(1, 2);

/* A growing string. Start from {0} and end with buffer_free. */
struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
};

void buffer_add(struct buffer *buffer, const char *bytes, size_t length);
void buffer_add_code_point(struct buffer *buffer, uint32_t code_point);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds `item`, after `separator` unless the buffer is empty. */
void buffer_join(struct buffer *buffer, const char *separator, const char *item);
/* Borrowed, never NULL, and valid until the buffer next changes. */
const char *buffer_text(const struct buffer *buffer);
/* Moves the text into `arena` and frees the buffer. */
const char *buffer_finish(struct buffer *buffer, struct arena *arena);
void buffer_free(struct buffer *buffer);

/* A list that owns its strings. Start from {0} and end with lines_free. */
struct lines {
    const char **items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

/* A list that borrows them. */
struct texts {
    const char *const *items;
    size_t count;
};
struct texts texts_of_lines(const struct lines *lines);

void lines_add(struct lines *lines, const char *format, ...) PRINTF_LIKE(2, 3);
void lines_add_all(struct lines *lines, const struct lines *more);
bool lines_hold(const struct lines *lines, const char *text);
/* As lines_add, unless the list already holds that text. */
void lines_add_once(struct lines *lines, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds `text` broken at spaces into lines of `width` cells. The first starts with `lead`, and the
 * others with as many spaces. */
void lines_wrap(struct lines *lines, const char *lead, const char *text, int width);
void lines_free(struct lines *lines);

/* Copies as many whole characters as fit. False if some did not. */
bool text_copy(char *to, size_t size, const char *from);
/* Removes white space from both ends, no-break spaces included. Returns the new start. */
char *text_trim(char *text);
/* Decodes one character and moves past it. A malformed byte gives TEXT_INVALID. */
uint32_t text_next(const char **cursor);
bool text_is_utf8(const char *text);
/* A copy in which what looks the same is the same: accents are composed, and no-break spaces and
 * full-width letters and digits are plain. Malformed bytes become U+FFFD. */
char *text_normalise(const char *text, struct arena *arena);
/* Replaces control characters and malformed bytes in place, so that a terminal only shows it. */
void text_make_printable(char *text);

int text_code_point_width(uint32_t code_point);
int text_width(const char *text);
/* The length in bytes of the longest prefix that fits in `width` cells. */
size_t text_fit(const char *text, int width);

bool text_equal(const char *a, const char *b);
/* Equal but for ASCII case, spaces, hyphens and underscores: "On Demand" is "on-demand". */
bool text_same_name(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix); /* ignores ASCII case */
bool text_ends_with(const char *text, const char *suffix);   /* ignores ASCII case */
/* The index of `name` in a NULL-terminated list, by text_same_name, or -1. */
int text_choice(const char *const *choices, const char *name);
/* As "a, b or c", in `out`. */
void text_list_choices(const char *const *choices, struct buffer *out);

/* Finds the known name nearest to a mistyped one: set `typed`, then offer each known name. */
struct suggestion {
    const char *typed;
    const char *nearest; /* NULL while nothing is near enough */
    int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *known);
/* "; did you mean 'x'?", or nothing. */
struct label suggestion_hint(const struct suggestion *suggestion);

#endif
