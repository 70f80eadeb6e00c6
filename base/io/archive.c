#include "base/io/archive.h"

#include <unistd.h>
#include <zip.h>

#include "base/io/bounds.h"
#include "base/io/file.h"

/* By the sizes that it declares, to which archive_read holds it. */
static bool check_contents(const struct archive *archive, struct error *err)
{
    zip_int64_t count = zip_get_num_entries(archive->zip, 0);
    if (count > MAX_MEMBERS)
        return error_at(err, archive->name, 0, "%s", bound_on_count("files", MAX_MEMBERS).text);
    uint64_t total = 0;
    for (zip_int64_t i = 0; i < count; i++) {
        zip_stat_t status = {0};
        zip_stat_index(archive->zip, (zip_uint64_t)i, 0, &status);
        if (status.size > MAX_UNPACKED_BYTES - total)
            return error_at(err, archive->name, 0, "%s",
                            bound_on_size("what it unpacks to", MAX_UNPACKED_BYTES).text);
        total += status.size;
    }
    return bound_allows_expansion(archive->bytes.length, total) ||
           error_at(err, archive->name, 0, "%s", bound_on_expansion().text);
}

bool archive_open(struct archive *archive, struct input *input, struct error *err)
{
    *archive = (struct archive){.name = input->name};
    if (!input_read_rest(input, MAX_PACKED_BYTES, &archive->bytes, err))
        return false;
    zip_source_t *source =
        zip_source_buffer_create(archive->bytes.bytes, archive->bytes.length, 0, NULL);
    if (source && (archive->zip = zip_open_from_source(source, ZIP_RDONLY, NULL)))
        return check_contents(archive, err);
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

size_t archive_size(const struct archive *archive, const char *member)
{
    zip_stat_t status;
    return zip_stat(archive->zip, member, ZIP_FL_NOCASE, &status) == 0 ? (size_t)status.size : 0;
}

bool archive_read(const struct archive *archive, const char *member, struct byte_sink *sink,
                  struct error *err)
{
    zip_file_t *file = zip_fopen(archive->zip, member, ZIP_FL_NOCASE);
    if (!file)
        return error_at(err, archive->name, 0, "cannot unpack %.80s: %s", member,
                        zip_strerror(archive->zip));
    char piece[65536];
    size_t declared = archive_size(archive, member);
    size_t total = 0;
    bool ok = true;
    for (zip_int64_t got; ok && (got = zip_fread(file, piece, sizeof piece)) != 0;) {
        if (got < 0)
            ok = error_at(err, archive->name, 0, "cannot unpack %.80s: %s", member,
                          zip_file_strerror(file));
        else if ((total += (size_t)got) > declared)
            ok =
                error_at(err, archive->name, 0, "is damaged: %.80s is larger than it says", member);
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
    if (!archive_read(archive, member, &scratch.sink, err)) {
        close(scratch.descriptor);
        return false;
    }
    bool ok = input_adopt(out, name, scratch.descriptor, err) &&
              (!input_is_gzip(out) ||
               error_at(err, name, 0, "is packed twice; unpack the archive first"));
    if (zip_stat(archive->zip, member, 0, &status) == 0 && (status.valid & ZIP_STAT_MTIME))
        out->changed_on = date_from_unix(status.mtime);
    return ok;
}
