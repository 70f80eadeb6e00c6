/* How a quote is bought: its kind of purchase, its term and any discount. */
#include <math.h>

#include "planner/discounts.h"
#include "pricing/names.h"
#include "pricing/quote_row.h"

enum { LONGEST_TERM_YEARS = LONGEST_TERM_MONTHS / 12 };

static bool set_term(struct quote *quote, struct cell cell, struct deal deal)
{
    struct offer *offer = &quote->offer;
    if (!deal.term_unit && deal.term <= LONGEST_TERM_YEARS)
        return quote_needs_unit(quote, cell, "term", "in months", "in years");
    double hours = deal.term * period_hours(deal.term_unit ? deal.term_unit : PERIOD_MONTH);
    double months = hours / HOURS_PER_MEAN_MONTH;
    if (months > LONGEST_TERM_MONTHS)
        return quote_fail(quote, cell, "is longer than %d months", LONGEST_TERM_MONTHS);
    if (offer->purchase == PURCHASE_CAPACITY_BLOCK) {
        offer->max_days = (int)ceil(hours / HOURS_PER_DAY);
        return true;
    }
    if (round(months) < 1 || fabs(months - round(months)) > 0.02 * months)
        return quote_fail(quote, cell,
                          "is not a whole number of months; for a short booking, give "
                          "--set purchase=capacity-block");
    if (offer->term_months > 0 && offer->term_months != (int)round(months))
        return quote_fail(quote, cell, "disagrees with the row's term of %d months",
                          offer->term_months);
    offer->term_months = (int)round(months);
    return true;
}

static struct deal deal_of_term(struct cell cell, struct phrase *words)
{
    if (quote_says_none(cell) || phrase_is(words, "hour|0|0 month")) {
        words->count = 0;
        return (struct deal){.purchase =
                                 cell.heading->is_own ? PURCHASE_BLANK : PURCHASE_ON_DEMAND};
    }
    if (phrase_is(words, "month|month to month|year")) {
        enum period unit = phrase_is(words, "year") ? PERIOD_YEAR : PERIOD_MONTH;
        words->count = 0;
        return (struct deal){PURCHASE_BLANK, 1, unit};
    }
    struct quantity quantity = quantity_of(cell.text);
    struct decimal number;
    struct error ignored;
    struct deal deal = deal_take(words);
    if (deal.term_unit || quantity.words.count ||
        !decimal_parse(quantity.number.text, DECIMAL_LIKELY_POINT, &number, &ignored))
        return deal;
    words->count = number.digits < 0 || number.is_percent;
    return (struct deal){PURCHASE_BLANK, decimal_value(number), cell.heading->unit.period};
}

/* Either column may hold both: "Reserved, 1 year". */
static bool read_deal_cell(struct quote *quote, enum quote_field field)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, field);
    struct phrase words = phrase_of(cell.text);
    if (!cell.text[0])
        return true;
    if (phrase_take(&words, "all upfront|fully prepaid"))
        offer->prepay_share = 1;
    phrase_take(&words, "no upfront");
    struct deal deal = field == QUOTE_TERM ? deal_of_term(cell, &words) : deal_take(&words);
    if ((words.count || cell.text[0] == '-' || quote_is_bound(cell.text)) && field == QUOTE_TERM)
        return quote_fail(quote, cell, "is not a term; write it like 12 months, 3 years or none");
    if (words.count)
        return quote_fail(quote, cell,
                          "is not one of on-demand, spot, reserved, savings-plan, "
                          "capacity-block or owned; say which with --map '%.60s=reserved'",
                          cell.text);
    if (offer->purchase == PURCHASE_BLANK)
        offer->purchase = deal.purchase;
    return deal.term == 0 || set_term(quote, cell, deal);
}

static bool has_list_price(const struct quote *quote, struct offer discount)
{
    const struct catalog *known = quote->sheet->batch->known;
    discount.provider = names_provider(known, quote_cell(quote, QUOTE_PROVIDER).text);
    discount.region = "";
    for (size_t i = 0; i < known->offers.count; i++)
        if (discount_covers(&discount, &known->offers.items[i]))
            return true;
    return false;
}

static bool read_discount(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, QUOTE_DISCOUNT);
    struct cell on = quote_cell(quote, QUOTE_DISCOUNT_ON);
    struct amount amount;
    if (!cell.text[0] || quote_says_none(cell))
        return true;
    struct phrase words = phrase_of(on.text[0] ? on.text : cell.text);
    offer->discount_on = deal_take(&words).purchase;
    if (on.text[0] && offer->discount_on == PURCHASE_BLANK)
        return quote_fail(quote, on, "is not a kind of purchase, such as on-demand or reserved");
    if (!quote_amount(quote, cell, "off|list|prices|price|discount|on demand|reserved|spot",
                      &amount) ||
        !quote_share(quote, cell, &amount, &offer->discount_share))
        return false;
    if (quote->price.text[0] || !offer_is_discount(offer) || !offer_is_commitment(offer) ||
        offer->discount_on != PURCHASE_BLANK)
        return true;
    offer->discount_on = has_list_price(quote, *offer) ? PURCHASE_BLANK : PURCHASE_ON_DEMAND;
    return offer->discount_on != PURCHASE_BLANK ||
           quote_fail(quote, cell,
                      "could be off the on-demand or the %s list price; say which with "
                      "--set discount_on=on-demand or discount_on=%s",
                      purchase_names[offer->purchase], purchase_names[offer->purchase]);
}

bool quote_read_deal(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct deal own = quote->price.heading->deal;
    offer->purchase = own.purchase;
    struct phrase kind = phrase_of(quote_cell(quote, QUOTE_PURCHASE).text);
    if (own.purchase == PURCHASE_BLANK && deal_take(&kind).purchase == PURCHASE_SAVINGS_PLAN)
        offer->purchase = PURCHASE_SAVINGS_PLAN;
    bool is_settled = (own.term > 0 && quote->sheet->price_count > 1) ||
                      (own.purchase != PURCHASE_BLANK && !offer_is_commitment(offer));
    if (own.term > 0 && !set_term(quote, quote->price, own))
        return false;
    if (!is_settled &&
        !(read_deal_cell(quote, QUOTE_PURCHASE) && read_deal_cell(quote, QUOTE_TERM)))
        return false;
    if (offer->purchase == PURCHASE_BLANK && offer->term_months > 0)
        offer->purchase = PURCHASE_RESERVED;
    if (!read_discount(quote))
        return false;
    return offer->purchase != PURCHASE_BLANK ||
           (offer_is_discount(offer) && !quote->price.text[0]) ||
           error_set(quote->err, "purchase: is blank and there is no term; write on-demand, spot, "
                                 "reserved or another kind, or give --set purchase=on-demand");
}
