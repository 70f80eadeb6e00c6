/* How many a quote is for: its quantity, minimum, step, maximum and spares. */
#include <math.h>
#include <string.h>

#include "pricing/quote_row.h"

enum { MOST_INSTANCES = 100000 };

/* A bare count is of whatever the price is for. Beside a price for one GPU, that is safe only for
 * the quantity of a line that names a chip: a minimum, or so many of "8x H100", is as often in
 * nodes. */
bool quote_instances(const struct quote *quote, struct cell cell, const struct amount *amount,
                     double *instances)
{
    enum quote_field field = cell.heading->field;
    enum basis basis = field == QUOTE_GPUS ? BASIS_CHIP : amount->unit.basis;
    enum basis priced = quote->price_unit.basis;
    int64_t chips;
    if (amount->unit.period || amount->unit.currency.code[0] || amount->number.is_percent)
        return quote_fail(quote, cell, "is not a count of nodes or GPUs");
    if (!basis || basis == BASIS_CONTRACT) {
        priced = !priced && quote->has_known_instance ? BASIS_NODE : priced;
        bool follows_price =
            priced == BASIS_NODE || priced == BASIS_RACK ||
            (priced == BASIS_CHIP && field == QUOTE_QUANTITY && !quote->names_machine);
        if (!follows_price && quote->offer.chips_per_instance != 1 && amount->value > 0) {
            static const char *const nouns[QUOTE_FIELD_COUNT] = {
                [QUOTE_QUANTITY] = "quantity", [QUOTE_MIN] = "min",   [QUOTE_STEP] = "step",
                [QUOTE_MAX] = "max",           [QUOTE_RAMP] = "ramp", [QUOTE_SPARES] = "spares"};
            return quote_needs_unit(quote, cell, nouns[field], "in nodes", "in GPUs");
        }
        basis = follows_price ? priced : BASIS_NODE;
        if (basis == BASIS_CHIP && quote->offer.chips_per_instance != 1)
            quote_assume(quote,
                         "'%.60s' is taken to count GPUs, as the price is for one; --map "
                         "'%.60s=nodes' changes that",
                         cell.heading->title, cell.heading->title);
    }
    *instances = amount->value;
    if (basis != BASIS_NODE && !quote_chips_in(quote, cell, basis, &chips))
        return false;
    if (basis != BASIS_NODE)
        *instances *= (double)chips / quote->offer.chips_per_instance;
    if (*instances > (field == QUOTE_MAX ? 1e9 : MOST_INSTANCES))
        return quote_fail(quote, cell, "is too many");
    return (*instances == floor(*instances) && amount->value == floor(amount->value)) ||
           quote_fail(quote, cell, "is not a whole number of nodes");
}

static bool count_in(const struct quote *quote, struct cell cell, int *out)
{
    struct amount amount;
    double instances = 0;
    struct label bare = label_printf("%.*s", (int)strcspn(cell.text, "+"), cell.text);
    if (cell.heading->field == QUOTE_MIN && text_ends_with(cell.text, "+"))
        cell.text = bare.text;
    if (!cell.text[0] || quote_says_none(cell) ||
        phrase_text_is(cell.text, "unlimited|no limit|no min|no max|any"))
        return true;
    if (!quote_amount(quote, cell, "x|min|max|up to|at least", &amount) ||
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
    return count_in(quote, (struct cell){low.text, &heading}, &offer->min_instances) &&
           count_in(quote, (struct cell){high, &heading}, &offer->max_instances);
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
    bool is_fixed = offer->purchase > PURCHASE_SPOT;
    if (quote->instances && offer->min_instances == BLANK && is_fixed)
        offer->min_instances = quote->instances;
    if (quote->instances > 1 && offer->max_instances == BLANK &&
        offer->purchase != PURCHASE_OWNED) {
        offer->max_instances = quote->instances;
        quote_assume(quote, "a quantity is taken as the most that the price holds for; --set "
                            "max_instances=N changes that");
    }
    if (!quote->instances && offer->min_instances > 0 &&
        offer->min_instances == offer->max_instances)
        quote->instances = offer->min_instances;
    if (quote->price_unit.basis == BASIS_RACK && offer->step_instances == BLANK &&
        offer->chips_per_instance > 0 && CHIPS_PER_RACK % offer->chips_per_instance == 0 &&
        offer->chips_per_instance < CHIPS_PER_RACK / 2)
        offer->step_instances = CHIPS_PER_RACK / offer->chips_per_instance;
    return true;
}
