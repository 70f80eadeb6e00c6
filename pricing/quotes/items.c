/* Line items: rows that are no machine, but a charge that goes with the sheet's machines. For a
 * rental they are its fees and its rates for storage. For a system to own they add up to its
 * installation and its support. */
#include <math.h>
#include <string.h>

#include "pricing/batch/names.h"
#include "pricing/quotes/row.h"

enum { MAX_ITEMS = 200 };

/* The first that matches counts. */
static const struct item_kind {
    const char *words;
    enum quote_field rented; /* QUOTE_UNKNOWN if a rental has no such charge */
    enum quote_field owned;
    bool may_name_chip;
} kinds[] = {
    {"tax|vat|gst", QUOTE_IGNORED, QUOTE_IGNORED},
    {"support|warranty|maintenance", QUOTE_SUPPORT, QUOTE_SYSTEM_SUPPORT, true},
    {"installation|install|setup|set up|onboarding|deployment|integration|professional services",
     QUOTE_SETUP_FEE, QUOTE_INSTALL, true},
    {"egress|data transfer", QUOTE_EGRESS},
    {"storage|file system|filesystem", QUOTE_STORAGE, QUOTE_INSTALL},
    {"platform|management|license|licence|software|kubernetes|slurm", QUOTE_MONTHLY_FEE,
     QUOTE_INSTALL},
    {"cdu|cooling|manifold|switch|switches|cable|cables|cabling|optics|transceiver|transceivers|"
     "pdu|pdus|"
     "nic|nics|networking|rail|rails|shipping|freight|delivery|spares",
     QUOTE_UNKNOWN, QUOTE_INSTALL},
};

static struct cell description_of(const struct quote *quote)
{
    const struct quote_sheet *s = quote->sheet;
    for (size_t c = 0; c < s->sheet->header.count; c++)
        if (phrase_text_is(s->headings[c].title,
                           "description|item description|product description"))
            return quote_cell_at(quote, c);
    struct cell cell = quote_cell(quote, QUOTE_INSTANCE);
    return cell.text[0] ? cell : quote_cell(quote, QUOTE_CHIP);
}

static const struct chip *chip_in(const struct quote *quote, const char *text)
{
    struct chip_reading reading;
    struct error ignored;
    return names_chip_described(&quote->sheet->batch->names, text, 0, &reading, &ignored)
               ? reading.chip
               : NULL;
}

static const struct item_kind *kind_of(const struct quote *quote)
{
    struct cell cell = description_of(quote);
    struct phrase words = phrase_of(cell.text);
    const char *chip = quote_cell(quote, QUOTE_CHIP).text;
    const struct item_kind *kind = kinds;
    while (kind < kinds + COUNT_OF(kinds) && !phrase_has(&words, kind->words))
        kind++;
    if (kind == kinds + COUNT_OF(kinds) ||
        quote->sheet->positions[QUOTE_ORIGIN] != SHEET_NO_COLUMN ||
        (chip != cell.text && chip_in(quote, chip)))
        return NULL;
    bool is_with_it =
        phrase_has(&words, "with|incl|including|includes|included") || strpbrk(cell.text, ",+");
    return !chip_in(quote, cell.text) || (kind->may_name_chip && !is_with_it) ? kind : NULL;
}

bool items_is_one(const struct quote_sheet *sheet, const struct grid_row *row)
{
    return kind_of(&(struct quote){sheet, row}) != NULL;
}

static double count_of(const struct quote *item)
{
    struct phrase words = phrase_of(quote_cell(item, QUOTE_QUANTITY).text);
    return phrase_number(&words, 0) > 0 ? phrase_number(&words, 0) : 1;
}

/* The line's amount, from its unit price and from its extended price, which must agree. */
static bool line_micros(struct quote *item, int64_t *micros)
{
    struct cell first = {0};
    for (int i = 0; i < item->sheet->price_count; i++) {
        struct cell cell = quote_cell_at(item, item->sheet->prices[i]);
        struct amount amount;
        int64_t own;
        if (!strpbrk(cell.text, "0123456789") || cell.heading->role == PRICE_LIST)
            continue;
        if (!quote_amount(item, cell, NULL, &amount) ||
            !quote_usd(item, cell, &amount,
                       quote_is_sum(cell.heading) ? 1 : llround(double_min(count_of(item), 1e6)), 1,
                       &own))
            return false;
        if (period_hours(amount.unit.period))
            return quote_fail(item, cell,
                              "recurs, beside hardware that is bought; give it as a monthly fee");
        if (first.text && !quote_agrees((double)own, (double)*micros))
            return quote_fail(item, cell, "is not the quantity times %.60s '%.60s'; correct one",
                              first.heading->title, first.text);
        first = cell;
        *micros = own;
    }
    return true;
}

