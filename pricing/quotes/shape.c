/* The first step of reading a quote sheet: any layout becomes one header, and a record in each row.
 * A record keeps the number of the row that has its price. */
#include <stdlib.h>
#include <string.h>

#include "pricing/batch/names.h"
#include "pricing/quotes/row.h"

enum { MAX_ROWS_SEARCHED = 50, MAX_ACROSS = 64 };

struct shaping {
    struct grid *from;
    const struct batch *batch;
    struct grid to;
    struct lines row; /* that is being put together */
    struct error *err;
};

static enum quote_field field_of(const struct shaping *s, const char *text)
{
    const char *mapped = quote_mapped(s->batch->options->maps, text);
    return heading_read(mapped ? mapped : text).field;
}

static bool is_chip(const struct shaping *s, const char *text)
{
    struct chip_reading reading;
    struct error ignored;
    return text[0] && names_chip(&s->batch->names, text, 0, &reading, &ignored);
}

static void put(struct shaping *s, const char *text)
{
    lines_add(&s->row, "%s", text);
}

static bool end_row(struct shaping *s, long number)
{
    struct grid_row row = {number, s->row.count, s->row.items};
    bool ok = !grid_filled_cells(&row) || grid_keep(&s->to, &row, s->err);
    lines_free(&s->row);
    return ok;
}

static bool copy_rows(struct shaping *s, size_t first, size_t end)
{
    bool ok = true;
    for (size_t r = first; ok && r < end; r++)
        ok = grid_keep(&s->to, &s->from->items[r], s->err);
    return ok;
}

static bool finish(struct shaping *s, bool ok)
{
    grid_free(s->from);
    *s->from = s->to;
    s->to = (struct grid){0};
    return ok;
}

/* How many different things some headings name. */
struct naming {
    bool has[QUOTE_FIELD_COUNT];
    int count;
    bool has_price;
};

static void name(const struct shaping *s, const char *text, struct naming *naming)
{
    enum quote_field field = text[0] ? field_of(s, text) : QUOTE_UNKNOWN;
    naming->count += field > QUOTE_IGNORED && !naming->has[field];
    naming->has[field] = true;
    naming->has_price |= field_is_price(field);
}

static struct naming naming_of(const struct shaping *s, const struct grid_row *row)
{
    struct naming naming = {{false}};
    for (size_t c = 0; c < row->count && c < MAX_ACROSS; c++)
        name(s, row->cells[c], &naming);
    return naming;
}

/* Headings down the side */

/* A title, or a label with one value for all the columns, stays a remark. */
static bool runs_across(const struct grid *grid, const struct grid_row *row, size_t side)
{
    size_t values = grid_filled_cells(row) - (grid_cell(row, side)[0] != '\0');
    return values > 1 ||
           (values == 1 && (grid->width - side == 2 || !text_ends_with(grid_cell(row, side), ":")));
}

static const char *kind_of_columns(const struct shaping *s, const char *first,
                                   const struct naming *named)
{
    bool has_seller = named->has[QUOTE_PROVIDER] || s->batch->options->provider;
    if (is_chip(s, first) && !named->has[QUOTE_CHIP])
        return "GPU";
    if (field_of(s, first) == QUOTE_PRICE && !named->has[QUOTE_TERM])
        return "Term";
    return has_seller || text_starts_with(first, "option") ? "Option" : "Vendor";
}

static void put_column(struct shaping *s, size_t side, const struct grid_row *top, size_t c,
                       const struct naming *named)
{
    const struct grid *grid = s->from;
    for (const struct grid_row *row = grid->items; row < grid->items + grid->count; row++) {
        bool is_corner = c == side && row == top &&
                         field_of(s, grid_cell(row, c)) <= QUOTE_IGNORED &&
                         (!grid_cell(row, c)[0] || grid_filled_cells(row) > 2);
        bool is_for_all = row < top && c > side;
        if (runs_across(grid, row, side))
            put(s, is_corner ? kind_of_columns(s, grid_cell(row, c + 1), named)
                             : grid_cell(row, is_for_all ? side + 1 : c));
    }
}

