/* A quantity or a price that changes from month to month, written in one cell. */
#include <string.h>

#include "planner/catalog/contract.h"
#include "pricing/quotes/row.h"

/* One step of a ramp, as people write them: "M1: 8", "year 2: $2.10", "16 nodes from month 4". */
struct step_text {
    struct label when;
    struct label value;
};

static size_t step_length(const char *text, bool commas_part)
{
    size_t length = 0;
    for (; text[length] && !strchr(";\n|", text[length]); length++) {
        const char *next = text + length + 1;
        size_t digits = strspn(next, "0123456789");
        bool is_in_number = digits && (!next[digits] || !strchr(":=-", next[digits]));
        if (text[length] == ',' && commas_part && !is_in_number)
            break;
    }
    return length;
}

static bool cut_step(const char *text, struct step_text *out)
{
    size_t mark = strcspn(text, ":=");
    if (text[mark]) {
        *out = (struct step_text){label_printf("%.*s", (int)mark, text),
                                  label_printf("%s", text + mark + 1)};
        return true;
    }
    for (const char *c = text; *c; c++) {
        size_t word = text_starts_with(c, "month ") ? 6 : 5 * (size_t)text_starts_with(c, "year ");
        size_t digits = word ? strspn(c + word, "0123456789") : 0;
        if (digits) {
            *out = (struct step_text){
                label_printf("%.*s", (int)(word + digits), c),
                label_printf("%.*s %s", (int)(c - text), text, c + word + digits)};
            return true;
        }
    }
    const char *from = strstr(text, " from ") ? strstr(text, " from ") : strstr(text, " in ");
    if (from)
        *out = (struct step_text){label_printf("%s", strchr(from + 1, ' ')),
                                  label_printf("%.*s", (int)(from - text), text)};
    return from;
}

/* From 0, or negative if it is no month. Dates count from the first, on which the deal starts. */
static int month_named(struct quote *quote, const char *text)
{
    struct date date;
    struct date *start = &quote->offer.available_from;
    struct error ignored;
    int month = phase_named(text, PERIOD_MONTH).first;
    bool has_year = strstr(text, "20") && strlen(text + strcspn(text, "0123456789")) >= 4;
    if (!has_year || !date_parse(text, quote->sheet->notation.order, &date, &ignored))
        return month;
    if (!start->day && !quote_date(quote, quote_cell(quote, QUOTE_START), start))
        return -1;
    *start = start->day ? *start : date;
    return month_of(date).index - month_of(*start).index;
}

static bool read_step(struct quote *quote, struct cell cell, const char *text,
                      struct ramp_step *out)
{
    struct step_text step;
    struct amount amount;
    double instances = 0;
    if (!cut_step(text, &step) || (out->month = month_named(quote, text_trim(step.when.text))) < 0)
        return quote_fail(quote, cell,
                          "is not a ramp; write each step as MONTH:VALUE, as in 1:8; 4:16");
    struct cell value = {text_trim(step.value.text), cell.heading};
    if (!quote_amount(quote, value, "from|at|then|starting|price|rate|quantity|qty", &amount))
        return false;
    if (cell.heading->field == QUOTE_PRICE_RAMP) {
        amount.unit = unit_or(amount.unit, quote->price_unit);
        return quote_hourly(quote, value, amount, &out->value);
    }
    if (amount.unit.currency.code[0])
        return quote_fail(quote, cell, "holds prices; say so with --map '%.60s=price_ramp'",
                          cell.heading->title);
    bool ok = quote_instances(quote, value, &amount, &instances);
    out->value = (int64_t)instances;
    return ok;
}

/* A unit that only one step states holds for all: "1:64, 4:128 GPUs". */
static struct heading heading_with_unit(struct cell cell)
{
    struct heading heading = *cell.heading;
    const char *last = strrchr(cell.text, ':');
    struct quantity quantity = quantity_of(last ? last + 1 : "");
    struct phrase all = phrase_of(cell.text);
    struct unit anywhere = unit_take(&all);
    heading.unit = unit_or(heading.unit, unit_take(&quantity.words));
    if (heading.field == QUOTE_RAMP && !heading.unit.basis)
        heading.unit.basis = anywhere.basis;
    return heading;
}

bool quote_read_ramp(struct quote *quote, enum quote_field field)
{
    struct cell cell = quote_cell(quote, field);
    if (!cell.text[0] || quote_says_none(cell))
        return true;
    struct heading heading = heading_with_unit(cell);
    struct ramp ramp = {0};
    bool commas_part = !strpbrk(cell.text, ";\n|");
    cell.heading = &heading;
    for (const char *text = cell.text; *(text += strspn(text, ",;\n| "));) {
        size_t length = step_length(text, commas_part);
        if (ramp.count == MAX_RAMP_STEPS)
            return quote_fail(quote, cell, "has more than %d steps", MAX_RAMP_STEPS);
        if (!read_step(quote, cell, label_printf("%.*s", (int)length, text).text,
                       &ramp.steps[ramp.count++]))
            return false;
        text += length;
    }
    struct buffer written = {0};
    ramp_write(&ramp, field == QUOTE_PRICE_RAMP, &written);
    *(field == QUOTE_RAMP ? &quote->offer.ramp : &quote->offer.price_ramp) =
        buffer_finish(&written, &quote->sheet->batch->arena);
    return true;
}
