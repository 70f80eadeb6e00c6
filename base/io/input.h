/* A file read piece by piece, in little memory: gzip is unpacked, UTF-16 becomes UTF-8, and a
 * byte-order mark is dropped. It is the only user of zlib. */
#ifndef BASE_IO_INPUT_H
#define BASE_IO_INPUT_H

#include "base/text/date.h"

/* Embed it first in a struct of your own. `total_bytes` is 0 if unknown. False cancels the work. */
struct progress {
    bool (*report)(struct progress *progress, const char *name, int64_t done_bytes,
                   int64_t total_bytes);
};

/* Embed it first in a struct of your own. It is asked before each further piece is read. */
struct input_guard {
    bool (*allows_more)(const struct input_guard *guard, struct error *err);
};

enum input_encoding { INPUT_BYTES, INPUT_UTF16_LITTLE, INPUT_UTF16_BIG };

struct input {
    const char *name;                /* borrowed, for messages */
    struct date changed_on;          /* blank for a pipe */
    struct buffer piece;             /* the current one, which is empty at the end */
    struct progress *progress;       /* borrowed; may be NULL */
    const struct input_guard *guard; /* the same */

    struct gzFile_s *stream;
    int64_t total_bytes;
    int64_t read_bytes; /* once unpacked */
    enum input_encoding encoding;
    uint32_t high_surrogate;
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
