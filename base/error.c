#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void error_fill(struct error *err, const char *file, long row, const char *format, ...)
{
    struct error filled = {.row = row}; /* the arguments may point into *err */
    va_list args;
    va_start(args, format);
    vsnprintf(filled.cause, sizeof filled.cause, format, args);
    va_end(args);
    text_copy(filled.file, sizeof filled.file, file);
    *err = filled;
}

void error_locate(struct error *err, const char *file, long row, const char *subject)
{
    error_fill(err, file, row, "%s%s%s", subject ? subject : "", subject ? ": " : "", err->cause);
}

struct error_text error_describe(const struct error *err)
{
    struct error_text out;
    if (!err->file[0])
        snprintf(out.text, sizeof out.text, "%s", err->cause);
    else if (err->row > 0)
        snprintf(out.text, sizeof out.text, "%s:%ld: %s", err->file, err->row, err->cause);
    else
        snprintf(out.text, sizeof out.text, "%s: %s", err->file, err->cause);
    text_make_printable(out.text);
    return out;
}
