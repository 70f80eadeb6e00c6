#include "base/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/io/bounds.h"

enum { PIECE_BYTES = 256 * 1024 };

#define ZIP_START "PK\3\4"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Why a file that starts so cannot be read as text, or NULL. */
static const char *binary_format_of(const char *start)
{
    static const struct {
        const char *start;
        const char *cause;
    } formats[] = {
        {ZIP_START, "is a workbook or a zip archive, where text is expected"},
        {"\xD0\xCF\x11\xE0",
         "is an .xls workbook, or one with a password; save it as .xlsx or CSV"},
        {"%PDF-", "is a PDF; copy its table into a spreadsheet, and save that as .xlsx or CSV"},
        {"PAR1", "is Parquet; export it as CSV, which may be gzipped"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strncmp(start, formats[i].start, strlen(formats[i].start)) == 0)
            return formats[i].cause;
    return NULL;
}

/* Adds the next bytes of the file to `undecoded`. */
static bool read_bytes(struct input *input, struct error *err)
{
    struct buffer *bytes = &input->undecoded;
    bytes->bytes = alloc_grow(bytes->bytes, &bytes->capacity, bytes->length + PIECE_BYTES + 1, 1);
    int got = int_max(0, gzread(input->stream, bytes->bytes + bytes->length, PIECE_BYTES));
    int fault = Z_OK;
    gzerror(input->stream, &fault);
    bytes->length += (size_t)got;
    bytes->bytes[bytes->length] = '\0';
    input->read_bytes += got;
    if (fault == Z_ERRNO)
        return error_at(err, input->name, 0, "cannot read: %s", strerror(errno));
    return fault == Z_OK || error_at(err, input->name, 0, "the gzip data is %s; fetch it again",
                                     fault == Z_BUF_ERROR ? "cut off" : "damaged");
}

static bool make_piece(struct input *input, struct error *err)
{
    if (input->why_not_text) {
        input->piece.length = 0;
        buffer_add(&input->piece, input->undecoded.bytes, input->undecoded.length);
        input->undecoded.length = 0;
        return true;
    }
    return decoder_convert(&input->decoder, &input->undecoded, gzeof(input->stream), &input->piece,
                           err) ||
           error_at(err, input->name, 0, "%s", err->cause);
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
    if (!read_bytes(input, err))
        return false;
    input->why_not_text = binary_format_of(input->undecoded.bytes);
    if (!make_piece(input, err))
        return false;
    struct buffer *piece = &input->piece;
    size_t marks = 0;
    while (text_starts_with(piece->bytes + marks, BYTE_ORDER_MARK))
        marks += strlen(BYTE_ORDER_MARK);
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
    buffer_free(&input->undecoded);
    decoder_free(&input->decoder);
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
    return check_size(input, done_bytes, err) &&
           (!input->guard || input->guard->allows_more(input->guard, err)) &&
           read_bytes(input, err) && make_piece(input, err);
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
    return strncmp(input->piece.bytes, ZIP_START, strlen(ZIP_START)) == 0;
}

bool input_is_gzip(const struct input *input)
{
    return !gzdirect(input->stream);
}
