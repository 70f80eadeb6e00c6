/* Reading text files however they were saved, and writing files whole or not at all. */
#ifndef BASE_IO_FILE_H
#define BASE_IO_FILE_H

#include <stdio.h>

#include "base/io/input.h"

/* A file that is compiled into the program. A list of them ends with a NULL name. */
struct embedded_file {
    const char *name;
    const char *text;
};

/* Reads `path` ("-" is standard input) as UTF-8 with '\n' line ends and no byte-order mark.
 * The caller frees `out`, whatever the result. */
bool file_read_text(const char *path, size_t max_bytes, struct buffer *out, struct error *err);
/* The same, for a file that is open already. */
bool file_read_rest_as_text(struct input *input, size_t max_bytes, struct buffer *out,
                            struct error *err);

/* A file with no name, which goes when the caller closes it. */
bool file_open_scratch(int *descriptor, struct error *err);
/* The same for a library that needs a path. The caller unlinks it once that has opened it. */
bool file_open_named_scratch(struct buffer *path, int *descriptor, struct error *err);
bool file_write_all(int descriptor, const char *bytes, size_t length, struct error *err);

bool file_exists(const char *path);
/* Not a folder, a pipe or a device. */
bool file_is_regular(const char *path);
/* The part of a path after the last slash. */
const char *file_base_name(const char *path);
/* Adds the path of `name` as seen from the folder that `file` is in. */
void file_add_beside(const char *file, const char *name, struct buffer *out);
/* Creates the folders above `path`, private to the user. */
bool file_make_parents(const char *path, struct error *err);

enum { FILE_PRIVATE_MODE = 0600 };

/* A file written aside and then put in place, so that a failure leaves the old one whole. */
struct output {
    FILE *stream;
    const char *name;      /* borrowed from the caller, for messages */
    struct buffer target;  /* empty for a device or pipe, which is written directly */
    struct buffer aside;   /* empty while the file has no name */
    struct buffer way_in;  /* a path that opens the file before the commit; empty as `target` is */
    bool replaces_nothing; /* set it to have the commit fail if the name is taken */
    bool skips_sync;       /* set it where speed matters more than outlasting a power cut */
};

/* Quotes are confidential, so the file is its owner's alone, whatever the one it replaces was. */
bool output_open(struct output *output, const char *path, struct error *err);
/* For a file that holds no quotes. It keeps the mode of the one it replaces, or takes the umask's.
 */
bool output_open_shared(struct output *output, const char *path, struct error *err);
/* Puts the file in place. Releases `output` whatever the result. */
bool output_commit(struct output *output, struct error *err);

/* Releases `output` and leaves the old file as it was. */
void output_abandon(struct output *output);

#endif
