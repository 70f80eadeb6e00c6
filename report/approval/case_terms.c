/* The terms that an approver signs for, seller by seller. A contract's own figures are exact, so
 * that they can be checked against the paper. */
#include <stdlib.h>

#include "planner/catalog/price_check.h"
#include "planner/ledger/signing.h"
#include "report/approval/case_parts.h"
#include "report/describe/describe.h"
#include "report/describe/offer_terms.h"

/* What is signed of one purchase. */
struct deal {
    struct ledger_sink sink;
    const struct plan *plan;
    const struct purchase *purchase;
    struct signing signing;
    int64_t past_horizon_cents;             /* its rent for the months past it */
    int64_t ahead_cents[MAX_LEDGER_MONTHS]; /* by month, what is paid ahead less what is used up */
};

static void take_row(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct deal *deal = (struct deal *)sink;
    bool is_rent = row->category == CATEGORY_UNUSED || row->category == CATEGORY_UPFRONT;
    if (is_rent && row->month >= deal->plan->horizon_months)
        deal->past_horizon_cents += row->expense_cents;
    if (is_rent || row->category == CATEGORY_PREPAYMENT)
        deal->ahead_cents[row->month] += row->cash_cents - row->expense_cents;
}

static struct label day_before(const struct plan *plan, int month)
{
    return date_label((struct date){month_first_day(month_plus(plan->start, month)).day - 1});
}

static void word_seller(const struct deal *deal, struct buffer *out)
{
    const struct offer *offer = deal->purchase->offer;
    if (offer_is_estimated(offer))
        buffer_printf(out, "A seller still to be found");
    else
        buffer_printf(out, "%s%s%s", describe_provider(offer->provider), offer->name[0] ? " " : "",
                      offer->name);
}

static void word_goods(const struct deal *deal, struct buffer *out)
{
    const struct offer *offer = deal->purchase->offer;
    buffer_printf(out, "%s%s%s, ",
                  describe_chips(deal->signing.instances * offer->chips_per_instance, offer).text,
                  offer->region[0] ? " in " : "", offer->region);
    if (offer_is_owned(offer))
        buffer_printf(out, "at %s a system",
                      money_cents_compact(offer->upfront_micros / MICROS_PER_CENT).text);
    else
        buffer_printf(out, "at $%.2f a GPU-hour", price_check_usd_per_chip(offer));
}

static void word_source(const struct deal *deal, struct buffer *out)
{
    enum { MAX_SOURCE_WIDTH = 60 };
    const struct offer *offer = deal->purchase->offer;
    int shown = (int)text_fit(offer->source, MAX_SOURCE_WIDTH);
    buffer_printf(out, "%s of %s",
                  offer_is_estimated(offer)       ? "An estimate"
                  : offer->origin == ORIGIN_QUOTE ? "A quote"
                                                  : "A list price",
                  date_label(offer->as_of).text);
    if (shown && !offer_is_estimated(offer))
        buffer_printf(out, ": %.*s%s", shown, offer->source, offer->source[shown] ? "..." : "");
}

static void word_term(const struct deal *deal, struct buffer *out)
{
    const struct plan *plan = deal->plan;
    int first = deal->purchase->first_month;
    struct label start = date_label(month_first_day(month_plus(plan->start, first)));
    if (offer_is_owned(deal->purchase->offer))
        buffer_printf(out, "Owned; in service from %s", start.text);
    else if (offer_is_block(deal->purchase->offer))
        buffer_printf(
            out, "%s from %s",
            number_of(divide_up(deal->purchase->orders->hours, HOURS_PER_DAY), "day").text,
            start.text);
    else
        buffer_printf(out, "%s, from %s to %s",
                      number_of(deal->signing.end_month - first, "month").text, start.text,
                      day_before(plan, deal->signing.end_month).text);
}

static void word_commitment(const struct deal *deal, struct buffer *out)
{
    buffer_printf(out, "%s, used or not, before tax%s",
                  money_cents_full(deal->signing.owed_cents).text,
                  deal->purchase->credit_cents ? " and credits" : "");
}

static void word_past_horizon(const struct deal *deal, struct buffer *out)
{
    if (deal->past_horizon_cents)
        buffer_printf(
            out, "%s of rent is for %s after the plan ends, with no use planned",
            money_cents_full(deal->past_horizon_cents).text,
            number_of(deal->signing.end_month - deal->plan->horizon_months, "month").text);
}

