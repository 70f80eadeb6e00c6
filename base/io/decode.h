/* Turns a file's bytes into UTF-8, piece by piece. Every file that a user brings passes through
 * decoder_convert, which is the only user of uchardet and iconv. */
#ifndef BASE_IO_DECODE_H
#define BASE_IO_DECODE_H

#include <iconv.h>

#include "base/error.h"
#include "base/text.h"

/* One for each file. Start from {0}. */
struct decoder {
    bool has_encoding; /* false for as long as the file has been plain ASCII */
    iconv_t converter;
};

/* Replaces `text` with what `bytes` say. A character that is cut off by the end of `bytes` stays
 * there, for the caller to add the next piece to. The error has no place. */
bool decoder_convert(struct decoder *decoder, struct buffer *bytes, bool is_last,
                     struct buffer *text, struct error *err);
void decoder_free(struct decoder *decoder);

#endif
