#include "base/archive.h"

#include <unistd.h>
#include <zip.h>

#include "base/file.h"

#define MOST_PACKED_BYTES ((size_t)64 << 20)
#define MOST_UNPACKED_BYTES ((size_t)1 << 30)

bool archive_open(struct archive *archive, struct input *input, struct error *err)
{
    *archive = (struct archive){.name = input->name};
    if (!input_read_rest(input, MOST_PACKED_BYTES, &archive->bytes, err))
        return false;
    zip_source_t *source =
        zip_source_buffer_create(archive->bytes.bytes, archive->bytes.length, 0, NULL);
    if (source && (archive->zip = zip_open_from_source(source, ZIP_RDONLY, NULL)))
        return true;
    zip_source_free(source);
    return error_at(err, input->name, 0, "is a workbook or zip archive that is damaged or cut off");
}

void archive_close(struct archive *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
    buffer_free(&archive->bytes);
    archive->zip = NULL;
}

const char *archive_member(const struct archive *archive, size_t index)
{
    return zip_get_name(archive->zip, index, 0);
}

bool archive_has(const struct archive *archive, const char *member)
{
    return zip_name_locate(archive->zip, member, ZIP_FL_NOCASE) >= 0;
}

bool archive_read(const struct archive *archive, const char *member, size_t most_bytes,
                  struct byte_sink *sink, struct error *err)
{
    zip_file_t *file = zip_fopen(archive->zip, member, ZIP_FL_NOCASE);
    if (!file)
        return error_at(err, archive->name, 0, "cannot unpack %.80s: %s", member,
                        zip_strerror(archive->zip));
    char piece[65536];
    size_t total = 0;
    bool ok = true;
    for (zip_int64_t got; ok && (got = zip_fread(file, piece, sizeof piece)) != 0;) {
        if (got < 0)
            ok = error_at(err, archive->name, 0, "cannot unpack %.80s: %s", member,
                          zip_file_strerror(file));
        else if ((total += (size_t)got) > most_bytes)
            ok = error_at(err, archive->name, 0, "%.80s unpacks to more than the limit of %zu MiB",
                          member, most_bytes >> 20);
        else
            ok = sink->take(sink, piece, (size_t)got, err);
    }
    zip_fclose(file);
    return ok;
}

struct scratch_sink {
    struct byte_sink sink;
    int descriptor;
};

static bool write_scratch(struct byte_sink *sink, const char *bytes, size_t length,
                          struct error *err)
{
    return file_write_all(((struct scratch_sink *)sink)->descriptor, bytes, length, err);
}

bool archive_unpack(const struct archive *archive, const char *member, const char *name,
                    struct input *out, struct error *err)
{
    struct scratch_sink scratch = {{write_scratch}, -1};
    zip_stat_t status;
    *out = (struct input){0};
    if (!file_open_scratch(&scratch.descriptor, err))
        return false;
    if (!archive_read(archive, member, MOST_UNPACKED_BYTES, &scratch.sink, err)) {
        close(scratch.descriptor);
        return false;
    }
    bool ok = input_adopt(out, name, scratch.descriptor, err);
    if (zip_stat(archive->zip, member, 0, &status) == 0 && (status.valid & ZIP_STAT_MTIME))
        out->changed_on = date_from_unix(status.mtime);
    return ok;
}
