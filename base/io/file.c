#include "base/io/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Drops a DOS end-of-file mark, and makes every line end '\n'. */
static void unify_line_ends(struct buffer *text)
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

/* Text copied from a chat or a README may still have its fence of backticks. */
static void blank_fence(struct buffer *text)
{
    char *close = text_starts_with(text->bytes, "```") ? strstr(text->bytes, "\n```") : NULL;
    if (close && !close[1 + strspn(close + 1, "` \n")]) {
        memset(text->bytes, ' ', strcspn(text->bytes, "\n"));
        memset(close + 1, ' ', strspn(close + 1, "`"));
    }
}

bool file_read_rest_as_text(struct input *input, size_t max_bytes, struct buffer *out,
                            struct error *err)
{
    if (input->why_not_text)
        return error_at(err, input->name, 0, "%s", input->why_not_text);
    if (!input_read_rest(input, max_bytes, out, err))
        return false;
    if (strlen(out->bytes) != out->length) {
        long line = 1;
        for (const char *c = out->bytes; (c = strchr(c, '\n')); c++)
            line++;
        return error_at(err, input->name, line,
                        "is not a text file: it holds a zero byte; if it is UTF-16 with no "
                        "byte-order mark, save it as UTF-8");
    }
    unify_line_ends(out);
    blank_fence(out);
    return true;
}

bool file_read_text(const char *path, size_t max_bytes, struct buffer *out, struct error *err)
{
    struct input input;
    bool ok = input_open(&input, path, err) && file_read_rest_as_text(&input, max_bytes, out, err);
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
