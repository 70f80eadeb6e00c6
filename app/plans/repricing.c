/* The same choice is repriced in two steps. Ranking only its own offers, on their approved terms,
 * gives its orders again. Those orders then go through the ledger with today's offers. */
#include "app/plans/repricing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/warnings.h"
#include "report/describe/describe.h"

static const char *next_key(const struct diff *diff)
{
    return diff->count ? "to" : "from";
}

void diff_add_approved(struct diff *diff, const struct approval *approval)
{
    diff_borrow(diff, next_key(diff),
                arena_printf(&diff->notes.arena, "%s, as approved on %s", approval->name,
                             date_label(approval->approved_on).text),
                &approval->book);
}

void diff_add_option(struct diff *diff, const char *name, const struct result *result,
                     const struct option *option)
{
    diff_take(diff, next_key(diff),
              arena_printf(&diff->notes.arena, "%s, option %d", name, option->rank),
              option_book(&result->plan, option));
}

static bool same_product(const struct offer *a, const struct offer *b)
{
    return a->purchase == b->purchase && a->chips_per_instance == b->chips_per_instance &&
           int_max(0, a->term_months) == int_max(0, b->term_months) &&
           (a->origin == ORIGIN_QUOTE) == (b->origin == ORIGIN_QUOTE) &&
           text_equal(a->provider, b->provider) && text_equal(a->instance, b->instance) &&
           text_equal(a->chip, b->chip) && text_equal(a->region, b->region);
}

/* Holdings and per-token services are not among the catalog's offers. */
static bool is_from_catalog(const struct offer *offer)
{
    return !offer_is_per_token(offer) && offer_is_priced(offer);
}

static int likeness(const struct offer *old, const struct offer *offer)
{
    if (!same_product(old, offer) || !offer_is_priced(offer) || offer->facts.not_sold ||
        !offer->facts.hardware)
        return 0;
    return 1 + 8 * (offer->id == old->id) + 4 * text_equal(offer->name, old->name) +
           2 * text_equal(offer->variant, old->variant) +
           ((offer->upfront_micros > 0) == (old->upfront_micros > 0));
}

/* NULL if it has gone. Of equals, the last stored. */
static const struct offer *successor(const struct catalog *catalog, const struct offer *old)
{
    const struct offer *best = NULL;
    int max = 1;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        int score = likeness(old, &catalog->offers.items[i]);
        best = score >= max ? &catalog->offers.items[i] : best;
        max = int_max(max, score);
    }
    return best;
}

static const char *offer_in_words(const struct offer *offer, struct arena *arena)
{
    return arena_printf(arena, "%s's %s for %s %s", offer->provider,
                        offer->origin == ORIGIN_QUOTE ? "quote" : "list price",
                        describe_buy_as(offer).text, offer->chip);
}

/* The old terms, with what today's catalog knows of the machine. */
static void add_as_approved(struct catalog *narrow, const struct offer *old,
                            const struct offer *now)
{
    struct error ignored; /* it was read when the plan was approved */
    struct contract *contract = arena_zeroed(&narrow->text, 1, sizeof *contract);
    struct offer offer = *old;
    offer.list_micros = now->list_micros;
    offer.facts = now->facts;
    offer.facts.contract = contract;
    if (!isnan(old->lead_time_weeks))
        offer.facts.lead_time_weeks = old->lead_time_weeks;
    contract_read(old, contract, &ignored);
    for (size_t i = 0; i < narrow->offers.count; i++)
        if (!narrow->offers.items[i].facts.not_sold &&
            same_product(&narrow->offers.items[i], old) && narrow->offers.items[i].id == old->id)
            return;
    LIST_APPEND(&narrow->offers, offer);
}

/* The rest stay, but not for sale, since holdings take their hardware from them. False if an offer
 * has gone. */
static bool gather_offers(const struct app *app, const struct approval *approval,
                          struct catalog *narrow, struct lines *notes)
{
    bool has_all = true;
    for (size_t i = 0; i < app->catalog.offers.count; i++) {
        LIST_APPEND(&narrow->offers, app->catalog.offers.items[i]);
        narrow->offers.items[i].facts.not_sold = "it is not part of the approved plan";
    }
    for (size_t i = 0; i < approval->offers.count; i++) {
        const struct offer *old = &approval->offers.items[i];
        if (!is_from_catalog(old))
            continue;
        const struct offer *now = successor(&app->catalog, old);
        const char *words = offer_in_words(old, &notes->arena);
        has_all &= now != NULL;
        if (!now)
            lines_add_once(notes,
                           "Its offer has gone: %s is no longer on file, so the same "
                           "choice cannot be priced.",
                           words);
        else if (now->id != old->id)
            lines_add_once(notes,
                           "Its offer has gone: %s is no longer on file. Quote %d, for the "
                           "same machine and term, stands in.",
                           words, now->id);
        if (now)
            add_as_approved(narrow, old, now);
    }
    return has_all;
}

static bool buys_the_same(const struct approval *approval, const struct option *option)
{
    size_t count = approval->offers.count;
    bool is_same = (size_t)option->purchase_count == count;
    for (size_t i = 0; is_same && i < count; i++) {
        bool is_there = false;
        for (size_t j = 0; j < count; j++)
            is_there |= same_product(&approval->offers.items[i], option->purchases[j].offer);
        is_same = is_there;
    }
    return is_same;
}

