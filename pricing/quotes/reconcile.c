/* The last step of reading a row: its figures must agree with each other. What agrees may settle
 * what the row leaves open, and what does not is refused, naming both cells. */
#include <math.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "pricing/quotes/row.h"

/* Vendors reckon a month at 720 to 744 hours. */
#define ROUNDING_SHARE 0.025
/* A fee over this share of the rent is more likely some other sum. */
#define LARGEST_FEE_SHARE 0.5

bool quote_agrees(double a, double b)
{
    return fabs(a - b) <= ROUNDING_SHARE * fabs(b);
}

bool quote_is_sum(const struct heading *heading)
{
    return heading->unit.basis == BASIS_CONTRACT;
}

/* In dollars, or NAN if the cell holds no amount. */
static double usd_in(const struct quote *quote, struct cell cell)
{
    struct error ignored;
    struct quote trial = *quote;
    struct amount amount;
    int64_t micros;
    trial.err = &ignored;
    return cell.heading != quote->price.heading && cell.heading->role != PRICE_LIST &&
                   quote_amount(&trial, cell, NULL, &amount) &&
                   quote_usd(&trial, cell, &amount, 1, 1, &micros)
               ? (double)micros / MICROS_PER_USD
               : (double)NAN;
}

double quote_stated_total_usd(const struct quote *quote)
{
    for (int i = 0; i < quote->sheet->price_count; i++) {
        struct cell cell = quote_cell_at(quote, quote->sheet->prices[i]);
        if (quote_is_sum(cell.heading) && !period_hours(cell.heading->unit.period))
            return usd_in(quote, cell);
    }
    return NAN;
}

static double rent_usd(const struct quote *quote, int instances, double hours)
{
    return instances * hours * (double)amount_or_none(quote->offer.hourly_micros) / MICROS_PER_USD;
}

bool quote_check_fee(struct quote *quote, struct cell cell, int64_t *micros)
{
    double usd = (double)*micros / MICROS_PER_USD;
    double each_usd = rent_usd(quote, 1, HOURS_PER_MEAN_MONTH);
    int instances = int_max(1, quote->instances);
    if (cell.heading->is_own || cell.heading->field != QUOTE_MONTHLY_FEE || each_usd <= 0 ||
        usd <= 0)
        return true;
    if (quote_agrees(usd, each_usd * instances) || quote_agrees(usd, each_usd)) {
        *micros = 0;
        return true;
    }
    return usd <= LARGEST_FEE_SHARE * each_usd * int_max(instances, quote->offer.min_instances) ||
           quote_fail(quote, cell,
                      "is too large for a fee, and is not the rent: %.60s '%.60s' comes to $%s a "
                      "month for %s",
                      quote->price.heading->title, quote->price.text,
                      number_grouped(each_usd * instances, 0).text,
                      number_of(instances, "node").text);
}

/* What a sum could be, the likeliest first. A whole deal's may count its upfront payment, its fees
 * and its credits. */
enum { READINGS = 8 };
static void readings_of(const struct quote *quote, enum period period, int instances,
                        double usd[READINGS])
{
    const struct offer *offer = &quote->offer;
    struct paper_total total = contract_paper_total(offer, instances);
    double month_usd = rent_usd(quote, instances, HOURS_PER_MEAN_MONTH);
    double whole_usd = total.rent_usd + total.upfront_usd;
    int months = int_max(1, offer->term_months);
    if (quote->phase.end != BLANK && quote->phase.first != BLANK)
        whole_usd = month_usd * (quote->phase.end - quote->phase.first);
    double part = period_hours(period) ? (double)period_hours(period) / HOURS_PER_MEAN_MONTH : 0;
    const double all[READINGS] = {part > 0 ? month_usd * part : whole_usd,
                                  (whole_usd + total.extras_usd) * (part > 0 ? part / months : 1),
                                  part > 0 ? whole_usd * part / months : total.rent_usd,
                                  part > 0 ? 0
                                           : whole_usd + total.extras_usd -
                                                 (double)amount_or_none(offer->credits_micros) /
                                                     MICROS_PER_USD,
                                  period ? 0 : month_usd,
                                  period ? 0 : 12 * month_usd,
                                  period ? 0 : rent_usd(quote, instances, 1)};
    memcpy(usd, all, sizeof all);
}

