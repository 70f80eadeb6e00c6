/* Titles and footnotes often hold what every row leaves out: "Vendor: Acme", "Prices in EUR". */
#include <limits.h>
#include <string.h>

#include "base/io/bounds.h"
#include "pricing/quotes/row.h"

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

static bool take_pair(struct quote_sheet *s, const struct grid_row *row, const char *label,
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
    if (s->fills[field].text[0] || (field == QUOTE_AS_OF && s->batch->options->as_of.day))
        return true;
    struct statement said = {row->number,
                             {value, arena_copy(&s->arena, &heading, 1, sizeof heading)}};
    LIST_APPEND(&s->statements, said);
    return true;
}

/* "Vendor: Acme", or a date after a few words: "Valid until 31 March 2027". */
static bool read_labelled(struct quote_sheet *s, const struct grid_row *row, const char *text)
{
    const char *cut = strchr(text, ':');
    for (int tries = 0; tries < 5; tries++, cut = strchr(tries == 1 ? text : cut + 1, ' ')) {
        if (!cut && tries)
            return false;
        if (cut && take_pair(s, row, arena_text(&s->arena, text, (size_t)(cut - text)),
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
        if (each->cell.heading->field == field && (!found || each->row < row))
            found = each;
    }
    return found ? found->cell : s->fills[field];
}

static bool has_row_between(const struct grid *grid, long after, long before)
{
    size_t next = grid_first_row_from(grid, after + 1);
    return next < grid->count && grid->items[next].number < before;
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
    for (size_t i = 0; i < s->statements.count; i++) {
        const struct statement *each = &s->statements.items[i];
        if (each->cell.heading->field != field)
            continue;
        first = first ? first : each;
        other = text_equal(each->cell.text, said->cell.text) ? other : each;
        next = each > said && next == LONG_MAX ? each->row : next;
    }
    bool heads_rows =
        other && has_row_between(grid, said->row, next) && !has_row_between(grid, 0, first->row);
    bool is_prose = field == QUOTE_NAME || (field >= QUOTE_SLA && field <= QUOTE_NOTES);
    if (other && !heads_rows && !is_prose)
        return error_at(err, s->sheet->file, said->row,
                        "the remarks give both '%.60s' and '%.60s' as %s; say which with --set "
                        "'%.60s=%.60s', or fill in a column",
                        said->cell.text, other->cell.text, quote_fields[field].name,
                        said->cell.heading->title, said->cell.text);
    lines_add(&s->batch->notes, "%s:%ld: '%.60s' is taken as %s %s%s", s->sheet->file, said->row,
              said->cell.text, other ? "the next rows'" : "every row's", quote_fields[field].name,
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
    phrase_take(&phrase, "a|s|total|contract|cluster");
    unit.currency = unit_take_currency(&phrase, &unit.is_confused);
    if (text_equal(unit.currency.code, "$"))
        unit.currency = (struct currency){""};
    while (phrase.count && !text_equal(phrase.words[0], "per"))
        phrase_remove(&phrase, 0, 1);
    for (int i = 0; i < phrase.count; i++) /* "per node, invoiced monthly" is no monthly price */
        if (phrase_text_is(phrase.words[i], "billed|invoiced|paid|payable"))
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

static bool read_remark(struct quote_sheet *s, const struct grid_row *row, struct unit *stated,
                        struct error *err)
{
    bool is_value = false;
    for (size_t c = 0; c < row->count; c++) {
        const char *text = row->cells[c];
        struct phrase words = phrase_of(text);
        if (phrase_has(&words, "in thousands|in millions|in cents|$ 000|usd 000|eur 000|in 000"))
            return error_at(err, s->sheet->file, row->number,
                            "'%.60s' scales the amounts; write them in full, and remove it", text);
        bool has_value = text[0] && grid_cell(row, c + 1)[0] &&
                         (text_ends_with(text, ":") || grid_filled_cells(row) == 2);
        *stated = unit_and(*stated, quote_unit_stated(text));
        bool is_passed = is_value || text[0] == '#';
        is_value = !is_passed && has_value && take_pair(s, row, text, row->cells[c + 1], false);
        if (!is_passed && !is_value && !read_labelled(s, row, text) &&
            row->number < s->sheet->header.number && has_figure(words) &&
            phrase_has(&words, "%|$|usd|eur|\u20AC|gbp|\u00A3"))
            lines_add(&s->batch->notes, "%s:%ld: the figure in this title is not used: '%.60s'",
                      s->sheet->file, row->number, text);
    }
    return s->statements.count <= MAX_STATEMENTS ||
           error_at(err, s->sheet->file, row->number, "%s; put those in columns",
                    bound_on_count("remarks that give terms", MAX_STATEMENTS).text);
}

bool quote_sheet_read_remarks(struct quote_sheet *s, struct error *err)
{
    struct unit stated = {0};
    for (size_t r = 0; r < s->sheet->remarks.count; r++)
        if (!read_remark(s, &s->sheet->remarks.items[r], &stated, err))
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
