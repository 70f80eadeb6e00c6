/* Titles and footnotes often hold what every row leaves out: "Vendor: Acme", "Prices in EUR". */
#include <limits.h>
#include <string.h>

#include "base/io/bounds.h"
#include "pricing/batch/names.h"
#include "pricing/quotes/row.h"

/* A row of remarks, and where it stands. */
struct remark {
    const char *file;
    const struct grid_row *row;
    bool is_elsewhere;
};

enum { MAX_WORDS_OF_A_VALUE = 4, MAX_STATEMENTS = 1000 };

/* Not "Credit: subject to approval", nor a footnote that explains one of the columns. */
static bool is_value_of(const struct quote_sheet *s, enum quote_field field, const char *value)
{
    bool has_digit = strpbrk(value, "0123456789") != NULL;
    if (s->positions[field] == SHEET_NO_COLUMN)
        return has_digit || quote_fields[field].kind == HEADING_OF_TEXT || field == QUOTE_TERM;
    return (has_digit || field == QUOTE_PROVIDER || field == QUOTE_REGION) &&
           phrase_of(value).count <= MAX_WORDS_OF_A_VALUE;
}

static void state(struct quote_sheet *s, const struct remark *at, struct cell cell)
{
    enum quote_field field = cell.heading->field;
    if (!s->fills[field].text[0] && !(field == QUOTE_AS_OF && s->batch->options->as_of.day))
        LIST_APPEND(&s->statements,
                    ((struct statement){at->file, at->row->number, at->is_elsewhere, cell}));
}

static bool take_pair(struct quote_sheet *s, const struct remark *at, const char *label,
                      const char *value, bool dates_only)
{
    struct heading heading = heading_read(label);
    enum quote_field field = heading.field;
    struct date date;
    struct error ignored;
    bool is_dated = quote_fields[field].kind == HEADING_OF_DATES;
    bool is_date = date_parse(value, s->notation.order, &date, &ignored);
    if (!value[0] || field <= QUOTE_IGNORED || field_is_price(field) || field == QUOTE_SOURCE ||
        (field == QUOTE_MODEL && !s->sells_tokens) ||
        (heading.is_loose && field != QUOTE_AS_OF && field != QUOTE_NAME &&
         field != QUOTE_REGION) ||
        ((dates_only || field == QUOTE_AS_OF) && !(is_dated && is_date)) ||
        !is_value_of(s, field, value))
        return false;
    s->sells_hardware |= phrase_text_is(label, "reseller");
    state(s, at, (struct cell){value, arena_copy(&s->arena, &heading, 1, sizeof heading)});
    return field != QUOTE_NOTES;
}

/* "Vendor: Acme", or a date after a few words: "Valid until 31 March 2027". */
static bool read_labelled(struct quote_sheet *s, const struct remark *at, const char *text)
{
    const char *cut = strchr(text, ':');
    for (int tries = 0; tries < 5; tries++, cut = strchr(tries == 1 ? text : cut + 1, ' ')) {
        if (!cut && tries)
            return false;
        if (cut && take_pair(s, at, arena_text(&s->arena, text, (size_t)(cut - text)),
                             cut + 1 + strspn(cut + 1, " "), tries > 0))
            return true;
    }
    return false;
}

/* The nearest statement above the row, else the first, else what a flag gives. */
struct cell quote_sheet_fill(const struct quote_sheet *s, enum quote_field field, long row)
{
    const struct statement *found = NULL;
    for (size_t i = 0; i < s->statements.count; i++) {
        const struct statement *each = &s->statements.items[i];
        if (each->cell.heading->field == field &&
            (!found || (!each->is_elsewhere && each->row < row)))
            found = each;
    }
    return found ? found->cell : s->fills[field];
}

static bool has_row_between(const struct grid *grid, long after, long before)
{
    size_t next = grid_first_row_from(grid, after + 1);
    return next < grid->count && grid->items[next].number < before;
}

static bool has_blanks(const struct quote_sheet *s, enum quote_field field)
{
    size_t r = 0;
    while (r < s->sheet->grid.count && grid_cell(&s->sheet->grid.items[r], s->positions[field])[0])
        r++;
    return r < s->sheet->grid.count;
}