static bool comes_to(const struct quote *quote, enum period period, int instances, double usd)
{
    double readings[READINGS];
    readings_of(quote, period, instances, readings);
    for (size_t i = 0; i < READINGS; i++)
        if (quote_agrees(usd, readings[i]))
            return true;
    return false;
}

/* With no quantity, a sum for the whole term gives it. */
static bool check_sum(struct quote *quote, struct cell cell, double usd)
{
    struct offer *offer = &quote->offer;
    enum period period = cell.heading->unit.period;
    int instances = quote->instances ? quote->instances : int_max(1, offer->min_instances);
    double readings[READINGS];
    if (comes_to(quote, period, instances, usd) ||
        (period_hours(period) && (offer->ramp[0] || offer->price_ramp[0])) ||
        (quote->phase.first != BLANK && quote->phase.end == BLANK && !period_hours(period)))
        return true;
    readings_of(quote, period, instances, readings);
    double implied = readings[0] > 0 ? round(usd / readings[0] * instances) : 0;
    if (period && !quote->instances && !offer->ramp[0] && offer_is_commitment(offer) &&
        offer->min_instances == BLANK && offer->max_instances == BLANK && implied >= 1 &&
        implied < 1e5 && fabs(usd / readings[0] / implied - 1) < 0.002) {
        quote->instances = offer->min_instances = offer->max_instances = (int)implied;
        return true;
    }
    return readings[0] <= 0 ||
           quote_fail(quote, cell,
                      "disagrees with %.60s '%.60s', which comes to $%s for %s; correct one",
                      quote->price.heading->title, quote->price.text,
                      number_grouped(readings[0], 0).text, number_of(instances, "node").text);
}

/* "$14,600" without quotes spills into the next column. */
static bool check_commas(const struct quote *quote)
{
    const struct grid_row *row = quote->row;
    const struct sheet *sheet = quote->sheet->sheet;
    for (size_t c = 1; sheet->delimiter == ',' && c < row->count && c < sheet->header.count; c++) {
        const char *rest = row->cells[c];
        const char *first = row->cells[c - 1] + (row->cells[c - 1][0] == '$');
        enum quote_field field = quote->sheet->headings[c].field;
        bool is_prose = field == QUOTE_UNKNOWN || (field >= QUOTE_SLA && field <= QUOTE_NOTES);
        if (is_prose &&
            quote_fields[quote->sheet->headings[c - 1].field].kind == HEADING_OF_NUMBERS &&
            (first != row->cells[c - 1] ||
             (field && quote->sheet->headings[c - 1].field == QUOTE_PRICE)) &&
            first[0] && !first[strspn(first, "0123456789")] && strspn(rest, "0123456789") == 3 &&
            (!rest[3] || rest[3] == '.'))
            return error_set(quote->err,
                             "'%.60s,%.60s' is cut in two by its comma; put it in quotes",
                             row->cells[c - 1], rest);
    }
    return true;
}

bool quote_reconcile(struct quote *quote)
{
    const struct heading *own = quote->price.heading;
    for (int i = 0; offer_is_priced(&quote->offer) && i < quote->sheet->price_count; i++) {
        struct cell cell = quote_cell_at(quote, quote->sheet->prices[i]);
        double usd = quote_is_sum(cell.heading) && quote_same_deal(cell.heading, own)
                         ? usd_in(quote, cell)
                         : (double)NAN;
        if (usd > 0 && !check_sum(quote, cell, usd))
            return false;
    }
    if (own->is_effective && quote->offer.upfront_micros > 0)
        return quote_fail(
            quote, quote->price,
            "may have the upfront payment spread over it; give the rate that is billed");
    return check_commas(quote);
}

const char *quote_difference(const struct offer *a, const struct offer *b, const char *const *but)
{
    static const char *const prose[] = {"notes", "source", "original_price", "as_of", NULL};
    for (const struct column *c = offer_record.columns;
         c < offer_record.columns + offer_record.column_count; c++) {
        struct label one;
        struct label other;
        if (text_choice(prose, c->name) < 0 && text_choice(but, c->name) < 0 &&
            !text_equal(record_format(c, a, &one), record_format(c, b, &other)))
            return c->name;
    }
    return NULL;
}
