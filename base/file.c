#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void decode_windows_1252(const unsigned char *bytes, size_t length, struct buffer *out)
{
    static const uint16_t from_0x80[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    for (size_t i = 0; i < length; i++) {
        bool is_special = bytes[i] >= 0x80 && bytes[i] < 0xA0;
        buffer_add_code_point(out, is_special ? from_0x80[bytes[i] - 0x80] : bytes[i]);
    }
}

static uint32_t utf16_unit(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static void decode_utf16(const unsigned char *bytes, size_t length, bool big_endian,
                         struct buffer *out)
{
    for (size_t i = 0; i + 1 < length; i += 2) {
        uint32_t c = utf16_unit(bytes + i, big_endian);
        uint32_t low = i + 3 < length ? utf16_unit(bytes + i + 2, big_endian) : 0;
        if (c >> 10 == 0x36 && low >> 10 == 0x37) {
            c = 0x10000 + ((c & 0x3FF) << 10) + (low & 0x3FF);
            i += 2;
        }
        buffer_add_code_point(out, c >> 11 == 0x1B ? 0xFFFD : c);
    }
}

static void decode(const unsigned char *bytes, size_t length, struct buffer *out)
{
    bool little = length >= 2 && (utf16_unit(bytes, false) == 0xFEFF || (bytes[0] && !bytes[1]));
    bool big = length >= 2 && (utf16_unit(bytes, true) == 0xFEFF || (!bytes[0] && bytes[1]));
    if (little || big) {
        decode_utf16(bytes, length, big, out);
        return;
    }
    buffer_add(out, (const char *)bytes, length);
    if (!text_is_utf8(out->bytes)) {
        out->length = 0;
        decode_windows_1252(bytes, length, out);
    }
}

/* Drops leading byte-order marks and a DOS end-of-file mark, and makes every line end '\n'. */
static void normalise(struct buffer *text)
{
    const char *from = text->bytes;
    char *to = text->bytes;
    while (strncmp(from, "\xEF\xBB\xBF", 3) == 0)
        from += 3;
    for (; *from; from++) {
        bool dropped = (*from == '\r' && from[1] == '\n') || (*from == '\x1A' && !from[1]);
        if (!dropped)
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    *to = '\0';
    text->length = (size_t)(to - text->bytes);
}

bool file_decode(const char *bytes, size_t length, struct buffer *out, struct error *err)
{
    if (length >= 4 && memcmp(bytes, "PK\3\4", 4) == 0)
        return error_set(err, "is a workbook or a zip archive; save it as CSV first");
    buffer_add(out, "", 0);
    decode((const unsigned char *)bytes, length, out);
    if (strlen(out->bytes) != out->length)
        return error_set(err, "is not a text file: it holds a zero byte");
    normalise(out);
    return true;
}

static bool read_all(FILE *stream, size_t most_bytes, struct buffer *raw, struct error *err)
{
    char chunk[65536];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        if (raw->length + got > most_bytes)
            return error_set(err, "is larger than the limit of %zu MiB", most_bytes >> 20);
        buffer_add(raw, chunk, got);
    }
    return !ferror(stream) || error_set(err, "cannot read: %s", strerror(errno));
}

bool file_read_text(const char *path, size_t most_bytes, struct buffer *out, struct error *err)
{
    FILE *stream = text_equal(path, "-") ? stdin : fopen(path, "rb");
    if (!stream)
        return error_at(err, path, 0, "cannot read: %s", strerror(errno));
    struct buffer raw = {0};
    bool ok = read_all(stream, most_bytes, &raw, err) &&
              file_decode(buffer_text(&raw), raw.length, out, err);
    if (!ok)
        error_locate(err, path, 0, NULL);
    if (stream != stdin)
        fclose(stream);
    buffer_free(&raw);
    return ok;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

struct date file_date(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? date_from_unix(status.st_mtime)
                                                               : (struct date){0};
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool file_make_parents(const char *path, struct error *err)
{
    struct buffer folder = {0};
    bool ok = true;
    for (const char *slash = strchr(path, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        folder.length = 0;
        buffer_add(&folder, path, (size_t)(slash - path));
        if (folder.length && !file_exists(folder.bytes) && mkdir(folder.bytes, 0700) != 0 &&
            errno != EEXIST)
            ok = error_at(err, path, 0, "cannot create the folder %s: %s", folder.bytes,
                          strerror(errno));
    }
    buffer_free(&folder);
    return ok;
}

static bool release(struct output *output, bool ok, struct error *err)
{
    if (!ok)
        error_fill(err, output->name, 0, "cannot write: %s", strerror(errno));
    if (!ok && output->aside.length)
        unlink(output->aside.bytes);
    buffer_free(&output->target);
    buffer_free(&output->aside);
    return ok;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_aside(struct output *output, const char *path, mode_t mode)
{
    char *resolved = realpath(path, NULL); /* replace a link's target, not the link */
    buffer_printf(&output->target, "%s", resolved ? resolved : path);
    free(resolved);
    buffer_printf(&output->aside, "%s.XXXXXX", output->target.bytes);
    int descriptor = mkstemp(output->aside.bytes);
    if (descriptor < 0) {
        output->aside.length = 0;
        return NULL;
    }
    fchmod(descriptor, mode); /* some file systems keep no modes */
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

bool output_open(struct output *output, const char *path, struct error *err)
{
    *output = (struct output){.name = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        output->stream = fopen(path, "wb");
    else if (!exists || access(path, W_OK) == 0)
        output->stream = open_aside(output, path, exists ? old.st_mode & 0777 : default_mode());
    return output->stream || release(output, false, err);
}

bool output_commit(struct output *output, struct error *err)
{
    bool is_aside = output->aside.length > 0;
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!is_aside || fsync(fileno(output->stream)) == 0);
    ok = fclose(output->stream) == 0 && ok;
    ok = ok && (!is_aside || rename(output->aside.bytes, output->target.bytes) == 0);
    return release(output, ok, err);
}