static bool transpose(struct shaping *s, size_t side, const struct naming *named)
{
    const struct grid *grid = s->from;
    const struct grid_row *top = NULL;
    long price_row = 0;
    bool ok = true;
    for (const struct grid_row *row = grid->items; ok && row < grid->items + grid->count; row++) {
        if (!runs_across(grid, row, side))
            ok = grid_keep(&s->to, row, s->err);
        else if (!top || (!grid_cell(row, side)[0] && !price_row))
            top = row;
        if (!price_row && field_is_price(field_of(s, grid_cell(row, side))))
            price_row = row->number;
    }
    for (size_t c = side; ok && top && c < grid->width; c++) {
        put_column(s, side, top, c, named);
        ok = end_row(s, price_row);
    }
    return finish(s, ok);
}

static bool turn_if_sideways(struct shaping *s)
{
    const struct grid *grid = s->from;
    struct naming named = {{false}};
    size_t side = grid->width;
    bool has_corner = false;
    for (size_t r = 0; r < grid->count && r < MAX_ROWS_SEARCHED; r++) {
        size_t first = 0;
        while (first < side && !grid_cell(&grid->items[r], first)[0])
            first++;
        side = first;
        if (naming_of(s, &grid->items[r]).count >= 3)
            return true;
    }
    for (size_t r = 0; r < grid->count && grid->count <= MAX_ROWS_SEARCHED; r++) {
        const char *label = grid_cell(&grid->items[r], side);
        has_corner |= !label[0];
        if (runs_across(grid, &grid->items[r], side))
            name(s, label, &named);
    }
    return !named.has_price || named.count + has_corner < 3 || transpose(s, side, &named);
}

/* Chips or vendors across */

/* A heading such as "H100 $/GPU/hr", cut after the chip. */
struct split {
    struct label chip; /* empty if it is not one */
    const char *rest;
};

static struct split split_chip(const struct shaping *s, const char *text)
{
    struct split best = {.rest = ""};
    for (size_t end = 1; end <= strlen(text) && end < 40; end++) {
        if (text[end] && text[end] != ' ')
            continue;
        struct label chip = label_printf("%.*s", (int)end, text);
        const char *rest = text + end + (text[end] != '\0');
        if (is_chip(s, chip.text) && (!rest[0] || field_of(s, rest) == QUOTE_PRICE))
            best = (struct split){chip, rest};
    }
    return best;
}

/* What each column of a matrix prices: `chip` is the chip or the vendor, and empty for the rest. */
struct matrix {
    const char *across; /* the heading for those */
    size_t width;
    struct split columns[MAX_ACROSS];
    struct lines prices; /* the different rests */
};

static bool is_known_vendor(const struct shaping *s, const char *text)
{
    return names_provider(&s->batch->names, text) != text;
}

static bool find_matrix(const struct shaping *s, const struct grid_row *row, struct matrix *m)
{
    struct naming named = naming_of(s, row);
    int chips = 0;
    int others = 0;
    bool has_vendor = false;
    m->width = row->count < MAX_ACROSS ? row->count : MAX_ACROSS;
    for (size_t c = 1; c < m->width; c++) {
        m->columns[c] = split_chip(s, row->cells[c]);
        chips += m->columns[c].chip.text[0] != '\0';
        others += row->cells[c][0] && field_of(s, row->cells[c]) == QUOTE_UNKNOWN;
        has_vendor |= is_known_vendor(s, row->cells[c]);
    }
    bool has_vendors =
        !chips && others > 1 && has_vendor && named.count && !named.has[QUOTE_PROVIDER];
    if (named.has_price || !(has_vendors || (chips > 1 && !named.has[QUOTE_CHIP])))
        return false;
    m->across = has_vendors ? "Vendor" : "GPU";
    for (size_t c = 1; c < m->width; c++) {
        if (has_vendors && field_of(s, row->cells[c]) == QUOTE_UNKNOWN)
            m->columns[c].chip = label_printf("%s", row->cells[c]);
        if (m->columns[c].chip.text[0])
            lines_add_once(&m->prices, "%s", m->columns[c].rest);
    }
    return true;
}

static const char *price_under(const struct matrix *m, const struct grid_row *row, const char *chip,
                               const char *rest)
{
    for (size_t c = 1; c < m->width; c++)
        if (text_equal(m->columns[c].chip.text, chip) && text_equal(m->columns[c].rest, rest))
            return grid_cell(row, c);
    return "";
}

