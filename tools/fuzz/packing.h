/* Writes the files that parsers are tried on. Each is false if it cannot. */
#ifndef TOOLS_FUZZ_PACKING_H
#define TOOLS_FUZZ_PACKING_H

#include "base/text.h"

enum workbook_part {
    WORKBOOK_SHEET,
    WORKBOOK_STRINGS,
    WORKBOOK_STYLES,
    WORKBOOK_SHEET_LIST,
    WORKBOOK_RELATIONS,
    WORKBOOK_PART_COUNT
};

/* A text that is mostly one piece over and over. Any member may be NULL. */
struct pattern {
    const char *head;
    /* Each @ becomes a count from 0, and each ~ that count modulo 1000. */
    const char *piece;
    size_t times;
    const char *tail;
};
void pattern_write(struct pattern pattern, struct buffer *out);

bool pack_gzip(const char *path, const char *bytes, size_t length);
bool pack_plain(const char *path, const char *bytes, size_t length);
/* `members` holds a name and a text for each, and then NULL. */
bool pack_zip(const char *path, const char *const *members, bool compresses);
/* A part that is NULL or empty gets the default, that of a workbook with one sheet whose
 * relation is "a". */
bool pack_workbook(const char *path, const char *const parts[WORKBOOK_PART_COUNT], bool compresses);

#endif
