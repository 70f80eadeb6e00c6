/* A file read piece by piece, in little memory. Gzip is unpacked, and text becomes UTF-8 with no
 * byte-order mark. This is the only user of zlib. */
#ifndef BASE_IO_INPUT_H
#define BASE_IO_INPUT_H

#include "base/io/decode.h"
#include "base/text/date.h"

/* Hears how far the reading has got. Make it the first member of a struct that holds your state.
 * `total_bytes` is 0 if unknown, and returning false cancels the work. */
struct progress {
    bool (*report)(struct progress *progress, const char *name, int64_t done_bytes,
                   int64_t total_bytes);
};

/* Is asked before each further piece is read, and can stop the reading with an error. */
struct input_guard {
    bool (*allows_more)(const struct input_guard *guard, struct error *err);
};

struct input {
    const char *name;                /* borrowed, for messages */
    struct date changed_on;          /* blank for a pipe */
    struct buffer piece;             /* the current one, which is empty at the end */
    const char *why_not_text;        /* set for a zip, a PDF and the like, whose pieces are bytes */
    struct progress *progress;       /* borrowed; may be NULL */
    const struct input_guard *guard; /* borrowed; may be NULL */

    struct gzFile_s *stream;
    int64_t total_bytes;
    int64_t read_bytes; /* once unpacked */
    struct buffer undecoded;
    struct decoder decoder;
};

/* Both load the first piece, which is enough to tell the format by. "-" is standard input. Call
 * input_close whatever they return. */
bool input_open(struct input *input, const char *path, struct error *err);
/* Reads from the start of an open file, which input_close closes. */
bool input_adopt(struct input *input, const char *name, int descriptor, struct error *err);
void input_close(struct input *input);

bool input_next(struct input *input, struct error *err);
/* Adds the current piece and all the rest to `out`. */
bool input_read_rest(struct input *input, size_t max_bytes, struct buffer *out, struct error *err);

bool input_is_zip(const struct input *input);
bool input_is_gzip(const struct input *input);

#endif
