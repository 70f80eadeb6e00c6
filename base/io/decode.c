/* ASCII is the same in every encoding that is read, so a file's encoding is settled by its first
 * piece that holds anything else, however far in that is.
 *
 * uchardet goes by the frequencies of letters, and a price sheet has few: it takes one whose only
 * accent is a UTF-8 "é" for Windows-1250, and one with a Windows-1252 "ñ" for ISO-8859-10. So it is
 * asked only about bytes that iconv refuses as UTF-8, and a code page that it names counts only if
 * Windows-1252 reads the bytes the same way. Otherwise the file is refused, not guessed at. */
#include "base/io/decode.h"

#include <errno.h>
#include <string.h>
#include <uchardet.h>

#define WESTERN "WINDOWS-1252"
#define REMEDY "save it as UTF-8"

/* A euro sign and a curly apostrophe, which uchardet is shown after the file's bytes. They tip it
 * towards Windows-1252 where the file itself says too little. docs/importing.md has the figures. */
#define WESTERN_HINT " \x80 \x92 "

enum { MAX_UTF8_BYTES_PER_BYTE = 3 };

static bool is_ascii(const struct buffer *bytes)
{
    uint64_t all = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= bytes->length; at += sizeof word) {
        memcpy(&word, bytes->bytes + at, sizeof word);
        all |= word;
    }
    for (; at < bytes->length; at++)
        all |= (unsigned char)bytes->bytes[at];
    return !(all & 0x8080808080808080);
}

static bool open_converter(const char *encoding, iconv_t *converter)
{
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

/* False if the bytes are not in the converter's encoding. `left` gets how many it did not use. */
static bool convert(iconv_t converter, const struct buffer *bytes, bool is_last,
                    struct buffer *text, size_t *left)
{
    size_t room = bytes->length * MAX_UTF8_BYTES_PER_BYTE;
    text->bytes = alloc_grow(text->bytes, &text->capacity, room + 1, 1);
    char *from = bytes->bytes;
    char *to = text->bytes;
    *left = bytes->length;
    bool ok =
        iconv(converter, &from, left, &to, &room) != (size_t)-1 || (errno == EINVAL && !is_last);
    text->length = (size_t)(to - text->bytes);
    *to = '\0';
    return ok;
}

static bool read_as(const char *encoding, const struct buffer *bytes, bool is_last,
                    struct buffer *text)
{
    iconv_t converter;
    size_t left;
    if (!encoding[0] || !open_converter(encoding, &converter))
        return false;
    bool ok = convert(converter, bytes, is_last, text, &left);
    iconv_close(converter);
    return ok;
}

/* Empty if uchardet has no answer. */
static struct label guess_encoding(const struct buffer *bytes)
{
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes->bytes, bytes->length);
    uchardet_handle_data(detector, WESTERN_HINT, strlen(WESTERN_HINT));
    uchardet_data_end(detector);
    struct label guess = label_printf("%s", uchardet_get_charset(detector));
    uchardet_delete(detector);
    return guess;
}

static bool reads_as_western(const char *encoding, const struct buffer *bytes)
{
    struct buffer guessed = {0};
    struct buffer western = {0};
    bool is_same = read_as(encoding, bytes, true, &guessed) &&
                   read_as(WESTERN, bytes, true, &western) && guessed.length == western.length &&
                   !memcmp(guessed.bytes, western.bytes, western.length);
    buffer_free(&guessed);
    buffer_free(&western);
    return is_same;
}

static bool start_converter(struct decoder *decoder, const char *encoding, struct error *err)
{
    decoder->has_encoding = open_converter(encoding, &decoder->converter);
    return decoder->has_encoding || error_set(err, "this system cannot read %s; " REMEDY, encoding);
}

/* `scratch` is overwritten. */
static bool choose_encoding(struct decoder *decoder, const struct buffer *bytes, bool is_last,
                            struct buffer *scratch, struct error *err)
{
    /* If all that is not ASCII is a character that the piece cuts off, the next piece decides. */
    if (read_as("UTF-8", bytes, is_last, scratch))
        return is_ascii(scratch) || start_converter(decoder, "UTF-8", err);
    struct label guess = guess_encoding(bytes);
    if (text_starts_with(guess.text, "UTF-"))
        return start_converter(decoder, guess.text, err);
    if (reads_as_western(guess.text, bytes))
        return start_converter(decoder, WESTERN, err);
    return error_set(err, "is not text in UTF-8, UTF-16 or Windows-1252%s%s; " REMEDY,
                     guess.text[0] ? ", and may be in " : "", guess.text);
}

bool decoder_convert(struct decoder *decoder, struct buffer *bytes, bool is_last,
                     struct buffer *text, struct error *err)
{
    size_t left = 0;
    if (!decoder->has_encoding && is_ascii(bytes)) {
        text->length = 0;
        buffer_add(text, bytes->bytes, bytes->length);
    } else if (!decoder->has_encoding && !choose_encoding(decoder, bytes, is_last, text, err)) {
        return false;
    } else if (!decoder->has_encoding) {
        left = bytes->length - text->length;
    } else if (!convert(decoder->converter, bytes, is_last, text, &left)) {
        return error_set(err, "is damaged, or mixes two encodings of text; " REMEDY);
    }
    memmove(bytes->bytes, bytes->bytes + bytes->length - left, left);
    bytes->length = left;
    return true;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->has_encoding)
        iconv_close(decoder->converter);
    decoder->has_encoding = false;
}