/* Statements that differ must each head some rows, as the titles of sections do. */
static bool check_statement(const struct quote_sheet *s, const struct statement *said,
                            struct error *err)
{
    const struct grid *grid = &s->sheet->grid;
    enum quote_field field = said->cell.heading->field;
    const struct statement *first = NULL;
    const struct statement *other = NULL;
    long next = LONG_MAX;
    if (!has_blanks(s, field))
        return true;
    for (size_t i = 0; i < s->statements.count; i++) {
        const struct statement *each = &s->statements.items[i];
        if (each->cell.heading->field != field)
            continue;
        first = first ? first : each;
        other = text_equal(each->cell.text, said->cell.text) ? other : each;
        next = each > said && next == LONG_MAX ? each->row : next;
    }
    bool heads_rows = other && !said->is_elsewhere && has_row_between(grid, said->row, next) &&
                      !has_row_between(grid, 0, first->row);
    bool is_prose = field == QUOTE_NAME || (field >= QUOTE_SLA && field <= QUOTE_NOTES);
    if (other && !heads_rows && !is_prose)
        return error_at(err, said->file, said->row,
                        "the remarks give both '%.60s' and '%.60s' as %s; say which with --set "
                        "%s=VALUE, or fill in a column",
                        said->cell.text, other->cell.text, quote_fields[field].name,
                        quote_fields[field].name);
    if (!(text_starts_with(said->cell.heading->title, "the remark") || said->is_elsewhere || other))
        return true;
    lines_add(&s->batch->notes, "%s%s: '%.60s' is taken as %s %s%s", said->file,
              said->row ? label_printf(":%ld", said->row).text : "", said->cell.text,
              other ? "the next rows'" : "every row's", quote_fields[field].name,
              s->positions[field] == SHEET_NO_COLUMN ? "" : ", where that is blank");
    return true;
}

/* Any currency that is named counts, since to read euros as dollars is the worse mistake. */
struct unit quote_unit_stated(const char *text)
{
    struct phrase phrase = phrase_of(text);
    bool is_about_prices = phrase_has(&phrase, "price|prices|pricing|rate|rates") &&
                           phrase_has(&phrase, "per") &&
                           !phrase_has(&phrase, "storage|egress|support|fee|fees|gb|tb");
    struct unit unit = {0};
    if (!strstr(text, "TRY") && !strstr(text, "RON"))
        phrase_take(&phrase, "try|ron");
    phrase_take(&phrase, "total|contract|cluster");
    if (!strstr(text, "A$") && !strstr(text, "A $"))
        phrase_take(&phrase, "a");
    if (!strstr(text, "S$"))
        phrase_take(&phrase, "s");
    unit.currency = unit_take_currency(&phrase, &unit.is_confused);
    if (text_equal(unit.currency.code, "$"))
        unit.currency = (struct currency){""};
    while (phrase.count && !text_equal(phrase.words[0], "per"))
        phrase_remove(&phrase, 0, 1);
    for (int i = 0; i < phrase.count; i++) /* "per node, invoiced monthly" is no monthly price */
        if (phrase_text_is(phrase.words[i], "billed|invoiced|paid|payable"))
            phrase.count = i;
    for (int i = 0; i < phrase.count; i++) /* nor is "per GPU for 12 months" */
        if (phrase_number(&phrase, i) > 1)
            phrase.count = i;
    struct unit said = unit_take(&phrase);
    if (is_about_prices && !said.is_confused)
        unit = unit_and(unit, (struct unit){.basis = said.basis, .period = said.period});
    return unit;
}

/* The count in "per 1M tokens" is a part of the unit. */
static bool has_figure(struct phrase words)
{
    unit_take_tokens(&words, false);
    for (int i = 0; i < words.count; i++)
        if (strpbrk(words.words[i], "0123456789"))
            return true;
    return false;
}

/* A section or a tab may be named for its chip or its vendor. */
static bool take_name(struct quote_sheet *s, const struct remark *at, const char *text)
{
    struct chip_reading reading;
    struct error ignored;
    bool has_chips = s->positions[QUOTE_CHIP] != SHEET_NO_COLUMN ||
                     s->positions[QUOTE_INSTANCE] != SHEET_NO_COLUMN;
    if (!has_chips && !s->sells_tokens &&
        names_chip_described(&s->batch->names, text, 0, &reading, &ignored))
        return take_pair(s, at, "GPU", text, false);
    return names_provider(&s->batch->names, text) != text &&
           take_pair(s, at, "Vendor", text, false);
}

/* A section that is not understood would leave its rows on the terms of the one before. */
static bool heads_a_deal(const struct quote_sheet *s, const struct remark *at, const char *text)
{
    struct phrase words = phrase_of(text);
    struct deal deal = deal_take(&words);
    return (deal.term_unit || deal.purchase != PURCHASE_BLANK) && !at->is_elsewhere &&
           at->row->number > s->sheet->header.number &&
           has_row_between(&s->sheet->grid, at->row->number, LONG_MAX) &&
           has_blanks(s, QUOTE_TERM) && has_blanks(s, QUOTE_PURCHASE);
}