/* NULL if there is none; of several, the nearest in cost. */
static struct option *find_choice(const struct approval *approval, struct ranking *ranking)
{
    int64_t cents = approval->book.head.ranked_total_cents;
    struct option *best = NULL;
    for (size_t i = 0; i < ranking->options.count; i++) {
        struct option *option = &ranking->options.items[i];
        if (buys_the_same(approval, option) &&
            (!best ||
             llabs(option->totals.total_cents - cents) < llabs(best->totals.total_cents - cents)))
            best = option;
    }
    return best;
}

static void note_risks(const struct app *app, const struct option *option, struct lines *notes)
{
    struct lines warnings = {0};
    warnings_of_prices(app, option, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        lines_add_once(notes, "Of today's prices, %s.", warnings.items[i]);
    lines_free(&warnings);
}

static void note_new_terms(const struct purchase *purchase, const struct offer *now,
                           struct lines *notes)
{
    const struct offer *old = purchase->offer;
    struct lot lots[] = {offer_lot(old), offer_lot(now)};
    if (memcmp(&lots[0], &lots[1], sizeof *lots) != 0 || !text_equal(old->ramp, now->ramp) ||
        now->available_from.day > old->available_from.day ||
        now->facts.lead_time_weeks > old->facts.lead_time_weeks)
        lines_add_once(notes,
                       "The sizes or dates in %s have changed, so the same orders may not be "
                       "possible.",
                       offer_in_words(now, &notes->arena));
}

static void reprice(const struct app *app, const struct result *result, struct option *option,
                    struct diff *out)
{
    for (int i = 0; i < option->purchase_count; i++) {
        struct purchase *purchase = &option->purchases[i];
        const struct offer *now =
            is_from_catalog(purchase->offer) ? successor(&app->catalog, purchase->offer) : NULL;
        if (!now)
            continue;
        note_new_terms(purchase, now, &out->notes);
        purchase->offer = now;
    }
    option->totals = ledger_sum(&result->plan, option->purchases, option->purchase_count);
    note_risks(app, option, &out->notes);
    diff_take(out, "same-choice", "The same choice at today's prices",
              option_book(&result->plan, option));
    struct price_volume_mix pvm = pvm_build(out->sides[0].book, out->sides[1].book);
    if (fabs(pvm.total.gpu_hours[AFTER] - pvm.total.gpu_hours[BEFORE]) >= 1)
        lines_add(&out->notes, "The same choice takes other hours now, as the estimates of speed "
                               "or of spot losses have changed.");
    free(pvm.items);
}

static bool add_same_choice(const struct app *app, const struct approval *approval,
                            const struct scenario *scenario, struct diff *out, struct error *err)
{
    struct app then = *app; /* it shares all but its offers and their text */
    struct catalog *narrow = &then.catalog;
    struct result *result = NULL;
    memset(&narrow->offers, 0, sizeof narrow->offers);
    narrow->text = (struct arena){0};
    then.today = approval->plan.head.today;
    bool ok = !gather_offers(app, approval, narrow, &out->notes) ||
              (result = app_rank(&then, scenario, RANK_ALL, err));
    struct option *option = result ? find_choice(approval, &result->ranking) : NULL;
    if (option)
        reprice(app, result, option, out);
    else if (result)
        lines_add(&out->notes, "With today's hardware data and estimates its offers no longer "
                               "carry the plan in that way, so the same choice cannot be priced.");
    result_free(result);
    free(narrow->offers.items);
    arena_free(&narrow->text);
    return ok;
}

static bool has_started(const struct app *app, const struct approval *approval)
{
    return approval->book.head.start.day < app->today.day;
}

/* Once the start is past nothing could be delivered for it, so lead times count from the approval.
 */
static bool add_best(const struct app *app, const struct approval *approval,
                     const struct scenario *scenario, struct diff *out, struct error *err)
{
    struct app dated = *app;
    dated.today = has_started(app, approval) ? approval->plan.head.today : app->today;
    struct result *result = app_rank(&dated, scenario, RANK_ORDER_ONLY, err);
    if (!result)
        return false;
    const struct option *best = result->ranking.options.items;
    if (result->ranking.options.count) {
        note_risks(app, best, &out->notes);
        if (best->needs)
            lines_add(&out->notes, "Today's best needs you to accept: %s.",
                      describe_needs(best->needs).text);
        diff_take(out, "best-today", "Today's best option", option_book(&result->plan, best));
    } else {
        lines_add(&out->notes, "No offer on file today can carry the plan.");
    }
    result_free(result);
    return true;
}

bool diff_against_today(const struct app *app, const struct approval *approval, struct diff *out,
                        struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    diff_add_approved(out, approval);
    if (has_started(app, approval))
        lines_add(&out->notes,
                  "Its start, %s, is past. Today's prices are put on the same months, as if "
                  "ordered in time; what is signed already keeps its price.",
                  month_label(month_of(approval->book.head.start)).text);
    bool ok = approval_scenario(app, approval, scenario, err) &&
              add_same_choice(app, approval, scenario, out, err) &&
              add_best(app, approval, scenario, out, err);
    free(scenario);
    return ok;
}