static bool unfold_row(struct shaping *s, const struct matrix *m, const struct grid_row *row)
{
    struct lines done = {0};
    bool has_figure = false;
    bool ok = true;
    for (size_t c = 1; c < m->width; c++)
        has_figure |= m->columns[c].chip.text[0] && strpbrk(grid_cell(row, c), "0123456789");
    for (size_t own = 1; ok && has_figure && own < m->width; own++) {
        const char *chip = m->columns[own].chip.text;
        if (!chip[0] || record_text_is_blank(grid_cell(row, own)) || lines_hold(&done, chip))
            continue;
        lines_add(&done, "%s", chip);
        for (size_t c = 0; c < m->width; c++)
            if (!m->columns[c].chip.text[0])
                put(s, grid_cell(row, c));
        put(s, chip);
        for (size_t i = 0; i < m->prices.count; i++)
            put(s, price_under(m, row, chip, m->prices.items[i]));
        ok = end_row(s, row->number);
    }
    lines_free(&done);
    return ok && (has_figure || grid_keep(&s->to, row, s->err));
}

static bool unfold_if_matrix(struct shaping *s)
{
    const struct grid *grid = s->from;
    struct matrix m = {0};
    size_t top = 0;
    for (; top < grid->count && !find_matrix(s, &grid->items[top], &m); top++)
        if (top == MAX_ROWS_SEARCHED || naming_of(s, &grid->items[top]).count >= 3)
            return true;
    if (top == grid->count)
        return true;
    const struct grid_row *header = &grid->items[top];
    bool ok = copy_rows(s, 0, top);
    for (size_t c = 0; c < m.width; c++)
        if (!m.columns[c].chip.text[0])
            put(s, c || header->cells[0][0] ? header->cells[c] : "Term");
    put(s, m.across);
    for (size_t i = 0; i < m.prices.count; i++)
        put(s, m.prices.items[i][0] ? m.prices.items[i] : "Price");
    ok = end_row(s, header->number) && ok;
    for (size_t r = top + 1; ok && r < grid->count; r++)
        ok = unfold_row(s, &m, &grid->items[r]);
    lines_free(&m.prices);
    return finish(s, ok);
}

/* A header in two rows */

static bool is_price_heading(const struct shaping *s, const char *text)
{
    return field_of(s, text) == QUOTE_PRICE || split_chip(s, text).rest[0];
}

/* An upper heading holds for the blank ones to its right. Puts the joined row together, and says
 * whether it is a header whose halves make a price's heading between them. */
static bool join_rows(struct shaping *s, const struct grid_row *upper, const struct grid_row *lower)
{
    const char *above = "";
    int joined = 0;
    bool ok =
        (!grid_cell(upper, 0)[0] || grid_filled_cells(upper) > 1) && grid_filled_cells(lower) > 1;
    for (size_t c = 0; ok && c < s->from->width && c < MAX_ACROSS; c++) {
        const char *own = grid_cell(upper, c);
        const char *below = grid_cell(lower, c);
        above = own[0] ? own : above;
        struct label both = label_printf("%s %s", above, below);
        bool joins = c && above[0] && below[0] && !text_equal(above, below) &&
                     !unit_is_all(both.text) && is_price_heading(s, both.text);
        bool is_units = joins && unit_is_all(below) && !grid_cell(lower, 0)[0] && own[0] &&
                        field_of(s, own) == QUOTE_PRICE && heading_read(own).deal.term == 0;
        joined += joins && !is_units;
        ok = joins || !below[0] || !strpbrk(below, "0123456789") ||
             field_of(s, below) > QUOTE_UNKNOWN;
        ok &= joins || !below[0] || field_of(s, below) > QUOTE_UNKNOWN ||
              field_of(s, own) == QUOTE_UNKNOWN || text_equal(own, below);
        put(s, joins ? both.text : below[0] ? below : own);
    }
    return ok && joined;
}

static bool join_if_stacked(struct shaping *s)
{
    const struct grid *grid = s->from;
    for (size_t r = 0; r + 1 < grid->count && r < MAX_ROWS_SEARCHED; r++) {
        const struct grid_row *upper = &grid->items[r];
        if (upper[1].number == upper->number + 1 && join_rows(s, upper, upper + 1)) {
            bool ok = copy_rows(s, 0, r);
            return finish(s, end_row(s, upper[1].number) && ok && copy_rows(s, r + 2, grid->count));
        }
        lines_free(&s->row);
        if (naming_of(s, upper).count >= 3)
            break;
    }
    return true;
}

bool quotes_reshape(struct grid *grid, const struct batch *batch, struct error *err)
{
    struct shaping s = {grid, batch, .err = err};
    return turn_if_sideways(&s) && join_if_stacked(&s) && unfold_if_matrix(&s);
}
