/* A table whose columns are set apart by spaces, as in an email. */
#include <stdlib.h>
#include <string.h>

#include "base/sheet/tables.h"

enum { MAX_PIECES = 64 };

/* A line, cut wherever it has two spaces. */
struct pieces {
    size_t count;
    const char *texts[MAX_PIECES];
    int starts[MAX_PIECES]; /* on the screen */
};

/* It cuts the line in place. The marks of a quoted reply count as margin. */
static struct pieces pieces_of(char *line)
{
    struct pieces pieces = {0};
    int place = 0;
    for (char *c = line; pieces.count < MAX_PIECES;) {
        size_t gap = strspn(c, pieces.count ? " \t\r" : " \t\r>");
        c += gap;
        if (!*c)
            break;
        char *end = strstr(c, "  ");
        if (end)
            *end = '\0';
        pieces.starts[pieces.count] = place + (int)gap;
        place += (int)gap + text_width(c) + 1;
        char *next = end ? end + 1 : c + strlen(c);
        pieces.texts[pieces.count++] = text_trim(c);
        c = next;
    }
    return pieces;
}

/* A short line's pieces go under the headings that start nearest to them. */
static struct pieces under(const struct pieces *header, struct pieces line)
{
    struct pieces placed = {0};
    if (line.count < 2 || line.count >= header->count)
        return line;
    for (size_t i = 0, column = 0; i < line.count; i++, column++) {
        while (column + line.count - i < header->count &&
               abs(header->starts[column + 1] - line.starts[i]) <
                   abs(header->starts[column] - line.starts[i]))
            placed.texts[column++] = "";
        placed.texts[column] = line.texts[i];
        placed.count = column + 1;
    }
    return placed;
}

bool tables_cut_aligned(struct grid *grid, const char *text, size_t length, struct error *err)
{
    struct buffer line = {0};
    struct pieces widest = {0};
    bool ok = true;
    long number = 1;
    for (const char *c = text; ok && c < text + length; c += strcspn(c, "\n") + 1, number++) {
        line.length = 0;
        buffer_add(&line, c, strcspn(c, "\n"));
        struct pieces pieces = pieces_of(line.bytes);
        widest = pieces.count > widest.count ? pieces : widest;
        pieces = under(&widest, pieces);
        ok = !pieces.count ||
             grid_keep(grid, &(struct grid_row){number, pieces.count, pieces.texts}, err);
    }
    buffer_free(&line);
    return ok;
}
