#include "tools/fuzz/packing.h"

#include <stdio.h>
#include <string.h>
#include <zip.h>
#include <zlib.h>

static void add_piece(const char *piece, size_t count, struct buffer *out)
{
    for (const char *mark; (mark = strpbrk(piece, "@~")); piece = mark + 1) {
        struct label number = label_printf("%zu", *mark == '@' ? count : count % 1000);
        buffer_add(out, piece, (size_t)(mark - piece));
        buffer_add(out, number.text, strlen(number.text));
    }
    buffer_add(out, piece, strlen(piece));
}

void pattern_write(struct pattern pattern, struct buffer *out)
{
    buffer_printf(out, "%s", pattern.head ? pattern.head : "");
    for (size_t i = 0; i < pattern.times; i++)
        add_piece(pattern.piece, i, out);
    buffer_printf(out, "%s", pattern.tail ? pattern.tail : "");
}

bool pack_gzip(const char *path, const char *bytes, size_t length)
{
    gzFile file = gzopen(path, "wb");
    bool ok = file && gzfwrite(bytes, 1, length, file) == length;
    return gzclose(file) == Z_OK && ok;
}

bool pack_plain(const char *path, const char *bytes, size_t length)
{
    remove(path); /* some file systems flush a file that is cut short and written again */
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool ok = !length || fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && ok;
}

bool pack_zip(const char *path, const char *const *members, bool compresses)
{
    remove(path);
    zip_t *zip = zip_open(path, ZIP_CREATE, NULL);
    for (zip_uint64_t i = 0; zip && *members; i++, members += 2) {
        zip_file_add(zip, members[0], zip_source_buffer(zip, members[1], strlen(members[1]), 0), 0);
        zip_set_file_compression(zip, i, compresses ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                 compresses ? 6 : 0);
    }
    return zip && zip_close(zip) == 0;
}

bool pack_workbook(const char *path, const char *const parts[WORKBOOK_PART_COUNT], bool compresses)
{
    static const char *const usual[WORKBOOK_PART_COUNT][2] = {
        {"xl/s.xml", "<worksheet/>"},
        {"xl/sharedStrings.xml", "<sst/>"},
        {"xl/styles.xml", "<styleSheet/>"},
        {"xl/workbook.xml", "<workbook><sheet name='S' r:id='a'/></workbook>"},
        {"xl/_rels/workbook.xml.rels", "<Relationship Id='a' Type='/worksheet' Target='s.xml'/>"},
    };
    const char *members[2 * WORKBOOK_PART_COUNT + 1] = {0};
    for (size_t i = 0; i < WORKBOOK_PART_COUNT; i++) {
        members[2 * i] = usual[i][0];
        members[2 * i + 1] = parts[i] && parts[i][0] ? parts[i] : usual[i][1];
    }
    return pack_zip(path, members, compresses);
}
