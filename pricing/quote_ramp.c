/* Ramps as people write them: "M1: 8, M4: 16", "year 2: $2.10", "16 nodes from month 4". */
#include <math.h>
#include <string.h>

#include "planner/contract.h"
#include "pricing/quote_row.h"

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
    return false;
}

/* From 0, or negative if it is no month. Of a range, the start counts. */
static int month_named(const char *text)
{
    struct quantity when = quantity_of(text);
    struct phrase number = phrase_of(when.number.text);
    double count = phrase_number(&number, 0);
    int months_each = phrase_take(&when.words, "year") ? 12 : 1;
    phrase_take(&when.words, "month|m|from|to|onwards|onward|on");
    bool is_range = when.words.count == 1 && phrase_number(&when.words, 0) >= count;
    if (count < 1 || count > LONGEST_TERM_MONTHS || count != floor(count) ||
        (when.words.count && !is_range))
        return -1;
    return ((int)count - 1) * months_each;
}

static bool read_step(struct quote *quote, struct cell cell, const char *text,
                      struct ramp_step *out)
{
    struct step_text step;
    struct amount amount;
    double instances = 0;
    if (!cut_step(text, &step) || (out->month = month_named(step.when.text)) < 0)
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

/* A unit that only the last step states holds for all: "1:64, 4:128 GPUs". */
static struct heading heading_with_unit(struct cell cell)
{
    struct heading heading = *cell.heading;
    const char *last = strrchr(cell.text, ':');
    struct quantity quantity = quantity_of(last ? last + 1 : "");
    heading.unit = unit_or(heading.unit, unit_take(&quantity.words));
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
        if (ramp.count == MOST_RAMP_STEPS)
            return quote_fail(quote, cell, "has more than %d steps", MOST_RAMP_STEPS);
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

int64_t quote_term_hours(const struct quote *quote)
{
    const struct offer *offer = &quote->offer;
    struct contract contract;
    struct error ignored;
    int64_t instance_months = 0;
    if (offer->purchase == PURCHASE_CAPACITY_BLOCK)
        return (int64_t)quote->instances * int_max(0, offer->max_days) * HOURS_PER_DAY;
    if (!contract_read(offer, &contract, &ignored))
        return 0;
    for (int m = 0; m < offer->term_months; m++)
        instance_months +=
            contract.instances.count ? ramp_at(&contract.instances, m, 0) : quote->instances;
    return instance_months * HOURS_PER_MEAN_MONTH;
}
