/* A zip archive, held in memory. It is the only user of libzip. */
#ifndef BASE_IO_ARCHIVE_H
#define BASE_IO_ARCHIVE_H

#include "base/io/input.h"

struct archive {
    const char *name; /* borrowed */
    struct buffer bytes;
    struct zip *zip;
};

/* Takes a member's bytes as they are unpacked. Make it the first member of your own struct. */
struct byte_sink {
    bool (*take)(struct byte_sink *sink, const char *bytes, size_t length, struct error *err);
};

/* Call archive_close whatever this returns. */
bool archive_open(struct archive *archive, struct input *input, struct error *err);
void archive_close(struct archive *archive);

/* The name of a member, or NULL past the last. It is borrowed from the archive. */
const char *archive_member(const struct archive *archive, size_t index);
bool archive_has(const struct archive *archive, const char *member);
/* Once unpacked; 0 if there is no such member. */
size_t archive_size(const struct archive *archive, const char *member);
/* Unpacks a member into the sink. */
bool archive_read(const struct archive *archive, const char *member, struct byte_sink *sink,
                  struct error *err);
/* Opens a member as an input named `name`. Call input_close whatever this returns. */
bool archive_unpack(const struct archive *archive, const char *member, const char *name,
                    struct input *out, struct error *err);

#endif