static void word_stated(const struct deal *deal, const char *title, struct buffer *out)
{
    for (size_t i = 0; i < term_count; i++)
        if (text_equal(terms[i].title, title))
            term_write(&terms[i], deal->purchase->offer, out);
}

static void word_prepayment(const struct deal *deal, struct buffer *out)
{
    struct buffer stated = {0};
    word_stated(deal, "prepayment", &stated);
    if (deal->signing.advance_cents)
        buffer_printf(out, "%s, due by %s", money_cents_full(deal->signing.advance_cents).text,
                      date_label(deal->signing.advance_due).text);
    if (deal->signing.advance_cents && stated.length)
        buffer_printf(out, " (%s)", stated.bytes);
    buffer_free(&stated);
}

static void word_minimum(const struct deal *deal, struct buffer *out)
{
    const struct offer *offer = deal->purchase->offer;
    if (offer->min_instances > 0)
        buffer_printf(
            out, "%s (%s)",
            number_of(offer->min_instances, offer_is_owned(offer) ? "system" : "node").text,
            number_of((double)offer->min_instances * offer->chips_per_instance, "GPU").text);
}

/* What has been paid for and not yet received. */
static void word_exposure(const struct deal *deal, struct buffer *out)
{
    int64_t most_cents = deal->signing.advance_cents;
    int64_t ahead_cents = 0;
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        ahead_cents += deal->ahead_cents[m];
        most_cents = ahead_cents > most_cents ? ahead_cents : most_cents;
    }
    if (offer_is_owned(deal->purchase->offer))
        buffer_printf(out, "The %s paid on order, until delivery",
                      money_cents_compact(most_cents).text);
    else if (most_cents)
        buffer_printf(out, "Up to %s paid ahead, and finding other machines",
                      money_cents_compact(most_cents).text);
    else
        buffer_printf(out, "Nothing is paid ahead; other machines would have to be found");
}

/* A line has its own words, or those of one of `terms`. With neither it says `blank`, and if that
 * is NULL for every deal it is left out. */
static const struct {
    const char *title;
    void (*word)(const struct deal *deal, struct buffer *out);
    const char *term;
    const char *blank;
} box[] = {
    {"With", word_seller},
    {"What", word_goods},
    {"Price from", word_source},
    {"Term", word_term},
    {"Commits us to", word_commitment},
    {"Unused", word_past_horizon},
    {"Prepayment", word_prepayment, .blank = "none"},
    {"Payment days", NULL, "payment", NOT_STATED},
    {"Credits", NULL, "credits", "none"},
    {"Minimum", word_minimum, .blank = NOT_STATED},
    {"Service level (SLA)", NULL, "SLA", NOT_STATED},
    {"Exit rights", NULL, "exit rights", NOT_STATED},
    {"Offer expires", NULL, "valid until", NOT_STATED},
    {"If the vendor fails", word_exposure},
};

static void add_deal(struct business_case *business_case, struct deal *deal, int number)
{
    struct purchase signed_part = signing_purchase(deal->plan, deal->purchase);
    ledger_write(deal->plan, &signed_part, 1, &deal->sink);
    for (size_t i = 0; i < COUNT_OF(box); i++) {
        struct buffer text = {0};
        if (box[i].word)
            box[i].word(deal, &text);
        else
            word_stated(deal, box[i].term, &text);
        if (!text.length && box[i].blank)
            buffer_printf(&text, "%s", box[i].blank);
        struct case_term term = {number, box[i].title, buffer_finish(&text, &business_case->arena)};
        LIST_APPEND(&business_case->terms, term);
    }
}

static int by_amount(const void *left, const void *right)
{
    const struct deal *a = left;
    const struct deal *b = right;
    int order = (a->signing.owed_cents < b->signing.owed_cents) -
                (a->signing.owed_cents > b->signing.owed_cents);
    return order ? order : (int)(a->purchase - b->purchase);
}

void case_add_terms(struct business_case *business_case, const struct plan *plan,
                    const struct option *option)
{
    struct deal *deals = alloc_zeroed((size_t)option->purchase_count + 1, sizeof *deals);
    for (int i = 0; i < option->purchase_count; i++)
        deals[i] = (struct deal){
            {take_row}, plan, &option->purchases[i], signing_of(plan, &option->purchases[i])};
    qsort(deals, (size_t)option->purchase_count, sizeof *deals, by_amount);
    for (int i = 0; i < option->purchase_count && deals[i].signing.owed_cents > 0; i++)
        add_deal(business_case, &deals[i], i + 1);
    free(deals);
}
