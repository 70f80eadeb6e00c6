#include "base/io/file.h"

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

/* Drops a DOS end-of-file mark, and makes every line end '\n'. */
static void normalise(struct buffer *text)
{
    char *to = text->bytes;
    for (const char *from = text->bytes; *from; from++) {
        bool dropped = (*from == '\r' && from[1] == '\n') || (*from == '\x1A' && !from[1]);
        if (!dropped)
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    *to = '\0';
    text->length = (size_t)(to - text->bytes);
}

static bool check_is_text(const struct input *input, struct error *err)
{
    static const struct {
        const char *start;
        const char *cause;
    } others[] = {
        {"PK\3\4", "is a workbook or a zip archive, where text is expected"},
        {"\xD0\xCF\x11\xE0",
         "is an .xls workbook, or one with a password; save it as .xlsx or CSV"},
        {"%PDF-", "is a PDF; copy its table into a spreadsheet, and save that as .xlsx or CSV"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strncmp(input->piece.bytes, others[i].start, strlen(others[i].start)) == 0)
            return error_at(err, input->name, 0, "%s", others[i].cause);
    return true;
}

/* Text copied from a chat or a README may still have its fence of backticks. */
static void blank_fence(struct buffer *text)
{
    char *close = text_starts_with(text->bytes, "```") ? strstr(text->bytes, "\n```") : NULL;
    if (close && !close[1 + strspn(close + 1, "` \n")]) {
        memset(text->bytes, ' ', strcspn(text->bytes, "\n"));
        memset(close + 1, ' ', strspn(close + 1, "`"));
    }
}

bool file_decode(struct input *input, size_t max_bytes, struct buffer *out, struct error *err)
{
    if (!check_is_text(input, err) || !input_read_rest(input, max_bytes, out, err))
        return false;
    if (strlen(out->bytes) != out->length) {
        long line = 1;
        for (const char *c = out->bytes; (c = strchr(c, '\n')); c++)
            line++;
        return error_at(err, input->name, line, "is not a text file: it holds a zero byte");
    }
    if (!text_is_utf8(out->bytes)) {
        struct buffer raw = *out;
        *out = (struct buffer){0};
        decode_windows_1252((const unsigned char *)raw.bytes, raw.length, out);
        buffer_free(&raw);
    }
    normalise(out);
    blank_fence(out);
    return true;
}

bool file_read_text(const char *path, size_t max_bytes, struct buffer *out, struct error *err)
{
    struct input input;
    bool ok = input_open(&input, path, err) && file_decode(&input, max_bytes, out, err);
    input_close(&input);
    return ok;
}

bool file_open_scratch(int *descriptor, struct error *err)
{
    const char *folder = getenv("TMPDIR");
    struct buffer path = {0};
    buffer_printf(&path, "%s/gpuplan-XXXXXX", folder && folder[0] ? folder : "/tmp");
    bool ok = (*descriptor = mkstemp(path.bytes)) >= 0 ||
              error_at(err, path.bytes, 0, "cannot create a scratch file: %s", strerror(errno));
    if (ok)
        unlink(path.bytes);
    buffer_free(&path);
    return ok;
}

bool file_write_all(int descriptor, const char *bytes, size_t length, struct error *err)
{
    for (ssize_t put = 0; length > 0; bytes += put, length -= (size_t)put)
        if ((put = write(descriptor, bytes, length)) <= 0)
            return error_set(err, "cannot write a scratch file: %s; TMPDIR picks its folder",
                             strerror(errno));
    return true;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void file_add_beside(const char *file, const char *name, struct buffer *out)
{
    buffer_printf(out, "%.*s%s", name[0] == '/' ? 0 : (int)(file_base_name(file) - file), file,
                  name);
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
              (!is_aside || output->skips_sync || fsync(fileno(output->stream)) == 0);
    ok = fclose(output->stream) == 0 && ok;
    ok = ok && (!is_aside || rename(output->aside.bytes, output->target.bytes) == 0);
    return release(output, ok, err);
}

void output_abandon(struct output *output)
{
    struct error ignored;
    fclose(output->stream);
    release(output, false, &ignored);
}
