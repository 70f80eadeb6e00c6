/* How much a quote is for, and for how long, in three steps of reading a row:
 *
 *   quote_read_deal    the kind of purchase, the term and any discount
 *   quote_read_counts  the quantity, minimum, step, maximum and spares, all as instances
 *   quote_read_minimum_spend  a minimum in money, once the price is known */
#include <math.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "planner/catalog/discounts.h"
#include "pricing/batch/names.h"
#include "pricing/quotes/row.h"

enum { MAX_TERM_YEARS = MAX_TERM_MONTHS / 12 };

static bool set_term(struct quote *quote, struct cell cell, struct deal deal)
{
    struct offer *offer = &quote->offer;
    if (!deal.term_unit && deal.term <= MAX_TERM_YEARS)
        return quote_needs_unit(quote, cell, "term", "in months", "in years");
    double hours = deal.term * period_hours(deal.term_unit ? deal.term_unit : PERIOD_MONTH);
    double months = hours / HOURS_PER_MEAN_MONTH;
    if (months > MAX_TERM_MONTHS)
        return quote_fail(quote, cell, "is longer than %d months", MAX_TERM_MONTHS);
    if (offer_is_block(offer)) {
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

static bool refuse_kind(const struct quote *quote, struct cell cell)
{
    const char *names[PURCHASE_KIND_COUNT + 1] = {0};
    struct buffer list = {0};
    for (int kind = 0, count = 0; kind < PURCHASE_KIND_COUNT; kind++)
        if (purchase_types[kind].billing != BILLED_BY_TOKEN)
            names[count++] = purchase_names[kind];
    text_list_choices(names, &list);
    quote_fail(quote, cell, "is not one of %s; say which with --map '%.60s=KIND'",
               buffer_text(&list), cell.text);
    buffer_free(&list);
    return false;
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
        return refuse_kind(quote, cell);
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

bool quote_read_end(struct quote *quote)
{
    struct cell cell = quote_cell(quote, QUOTE_END);
    struct date start = {0};
    struct date end = {0};
    if (!quote_date(quote, cell, &end) ||
        (end.day && !quote_date(quote, quote_cell(quote, QUOTE_START), &start)))
        return false;
    if (!end.day || (!start.day && quote->offer.term_months > 0))
        return true;
    if (!start.day || end.day <= start.day)
        return quote_fail(quote, cell, "has no start date before it");
    double months = (end.day - start.day + 1) / (365.25 / 12);
    bool is_whole = fabs(months - round(months)) < 0.15 && !offer_is_block(&quote->offer);
    return set_term(quote, cell,
                    is_whole ? (struct deal){PURCHASE_BLANK, round(months), PERIOD_MONTH}
                             : (struct deal){PURCHASE_BLANK, end.day - start.day + 1, PERIOD_DAY});
}

bool quote_read_deal(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct deal own = quote->price.heading->deal;
    offer->purchase = own.purchase;
    struct phrase kind = phrase_of(quote_cell(quote, QUOTE_PURCHASE).text);
    enum purchase_kind in_row = deal_take(&kind).purchase;
    if (own.purchase == PURCHASE_BLANK && purchase_billing(in_row) == BILLED_BY_TERM)
        offer->purchase = in_row;
    bool is_settled = (own.term > 0 && quote->sheet->price_count > 1) ||
                      (own.purchase != PURCHASE_BLANK && !offer_is_commitment(offer));
    if (own.term > 0 && !set_term(quote, quote->price, own))
        return false;
    struct cell term = quote_cell(quote, QUOTE_TERM);
    struct phrase term_words = phrase_of(term.text);
    if (is_settled && quote->sheet->price_count == 1 && deal_of_term(term, &term_words).term > 0)
        return quote_fail(quote, term,
                          "does not go with '%.60s'; give the price for that term, or its discount",
                          quote->price.heading->title);
    if (!is_settled &&
        !(read_deal_cell(quote, QUOTE_PURCHASE) && read_deal_cell(quote, QUOTE_TERM)))
        return false;
    if ((!is_settled && !quote_read_end(quote)) || !quote_read_phase(quote))
        return false;
    if (offer->purchase == PURCHASE_BLANK && offer->term_months == BLANK &&
        quote->sheet->sells_hardware && !quote->price.heading->unit.period &&
        !strchr(quote->price.text, '/') && !quote_cell(quote, QUOTE_UNIT).text[0])
        offer->purchase = PURCHASE_OWNED;
    if (offer->purchase == PURCHASE_BLANK && offer->term_months > 0)
        offer->purchase = PURCHASE_RESERVED;
    if (!read_discount(quote))
        return false;
    return offer->purchase != PURCHASE_BLANK ||
           (offer_is_discount(offer) && !quote->price.text[0]) ||
           error_set(quote->err,
                     "purchase: the sheet gives no term and no kind of purchase; give what the "
                     "vendor offered, with --set term=MONTHS or --set purchase=KIND");
}

enum { MAX_INSTANCES = 100000 };

/* A bare count is of whatever the price is for. Beside a price for one GPU, that is safe only for
 * the quantity of a line that names a chip: a minimum, or so many of "8x H100", is as often in
 * nodes. */
static bool settle_bare_count(const struct quote *quote, struct cell cell,
                              const struct amount *amount, enum basis *basis)
{
    enum quote_field field = cell.heading->field;
    enum basis priced = quote->price_unit.basis;
    priced = !priced && quote->has_known_instance ? BASIS_NODE : priced;
    bool follows_price = priced == BASIS_NODE || priced == BASIS_RACK ||
                         (priced == BASIS_CHIP && field == QUOTE_QUANTITY && !quote->names_machine);
    if (!follows_price && quote->offer.chips_per_instance != 1 && amount->value > 0) {
        static const char *const nouns[QUOTE_FIELD_COUNT] = {
            [QUOTE_QUANTITY] = "quantity", [QUOTE_MIN] = "min",   [QUOTE_STEP] = "step",
            [QUOTE_MAX] = "max",           [QUOTE_RAMP] = "ramp", [QUOTE_SPARES] = "spares"};
        return quote_needs_unit(quote, cell, nouns[field], "in nodes", "in GPUs");
    }
    *basis = follows_price ? priced : BASIS_NODE;
    if (*basis == BASIS_CHIP && quote->offer.chips_per_instance != 1)
        quote_assume(quote,
                     "'%.60s' is taken to count GPUs, as the price is for one; --map "
                     "'%.60s=nodes' changes that",
                     cell.heading->title, cell.heading->title);
    return true;
}

bool quote_instances(const struct quote *quote, struct cell cell, const struct amount *amount,
                     double *instances)
{
    enum quote_field field = cell.heading->field;
    enum basis basis = field == QUOTE_GPUS ? BASIS_CHIP : amount->unit.basis;
    int64_t chips;
    if (amount->unit.period || amount->unit.currency.code[0] || amount->number.is_percent)
        return quote_fail(quote, cell, "is not a count of nodes or GPUs");
    basis = !basis && field == QUOTE_QUANTITY ? quote->counted : basis;
    if ((!basis || basis == BASIS_CONTRACT) && !settle_bare_count(quote, cell, amount, &basis))
        return false;
    *instances = amount->value;
    if (basis != BASIS_NODE && !quote_chips_in(quote, cell, basis, &chips))
        return false;
    if (basis != BASIS_NODE)
        *instances *= (double)chips / quote->offer.chips_per_instance;
    if (cell.heading->is_bound && basis == BASIS_CHIP)
        *instances = cell.heading->field == QUOTE_MAX ? floor(*instances) : ceil(*instances);
    if (*instances > (field == QUOTE_MAX ? 1e9 : MAX_INSTANCES))
        return quote_fail(quote, cell, "is too many");
    return (*instances == floor(*instances) && amount->value == floor(amount->value)) ||
           quote_fail(quote, cell, "is not a whole number of nodes");
}

#define MINIMUM_WORDS                                                                              \
    "at least|up "                                                                                 \
    "to|x|min|max|moq|order|orders|commitment|commit|spend|quantity|purchase|size|is|required|"    \
    "requires|of"

static bool is_money(struct cell cell)
{
    struct phrase words = phrase_of(cell.text);
    return unit_or(unit_take(&words), cell.heading->unit).currency.code[0];
}

/* It is owed in any case, so it is the fewest nodes that come to it. */
bool quote_read_minimum_spend(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, QUOTE_MIN);
    struct amount amount;
    int64_t micros;
    if (!strpbrk(cell.text, "0123456789") || !is_money(cell))
        return true;
    if (!quote_amount(quote, cell, MINIMUM_WORDS "|over the term|over term", &amount) ||
        !quote_usd(quote, cell, &amount, 1, 1, &micros))
        return false;
    struct paper_total each = contract_paper_total(offer, 1);
    if (micros &&
        (!offer_is_commitment(offer) || offer->ramp[0] || !(each.rent_usd + each.upfront_usd > 0)))
        return quote_fail(quote, cell,
                          "is a minimum spend, which can be costed only for a term at one "
                          "quantity; give the least number of nodes");
    double share =
        period_hours(amount.unit.period)
            ? period_hours(amount.unit.period) / (double)(offer->term_months * HOURS_PER_MEAN_MONTH)
            : 1;
    double nodes =
        micros
            ? ceil((double)micros / MICROS_PER_USD / ((each.rent_usd + each.upfront_usd) * share) -
                   1e-6)
            : 0;
    if (nodes > MAX_INSTANCES || (offer->max_instances > 0 && nodes > offer->max_instances))
        return quote_fail(quote, cell, "takes %.0f nodes, which is more than the row's quantity",
                          nodes);
    offer->min_instances =
        nodes > 0 ? int_max(offer->min_instances, (int)nodes) : offer->min_instances;
    return true;
}

static bool count_in(const struct quote *quote, struct cell cell, int *out)
{
    struct amount amount;
    double instances = 0;
    struct label bare = label_printf("%.*s", (int)strcspn(cell.text, "+"), cell.text);
    if (cell.heading->field == QUOTE_MIN && text_ends_with(cell.text, "+"))
        cell.text = bare.text;
    if (!cell.text[0] || quote_says_none(cell) ||
        (cell.heading->field == QUOTE_MIN && is_money(cell)) ||
        phrase_text_is(cell.text, "unlimited|no limit|no min|no max|any"))
        return true;
    if (!quote_amount(quote, cell, MINIMUM_WORDS, &amount) ||
        !quote_instances(quote, cell, &amount, &instances))
        return false;
    *out = (int)instances;
    return true;
}

static bool read_count(const struct quote *quote, enum quote_field field, int *out)
{
    return count_in(quote, quote_cell(quote, field), out);
}

/* Where the first number ends in "64+" or "64-256", or NULL. */
static const char *span_mark(const char *text)
{
    const char *number = text + strcspn(text, "0123456789");
    const char *end = number + strspn(number, "0123456789,. ");
    return *end == '+' || *end == '-' || text_starts_with(end, "\u2013") ||
                   text_starts_with(end, "to ")
               ? end
               : NULL;
}

bool quote_is_span(struct cell cell)
{
    struct phrase words = phrase_of(cell.text);
    return span_mark(cell.text) || phrase_has(&words, "min|max|up to|at least");
}

bool quote_is_total(struct cell cell)
{
    struct phrase words = phrase_of(cell.heading->title);
    return phrase_has(&words, "total");
}

/* A unit at its end holds for both bounds: "64-256 GPUs". */
static bool read_span(struct quote *quote, struct cell cell)
{
    struct offer *offer = &quote->offer;
    struct phrase words = phrase_of(cell.text);
    const char *mark = span_mark(cell.text);
    if (!mark)
        return count_in(quote, cell,
                        phrase_has(&words, "max|up to") ? &offer->max_instances
                                                        : &offer->min_instances);
    struct heading heading = *cell.heading;
    struct label low = label_printf("%.*s", (int)(mark - cell.text), cell.text);
    const char *high = mark + strcspn(mark, "0123456789");
    heading.unit = unit_or(unit_take(&words), heading.unit);
    if ((*mark == '+') != !high[0])
        return quote_fail(quote, cell, "is not a count, or a range such as 64-256");
    heading.is_bound = true;
    heading.unit.basis = heading.field == QUOTE_GPUS ? BASIS_CHIP : heading.unit.basis;
    struct heading top = heading;
    top.field = top.unit.basis ? QUOTE_MAX : top.field;
    return count_in(quote, (struct cell){low.text, &heading}, &offer->min_instances) &&
           count_in(quote, (struct cell){high, &top}, &offer->max_instances);
}

static bool read_order(struct quote *quote, struct cell cell)
{
    int count = 0;
    if (quote_is_span(cell))
        return read_span(quote, cell);
    if (!count_in(quote, cell, &count))
        return false;
    if (count && quote->instances && count != quote->instances)
        return quote_fail(quote, cell, "is %d nodes, but the row's quantity is %d", count,
                          quote->instances);
    quote->instances = int_max(quote->instances, count);
    return true;
}

static bool read_quantity(struct quote *quote)
{
    struct cell gpus = quote_cell(quote, QUOTE_GPUS);
    struct phrase words = phrase_of(gpus.text);
    struct heading in_name = {"the count in the chip's name", QUOTE_GPUS};
    struct label ordered = label_printf("%d", quote->chips_ordered);
    bool gives_node_size = phrase_number(&words, 0) == quote->offer.chips_per_instance &&
                           !quote_is_total(gpus) && !quote_is_span(gpus);
    /* A quantity of one GPU is a price list's way to give a unit price. */
    bool is_unit_price = quote->price_unit.basis == BASIS_CHIP &&
                         text_equal(quote_cell(quote, QUOTE_QUANTITY).text, "1") &&
                         !quote_cell(quote, QUOTE_QUANTITY).heading->unit.basis;
    if ((!is_unit_price && !read_order(quote, quote_cell(quote, QUOTE_QUANTITY))) ||
        (!gives_node_size && !read_order(quote, gpus)) ||
        (quote->chips_ordered && !read_order(quote, (struct cell){ordered.text, &in_name})))
        return false;
    if (!quote->instances && gives_node_size && quote->price_unit.basis == BASIS_CONTRACT &&
        !quote->has_known_instance && !quote_cell(quote, QUOTE_CHIPS_PER_INSTANCE).text[0])
        return quote_fail(quote, gpus, "could be a node's or the order's; give --set nodes=N");
    return true;
}

static bool read_spares(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, QUOTE_SPARES);
    struct amount amount;
    double spares = 0;
    if (!cell.text[0] || quote_says_none(cell))
        return true;
    if (!quantity_number(cell.text).text[0])
        return quote_keep_as_note(quote, cell);
    if (!quote_amount(quote, cell,
                      "hot|cold|spares|spare|free|included|no charge|at no cost|not|"
                      "billed|charged|paid|unbilled",
                      &amount))
        return false;
    if (phrase_has(&amount.words, "not included|not free"))
        return quote_fail(quote, cell, "is unclear; write it like '2, billed', or none");
    if (phrase_has(&amount.words, "free|included|no|not|unbilled"))
        offer->spares_billed = ANSWER_NO;
    else if (phrase_has(&amount.words, "billed|charged|paid"))
        offer->spares_billed = ANSWER_YES;
    bool is_share = amount.number.is_percent || amount.unit.is_percent;
    if (is_share && !quote->instances)
        return offer->spares_billed != ANSWER_YES
                   ? quote_keep_as_note(quote, cell)
                   : quote_fail(quote, cell,
                                "is a share, and the row has no quantity; give --set nodes=N");
    amount.unit.basis = amount.unit.basis ? amount.unit.basis : BASIS_NODE;
    if (!(is_share ? quote_share : quote_instances)(quote, cell, &amount, &spares))
        return false;
    offer->spare_instances = (int)ceil(spares * (is_share ? quote->instances : 1) - 1e-9);
    return true;
}

bool quote_read_counts(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    if (!read_quantity(quote) || !read_count(quote, QUOTE_MIN, &offer->min_instances) ||
        !read_count(quote, QUOTE_STEP, &offer->step_instances) ||
        !read_count(quote, QUOTE_MAX, &offer->max_instances) || !read_spares(quote) ||
        !quote_read_ramp(quote, QUOTE_RAMP))
        return false;
    bool is_fixed =
        offer->purchase != PURCHASE_BLANK && !offer_is_on_demand(offer) && !offer_is_spot(offer);
    if (quote->instances && offer->min_instances == BLANK && is_fixed)
        offer->min_instances = quote->instances;
    if (quote->instances > 1 && offer->max_instances == BLANK && !offer_is_owned(offer))
        offer->max_instances = quote->instances;
    if (!quote->instances && offer->min_instances > 0 &&
        offer->min_instances == offer->max_instances)
        quote->instances = offer->min_instances;
    if (quote->price_unit.basis == BASIS_RACK && offer->step_instances == BLANK &&
        offer->chips_per_instance > 0 && CHIPS_PER_RACK % offer->chips_per_instance == 0 &&
        offer->chips_per_instance < CHIPS_PER_RACK / 2)
        offer->step_instances = CHIPS_PER_RACK / offer->chips_per_instance;
    return true;
}

int64_t quote_term_hours(const struct quote *quote)
{
    const struct offer *offer = &quote->offer;
    struct contract contract;
    struct error ignored;
    int64_t instance_months = 0;
    if (quote->phase.first != BLANK)
        return 0;
    if (offer_is_block(offer))
        return (int64_t)quote->instances * int_max(0, offer->max_days) * HOURS_PER_DAY;
    if (!contract_read(offer, &contract, &ignored))
        return 0;
    for (int m = 0; m < offer->term_months; m++)
        instance_months +=
            contract.instances.count ? ramp_at(&contract.instances, m, 0) : quote->instances;
    return instance_months * HOURS_PER_MEAN_MONTH;
}