/* A footnote with no figure that starts with a column's name only explains the column. */
static bool take_prose(struct quote_sheet *s, const struct remark *at, const char *text,
                       bool *is_used, struct error *err)
{
    const char *title = at->row->number
                            ? arena_printf(&s->arena, "the remark in row %ld", at->row->number)
                            : "the remark in the tab's name";
    struct saying saying = prose_read(title, text, &s->arena);
    bool explains = strchr(text, ':') && !strpbrk(text, "0123456789");
    *is_used |= take_name(s, at, text) || saying.count;
    if (!saying.count && heads_a_deal(s, at, text))
        saying.unclear = text;
    for (const struct cell *said = saying.cells; said < saying.cells + saying.count; said++)
        if (!explains || s->positions[said->heading->field] == SHEET_NO_COLUMN)
            state(s, at, *said);
    return !saying.unclear || error_at(err, at->file, at->row->number,
                                       "'%.80s' " UNCLEAR_PROSE ", and remove it", saying.unclear);
}

static bool read_remark(struct quote_sheet *s, const struct remark *at, struct unit *stated,
                        struct error *err)
{
    const struct grid_row *row = at->row;
    bool is_used = false;
    bool has_figures = false;
    for (size_t c = 0; c < row->count; c++) {
        const char *mapped = quote_mapped(s->batch->options->maps, row->cells[c]);
        const char *text = mapped ? mapped : row->cells[c];
        const char *value = grid_cell(row, c + 1);
        struct phrase words = phrase_of(text);
        if (phrase_has(&words, "in thousands|in millions|in cents|$ 000|usd 000|eur 000|in 000"))
            return error_at(err, at->file, row->number,
                            "'%.60s' scales the amounts; write them in full, and remove it", text);
        bool is_label = text[0] && value[0] &&
                        (text_ends_with(text, ":") ||
                         (grid_filled_cells(row) == 2 && words.count <= MAX_WORDS_OF_A_VALUE));
        const char *whole = is_label ? arena_printf(&s->arena, "%s %s", text, value) : text;
        *stated = unit_and(*stated, quote_unit_stated(whole));
        c += is_label;
        if (!text[0] || text[0] == '#')
            continue;
        if ((is_label && take_pair(s, at, text, value, false)) || read_labelled(s, at, text))
            is_used = true;
        else if (!take_prose(s, at, whole, &is_used, err))
            return false;
        has_figures |= has_figure(phrase_of(whole)) &&
                       (row->number > s->sheet->header.number || strpbrk(whole, "%$") ||
                        quote_unit_stated(whole).currency.code[0]);
    }
    if (!is_used && has_figures && row->number)
        notes_add_capped(&s->batch->notes, "%s:%ld: the figure in this remark is not used: '%.60s'",
                         at->file, row->number,
                         row->cells[0][0] ? row->cells[0] : grid_cell(row, 1));
    return s->statements.count <= MAX_STATEMENTS ||
           error_at(err, at->file, row->number, "%s; put those in columns",
                    bound_on_count("remarks that give terms", MAX_STATEMENTS).text);
}

static bool read_surroundings(struct quote_sheet *s, struct unit *stated, struct error *err)
{
    const struct surroundings *around = s->around;
    const char *tab = around->tab;
    bool ok = read_remark(s, &(struct remark){s->sheet->file, &(struct grid_row){0, 1, &tab}, true},
                          stated, err);
    for (const struct file_table *const *terms = around->terms; *terms; terms++) {
        const char *file = arena_printf(&s->arena, "%s[%s]", around->file, (*terms)->name);
        for (size_t r = 0; ok && r < (*terms)->grid.count; r++)
            ok =
                read_remark(s, &(struct remark){file, &(*terms)->grid.items[r], true}, stated, err);
    }
    return ok;
}

bool quote_sheet_read_remarks(struct quote_sheet *s, struct error *err)
{
    struct unit stated = {0};
    for (size_t r = 0; r < s->sheet->remarks.count; r++)
        if (!read_remark(s, &(struct remark){s->sheet->file, &s->sheet->remarks.items[r]}, &stated,
                         err))
            return false;
    if (s->around && !read_surroundings(s, &stated, err))
        return false;
    for (size_t i = 0; i < s->statements.count; i++)
        if (!check_statement(s, &s->statements.items[i], err))
            return false;
    bool flags_settle = s->usual_unit.currency.code[0] != '\0';
    if (stated.is_confused)
        stated = (struct unit){.is_confused = !flags_settle && stated.currency.code[0]};
    s->usual_unit = unit_or(s->usual_unit, stated);
    s->usual_unit.is_confused = stated.is_confused;
    return true;
}