static bool add_to_system(struct quote *item, enum quote_field field)
{
    struct offer *offer = &item->offer;
    struct phrase words = phrase_of(description_of(item).text);
    struct deal deal = deal_take(&words);
    int64_t micros = 0;
    if (!line_micros(item, &micros))
        return false;
    micros = money_scale(micros, 1, int_max(1, offer->min_instances));
    if (field == QUOTE_INSTALL) {
        offer->install_micros = amount_or_none(offer->install_micros) + micros;
        return true;
    }
    double months = deal.term * period_hours(deal.term_unit) / HOURS_PER_MEAN_MONTH;
    offer->support_micros = amount_or_none(offer->support_micros) + micros;
    offer->support_months =
        int_max(offer->support_months, (int)double_min(months, MAX_TERM_MONTHS));
    return months >= 1 ||
           quote_fail(item, description_of(item),
                      "does not say how long it lasts; write it like 3-year support");
}

/* The heading of a column of rents says nothing of a fee's unit. */
static bool add_to_rental(struct quote *item, enum quote_field field)
{
    struct cell price = quote_choose_price(item, &item->sheet->headings[item->sheet->prices[0]]);
    struct heading heading = {description_of(item).text, field, .says_rate = true,
                              .unit = {.currency = price.heading->unit.currency}};
    struct label text = label_printf("%s %s", price.text, quote_cell(item, QUOTE_UNIT).text);
    if (!price.text[0])
        return true;
    if (field != QUOTE_STORAGE && field != QUOTE_EGRESS && count_of(item) != 1)
        return quote_fail(item, description_of(item),
                          "has a quantity; give its sum, with a quantity of 1");
    return quote_read_extra(item, (struct cell){text_trim(text.text), &heading});
}

static bool goes_with(const struct quote *item, const struct offer *offer)
{
    const char *provider = quote_cell(item, QUOTE_PROVIDER).text;
    const struct chip *chip = chip_in(item, description_of(item).text);
    return (!provider[0] ||
            text_equal(names_provider(&item->sheet->batch->names, provider), offer->provider)) &&
           (!chip || text_equal(chip->id, offer->chip));
}

static bool apply(struct quote *item)
{
    const struct quote_sheet *s = item->sheet;
    const struct item_kind *kind = kind_of(item);
    int taken = 0;
    item->currency =
        unit_or(
            (struct unit){.currency =
                              quote_unit_stated(quote_cell(item, QUOTE_CURRENCY).text).currency},
            s->usual_unit)
            .currency;
    if (kind->owned == QUOTE_IGNORED) {
        quote_assume(item, "tax is left out; set tax_share in the plan's finance settings");
        return true;
    }
    for (size_t i = 0; i < s->deals.count; i++) {
        struct offer *offer = &s->batch->offers.items[s->deals.items[i].place].offer;
        bool is_owned = offer_is_owned(offer);
        enum quote_field field = is_owned ? kind->owned : kind->rented;
        if (!field || !goes_with(item, offer))
            continue;
        if (taken++ && is_owned)
            return quote_fail(
                item, description_of(item),
                "could go with any of several systems; put each system on a sheet of its own");
        item->offer = *offer;
        if (!(is_owned ? add_to_system : add_to_rental)(item, field))
            return false;
        *offer = item->offer;
    }
    return taken || s->batch->bad_rows.count ||
           quote_fail(item, description_of(item),
                      "is no machine, and goes with none of the sheet's");
}

/* A line that was lost would show here. */
static bool check_total(struct quote *total)
{
    const struct quote_sheet *s = total->sheet;
    for (int i = 0; s->sheet->total.count && i < s->price_count; i++) {
        struct cell cell = quote_cell_at(total, s->prices[i]);
        struct amount amount;
        double sum = 0;
        for (size_t r = 0; quote_is_sum(cell.heading) && r < s->sheet->grid.count; r++) {
            struct quote line = {s, &s->sheet->grid.items[r], total->err};
            if (line.row->number < total->row->number &&
                quote_amount(&line, quote_cell_at(&line, s->prices[i]), NULL, &amount))
                sum += amount.value;
        }
        if (sum > 0 && quote_amount(total, cell, NULL, &amount) && !quote_agrees(sum, amount.value))
            return quote_fail(total, cell, "is not the sum of the lines above it, %s; correct one",
                              number_grouped(sum, 2).text);
    }
    return true;
}

void items_apply(const struct quote_sheet *sheet)
{
    const struct grid *grid = &sheet->sheet->grid;
    size_t count = 0;
    for (size_t r = 0; r <= grid->count && sheet->price_count; r++) {
        struct error err;
        struct quote item = {sheet, r < grid->count ? &grid->items[r] : &sheet->sheet->total, &err};
        if (r < grid->count ? !kind_of(&item) : !count)
            continue;
        bool ok = ++count <= MAX_ITEMS ||
                  error_set(&err, "a sheet holds at most %d line items", MAX_ITEMS);
        if (!ok || !(r < grid->count ? apply : check_total)(&item)) {
            error_locate(&err, sheet->sheet->file, item.row->number, NULL);
            batch_reject(sheet->batch, &err);
            sheet->batch->is_spoilt = true;
        }
        buffer_free(&item.original);
    }
}
