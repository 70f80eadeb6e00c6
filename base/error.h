/* Bad input is a returned error. Only the command line or the screen prints one. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/common.h"

struct error {
    char file[1024]; /* a copy; empty when no file is to blame */
    long row;        /* from 1, as an editor or spreadsheet shows it; 0 means the whole file */
    char cause[640]; /* what was found, and what would work */
};

struct error_text {
    char text[1700];
};

void error_fill(struct error *err, const char *file, long row, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Both fill `err` and are false, so that a caller can `return error_at(...)`. They are macros so
 * that static analysis sees the false. */
#define error_at(err, file, row, ...) (error_fill(err, file, row, __VA_ARGS__), false)
#define error_set(err, ...) error_at(err, "", 0, __VA_ARGS__)

/* Gives a place to an error from code that knew only the cause. `subject` may be NULL. */
void error_locate(struct error *err, const char *file, long row, const char *subject);

/* "quotes.csv:14: cause", safe to print on a terminal. */
struct error_text error_describe(const struct error *err);

#endif
