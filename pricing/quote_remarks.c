/* Titles and footnotes often hold what every row leaves out: "Vendor: Acme", "Prices in EUR". */
#include <string.h>

#include "pricing/quote_row.h"

static bool take_pair(struct quote_sheet *s, const struct grid_row *row, const char *label,
                      const char *value, bool dates_only)
{
    struct heading heading = heading_read(label);
    enum quote_field field = heading.field;
    struct date date;
    struct error ignored;
    bool is_dated = quote_fields[field].kind == HEADING_OF_DATES;
    bool is_date = date_parse(value, s->notation.order, &date, &ignored);
    if (!value[0] || field <= QUOTE_IGNORED || field == QUOTE_PRICE || field == QUOTE_SOURCE ||
        (heading.is_loose && field != QUOTE_AS_OF && field != QUOTE_NAME &&
         field != QUOTE_REGION) ||
        ((dates_only || field == QUOTE_AS_OF) && !(is_dated && is_date)))
        return false;
    if (s->fills[field].text[0] || s->positions[field] != SHEET_NO_COLUMN ||
        (field == QUOTE_AS_OF && s->batch->options->as_of.day))
        return true;
    s->fills[field] = (struct cell){value, arena_copy(&s->arena, &heading, 1, sizeof heading)};
    lines_add(&s->batch->notes, "%s:%ld: '%.60s' is taken as every row's %s", s->sheet->file,
              row->number, value, quote_fields[field].name);
    return true;
}

/* "Vendor: Acme", or a date after a few words: "Valid until 31 March 2027". */
static void read_labelled(struct quote_sheet *s, const struct grid_row *row, const char *text)
{
    const char *cut = strchr(text, ':');
    for (int tries = 0; tries < 5; tries++, cut = strchr(tries == 1 ? text : cut + 1, ' ')) {
        if (!cut && tries)
            return;
        if (cut && take_pair(s, row, arena_text(&s->arena, text, (size_t)(cut - text)),
                             cut + 1 + strspn(cut + 1, " "), tries > 0))
            return;
    }
}

/* Any currency that is named counts, since to read euros as dollars is the worse mistake. */
static struct unit unit_stated(const char *text)
{
    struct phrase phrase = phrase_of(text);
    bool is_about_prices = phrase_has(&phrase, "price|prices|pricing|rate|rates") &&
                           phrase_has(&phrase, "per") &&
                           !phrase_has(&phrase, "storage|egress|support|fee|fees|gb|tb");
    struct unit unit = {0};
    phrase_take(&phrase, "a|s|total|contract|cluster");
    unit.currency = unit_take_currency(&phrase, &unit.is_confused);
    if (text_equal(unit.currency.code, "$"))
        unit.currency = (struct currency){""};
    while (phrase.count && !text_equal(phrase.words[0], "per"))
        phrase_remove(&phrase, 0, 1);
    struct unit said = unit_take(&phrase);
    if (is_about_prices && !said.is_confused)
        unit = unit_and(unit, (struct unit){.basis = said.basis, .period = said.period});
    return unit;
}

void quote_sheet_read_remarks(struct quote_sheet *s)
{
    struct unit stated = {0};
    for (size_t r = 0; r < s->sheet->remarks.count; r++) {
        const struct grid_row *row = &s->sheet->remarks.items[r];
        for (size_t c = 0; c < row->count; c++) {
            const char *text = row->cells[c];
            bool has_value = text[0] && grid_cell(row, c + 1)[0] &&
                             (text_ends_with(text, ":") || grid_filled_cells(row) == 2);
            stated = unit_and(stated, unit_stated(text));
            if (text[0] != '#' && !(has_value && take_pair(s, row, text, row->cells[c + 1], false)))
                read_labelled(s, row, text);
        }
    }
    bool flags_settle = s->usual_unit.currency.code[0] != '\0';
    if (stated.is_confused)
        stated = (struct unit){.is_confused = !flags_settle && stated.currency.code[0]};
    s->usual_unit = unit_or(s->usual_unit, stated);
    s->usual_unit.is_confused = stated.is_confused;
}
