/* The money in an explanation: each purchase's terms, and its ledger summed by category. */
#include "finance/price_source.h"
#include "report/describe/offer_terms.h"
#include "report/explain/explanation.h"

struct subtotal {
    struct ledger_row first; /* with no purchase while there is none */
    int64_t cash_cents;
    int64_t expense_cents;
    int64_t quantity_thousandths;
    bool has_several_prices;
};

struct subtotals {
    struct ledger_sink sink;
    const struct purchase *purchase;
    struct subtotal by_category[CATEGORY_COUNT];
};

static void add_row(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct subtotals *all = (struct subtotals *)sink;
    if (row->purchase != all->purchase)
        return;
    struct subtotal *sum = &all->by_category[row->category];
    if (!sum->first.purchase)
        sum->first = *row;
    sum->cash_cents += row->cash_cents;
    sum->expense_cents += row->expense_cents;
    sum->quantity_thousandths += row->quantity_thousandths;
    sum->has_several_prices |= row->unit && row->unit_price_micros != sum->first.unit_price_micros;
}

/* What a category's cash is worked out from. */
static void explain_origins(struct explanation *e, const struct subtotal *sum)
{
    const struct ledger_row *row = &sum->first;
    const char *formula = categories[row->category].formula;
    struct buffer source = {0};
    struct date as_of;
    ledger_price_source(e->plan, row, &source, &as_of);
    if (as_of.day)
        buffer_printf(&source, ", as of %s", date_label(as_of).text);
    explain_branch(e, e->item_depth + 1, "formula", "", formula);
    if (row->unit)
        explain_branch(e, e->item_depth + 1, row->unit,
                       number_rounded((double)sum->quantity_thousandths / THOUSANDTHS).text,
                       "the sum of the ledger's months");
    if (row->unit && !sum->has_several_prices)
        explain_branch(e, e->item_depth + 1, "price of each",
                       money_micros_full(row->unit_price_micros).text, buffer_text(&source));
    else
        explain_branch(e, e->item_depth + 1, "source", "", buffer_text(&source));
    explain_uses(e, formula);
    buffer_free(&source);
}

static void explain_category(struct explanation *e, const struct plan *plan,
                             const struct subtotal *sum)
{
    const struct ledger_row *row = &sum->first;
    const struct category_traits *category = &categories[row->category];
    struct buffer basis = {0};
    bool shows_figures = row->unit && !sum->has_several_prices;
    if (shows_figures)
        buffer_printf(&basis, "%s %s x %s",
                      number_grouped((double)sum->quantity_thousandths / THOUSANDTHS,
                                     sum->quantity_thousandths % THOUSANDTHS ? 3 : 0)
                          .text,
                      row->unit, money_micros_full(row->unit_price_micros).text);
    if (!shows_figures || row->category == CATEGORY_POWER || row->category == CATEGORY_UNUSED)
        buffer_join(&basis, ": ", category->formula);
    if (sum->expense_cents != sum->cash_cents)
        buffer_printf(&basis, "; as expense, %s", money_cents_full(sum->expense_cents).text);
    if (row->rate || row->assumption) {
        struct date as_of;
        buffer_printf(&basis, " (%s%s", row->rate ? row->rate->item : "", row->rate ? "; " : "");
        ledger_price_source(plan, row, &basis, &as_of);
        buffer_printf(&basis, "%s%s)", row->rate && as_of.day ? ", " : "",
                      row->rate ? date_label(as_of).text : "");
    }
    explain_item(e, category->name, money_cents_full(sum->cash_cents), "%s", buffer_text(&basis));
    explain_origins(e, sum);
    buffer_free(&basis);
}

static void explain_terms(struct explanation *e, const struct plan *plan,
                          const struct purchase *purchase)
{
    const struct offer *offer = purchase->offer;
    bool is_owned = offer_is_owned(offer);
    struct lot lot = offer_lot(offer);
    explain_item(e, is_owned ? "price a system" : "price an instance-hour",
                 money_micros_full(is_owned ? offer->upfront_micros : offer->hourly_micros),
                 "%s, as of %s: %s", origin_names[offer->origin], date_label(offer->as_of).text,
                 offer->source);
    explain_item(
        e, "most held", number_of(purchase->instances, is_owned ? "system" : "instance"),
        "%s each%s", number_of(offer->chips_per_instance, "chip").text,
        lot.min > 1 ? label_printf("; sold from %d, in steps of %d", lot.min, lot.step).text : "");
    for (int i = 0; i < purchase->order_count; i++) {
        const struct order *order = &purchase->orders[i];
        explain_item(e,
                     label_printf("from %s", plan_month_label(plan, order->first_month).text).text,
                     number_of(order->instances, is_owned ? "system" : "instance"), "%s %s",
                     is_owned ? "in service for" : "owed for",
                     number_of((double)order->hours / HOURS_PER_DAY, "day").text);
    }
}

static void explain_quoted_terms(struct explanation *e, const struct offer *offer)
{
    for (size_t i = 0; !offer_is_listed(offer) && i < term_count; i++) {
        struct buffer text = {0};
        term_write(&terms[i], offer, &text);
        if (text.length || terms[i].is_asked_for)
            explain_item(e, terms[i].title, (struct label){""}, "%s",
                         text.length ? text.bytes : NOT_STATED);
        buffer_free(&text);
    }
}

void explain_cost(struct explanation *e, const struct plan *plan, const struct option *option)
{
    for (int i = 0; i < option->purchase_count; i++) {
        const struct purchase *purchase = &option->purchases[i];
        const struct offer *offer = purchase->offer;
        struct subtotals sums = {.sink = {add_row}, .purchase = purchase};
        ledger_write(plan, option->purchases, option->purchase_count, &sums.sink);
        explain_section(
            e, "Cost of %s %s, %s%s%s%s", offer->provider, offer->instance,
            purchase->role == ROLE_HELD ? "already paid for" : describe_buy_as(offer).text,
            offer->region[0] ? ", " : "", offer->region,
            purchase->role == ROLE_MAIN ? ""
                                        : label_printf(" (%s)", role_names[purchase->role]).text);
        explain_headline(e, money_cents_full(purchase->total_cents), "this purchase's cash");
        if (offer_is_priced(offer) && !offer->facts.service)
            explain_terms(e, plan, purchase);
        for (int category = 0; category < CATEGORY_COUNT; category++)
            if (sums.by_category[category].first.purchase)
                explain_category(e, plan, &sums.by_category[category]);
        explain_item(e, "all cash", money_cents_full(purchase->total_cents), "%s", "");
        explain_quoted_terms(e, offer);
    }
}
