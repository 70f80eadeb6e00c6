#include "base/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/io/bounds.h"

enum { PIECE_BYTES = 256 * 1024 };

static uint32_t utf16_unit(const char *bytes, bool big_endian)
{
    return (uint32_t)(unsigned char)bytes[!big_endian] << 8 | (unsigned char)bytes[big_endian];
}

static void decode_utf16(struct input *input)
{
    struct buffer raw = input->piece;
    input->piece = (struct buffer){0};
    buffer_add(&input->piece, "", 0);
    for (size_t i = 0; i + 1 < raw.length; i += 2) {
        uint32_t c = utf16_unit(raw.bytes + i, input->encoding == INPUT_UTF16_BIG);
        uint32_t high = input->high_surrogate;
        input->high_surrogate = c >> 10 == 0x36 ? c : 0;
        if (high && c >> 10 == 0x37)
            buffer_add_code_point(&input->piece, 0x10000 + ((high & 0x3FF) << 10) + (c & 0x3FF));
        else if (!input->high_surrogate)
            buffer_add_code_point(&input->piece, c >> 11 == 0x1B ? 0xFFFD : c);
    }
    buffer_free(&raw);
}

static bool read_piece(struct input *input, struct error *err)
{
    struct buffer *piece = &input->piece;
    piece->bytes = alloc_grow(piece->bytes, &piece->capacity, PIECE_BYTES + 1, 1);
    int got = gzread(input->stream, piece->bytes, PIECE_BYTES);
    int fault = Z_OK;
    gzerror(input->stream, &fault);
    piece->length = (size_t)int_max(0, got);
    piece->bytes[piece->length] = '\0';
    input->read_bytes += (int64_t)piece->length;
    if (fault == Z_ERRNO)
        return error_at(err, input->name, 0, "cannot read: %s", strerror(errno));
    return fault == Z_OK || error_at(err, input->name, 0, "the gzip data is %s; fetch it again",
                                     fault == Z_BUF_ERROR ? "cut off" : "damaged");
}

static enum input_encoding find_encoding(const struct buffer *start)
{
    const char *bytes = start->bytes;
    if (start->length < 2)
        return INPUT_BYTES;
    if (utf16_unit(bytes, false) == 0xFEFF || (bytes[0] && !bytes[1]))
        return INPUT_UTF16_LITTLE;
    return utf16_unit(bytes, true) == 0xFEFF || (!bytes[0] && bytes[1]) ? INPUT_UTF16_BIG
                                                                        : INPUT_BYTES;
}

static bool start(struct input *input, int descriptor, struct error *err)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        input->changed_on = date_from_unix(status.st_mtime);
        input->total_bytes = status.st_size;
    }
    if (!(input->stream = gzdopen(descriptor, "rb"))) {
        close(descriptor);
        return error_at(err, input->name, 0, "cannot read: %s", strerror(errno));
    }
    gzbuffer(input->stream, PIECE_BYTES / 4);
    if (!read_piece(input, err))
        return false;
    struct buffer *piece = &input->piece;
    if ((input->encoding = find_encoding(piece)) != INPUT_BYTES)
        decode_utf16(input);
    size_t marks = 0;
    while (strncmp(piece->bytes + marks, "\xEF\xBB\xBF", 3) == 0)
        marks += 3;
    memmove(piece->bytes, piece->bytes + marks, (piece->length -= marks) + 1);
    return true;
}

bool input_open(struct input *input, const char *path, struct error *err)
{
    *input = (struct input){.name = path};
    int descriptor = text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    return descriptor >= 0 ? start(input, descriptor, err)
                           : error_at(err, path, 0, "cannot read: %s", strerror(errno));
}

bool input_adopt(struct input *input, const char *name, int descriptor, struct error *err)
{
    *input = (struct input){.name = name};
    lseek(descriptor, 0, SEEK_SET);
    return start(input, descriptor, err);
}

void input_close(struct input *input)
{
    if (input->stream)
        gzclose(input->stream);
    buffer_free(&input->piece);
    input->stream = NULL;
}

/* A pipe does not tell how much of it has been read, so there only the size counts. */
static bool check_size(const struct input *input, int64_t done_bytes, struct error *err)
{
    if (input->read_bytes > MAX_STREAMED_BYTES)
        return error_at(err, input->name, 0, "%s", bound_on_size("", MAX_STREAMED_BYTES).text);
    return bound_allows_expansion((uint64_t)done_bytes, (uint64_t)input->read_bytes) ||
           error_at(err, input->name, 0, "%s", bound_on_expansion().text);
}

bool input_next(struct input *input, struct error *err)
{
    int64_t done_bytes = input->total_bytes ? gzoffset(input->stream) : input->read_bytes;
    if (input->progress &&
        !input->progress->report(input->progress, input->name, done_bytes, input->total_bytes))
        return error_at(err, input->name, 0, "cancelled");
    if (!check_size(input, done_bytes, err) ||
        (input->guard && !input->guard->allows_more(input->guard, err)) || !read_piece(input, err))
        return false;
    if (input->encoding != INPUT_BYTES)
        decode_utf16(input);
    return true;
}

bool input_read_rest(struct input *input, size_t max_bytes, struct buffer *out, struct error *err)
{
    buffer_add(out, "", 0);
    while (input->piece.length) {
        if (out->length + input->piece.length > max_bytes)
            return error_at(err, input->name, 0, "%s", bound_on_size("", max_bytes).text);
        buffer_add(out, input->piece.bytes, input->piece.length);
        if (!input_next(input, err))
            return false;
    }
    return true;
}

bool input_is_zip(const struct input *input)
{
    return strncmp(input->piece.bytes, "PK\3\4", 4) == 0;
}

bool input_is_gzip(const struct input *input)
{
    return !gzdirect(input->stream);
}
