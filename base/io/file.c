#define _GNU_SOURCE /* NOLINT: for O_TMPFILE */
#include "base/io/file.h"

#include <errno.h>
#include <fcntl.h>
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

bool file_open_named_scratch(struct buffer *path, int *descriptor, struct error *err)
{
    const char *folder = getenv("TMPDIR");
    buffer_printf(path, "%s/gpuplan-XXXXXX", folder && folder[0] ? folder : "/tmp");
    return (*descriptor = mkstemp(path->bytes)) >= 0 ||
           error_at(err, path->bytes, 0, "cannot create a scratch file: %s", strerror(errno));
}

bool file_open_scratch(int *descriptor, struct error *err)
{
    struct buffer path = {0};
    bool ok = file_open_named_scratch(&path, descriptor, err);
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
    buffer_free(&output->way_in);
    return ok;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* A file in the target's folder that has no name yet, so that not even a kill leaves it behind.
 * -1 where the system or the file system has no such thing. */
static int open_unnamed(const char *target)
{
    int descriptor = -1;
#ifdef O_TMPFILE
    struct buffer folder = {0};
    file_add_beside(target, ".", &folder);
    if (file_exists("/proc/self/fd"))
        descriptor = open(folder.bytes, O_TMPFILE | O_WRONLY | O_CLOEXEC, FILE_PRIVATE_MODE);
    buffer_free(&folder);
#endif
    (void)target;
    return descriptor;
}

static int open_named(struct output *output)
{
    buffer_printf(&output->aside, "%s.XXXXXX", output->target.bytes);
    int descriptor = mkstemp(output->aside.bytes);
    if (descriptor < 0)
        output->aside.length = 0;
    return descriptor;
}

static FILE *open_aside(struct output *output, const char *path, mode_t mode)
{
    char *resolved = realpath(path, NULL); /* replace a link's target, not the link */
    buffer_printf(&output->target, "%s", resolved ? resolved : path);
    free(resolved);
    int descriptor = open_unnamed(output->target.bytes);
    if (descriptor < 0 && (descriptor = open_named(output)) < 0)
        return NULL;
    if (output->aside.length)
        buffer_printf(&output->way_in, "%s", output->aside.bytes);
    else
        buffer_printf(&output->way_in, "/proc/self/fd/%d", descriptor);
    fchmod(descriptor, mode); /* some file systems keep no modes */
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

static bool open_with_mode(struct output *output, const char *path, mode_t mode, struct error *err)
{
    *output = (struct output){.name = path};
    bool exists = file_exists(path);
    if (exists && !file_is_regular(path))
        output->stream = fopen(path, "wb");
    else if (!exists || access(path, W_OK) == 0)
        output->stream = open_aside(output, path, mode);
    return output->stream || release(output, false, err);
}

bool output_open(struct output *output, const char *path, struct error *err)
{
    return open_with_mode(output, path, FILE_PRIVATE_MODE, err);
}

bool output_open_shared(struct output *output, const char *path, struct error *err)
{
    struct stat old;
    return open_with_mode(output, path, stat(path, &old) == 0 ? old.st_mode & 0777 : default_mode(),
                          err);
}

static bool link_unnamed(const struct output *output, const char *path)
{
    return linkat(AT_FDCWD, output->way_in.bytes, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A link replaces nothing, so to replace a file the unnamed one is named aside for a moment. */
static bool name_unnamed(struct output *output)
{
    if (link_unnamed(output, output->target.bytes))
        return true;
    if (errno != EEXIST || output->replaces_nothing)
        return false;
    int reserved = open_named(output);
    return reserved >= 0 && close(reserved) == 0 && unlink(output->aside.bytes) == 0 &&
           link_unnamed(output, output->aside.bytes);
}

/* link() fails if the name is taken, which rename() does not. A file system without links gets a
 * check and then a rename. */
static bool move_into_place(const struct output *output)
{
    const char *aside = output->aside.bytes;
    if (output->replaces_nothing && link(aside, output->target.bytes) == 0)
        return unlink(aside) == 0;
    if (output->replaces_nothing && errno == EEXIST)
        return false;
    return rename(aside, output->target.bytes) == 0;
}

bool output_commit(struct output *output, struct error *err)
{
    bool is_aside = output->target.length > 0;
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!is_aside || output->skips_sync || fsync(fileno(output->stream)) == 0) &&
              (!is_aside || output->aside.length || name_unnamed(output));
    ok = fclose(output->stream) == 0 && ok;
    ok = ok && (!output->aside.length || move_into_place(output));
    return release(output, ok, err);
}

void output_abandon(struct output *output)
{
    struct error ignored;
    fclose(output->stream);
    release(output, false, &ignored);
}
