/* The same choice is the approval's own portfolio, put on the offers that stand for its own today
 * and costed by the ledger. Nothing is searched for and nothing is sized again. */
#include "app/plans/repricing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/plans/successors.h"
#include "app/warnings.h"
#include "planner/ledger/dispatch.h"
#include "planner/procure/limits.h"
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

static const char *offer_in_words(const struct offer *offer, struct arena *arena)
{
    return arena_printf(arena, "%s's %s for %s %s", offer->provider,
                        offer->origin == ORIGIN_QUOTE ? "quote" : "list price",
                        describe_buy_as(offer).text,
                        offer_is_per_token(offer) ? offer_item(offer) : offer->chip);
}

static bool has_new_terms(const struct offer *old, const struct offer *now)
{
    struct lot lots[] = {offer_lot(old), offer_lot(now)};
    return memcmp(&lots[0], &lots[1], sizeof *lots) != 0 || !text_equal(old->ramp, now->ramp) ||
           now->available_from.day > old->available_from.day ||
           now->facts.lead_time_weeks > old->lead_time_weeks;
}

/* False if an offer has gone. */
static bool note_successors(const struct approval *approval, const struct offer *const *offers,
                            struct lines *notes)
{
    bool has_all = true;
    for (size_t i = 0; i < approval->offers.count; i++) {
        const struct offer *old = &approval->offers.items[i];
        const struct offer *now = offers[i];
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
                           "same %s, stands in.",
                           words, now->id, offer_is_per_token(old) ? "model" : "machine and term");
        if (now && has_new_terms(old, now))
            lines_add_once(notes,
                           "The sizes or dates in %s have changed, so the same orders may not be "
                           "possible.",
                           words);
    }
    return has_all;
}

static void note_risks(const struct app *app, const struct option *option, struct lines *notes)
{
    struct lines warnings = {0};
    warnings_of_prices(app, option, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        lines_add_once(notes, "Of today's prices, %s.", warnings.items[i]);
    lines_free(&warnings);
}

static bool carries_all_work(const struct plan *plan, const struct portfolio *portfolio)
{
    struct dispatcher dispatcher = {plan};
    dispatch_all(&dispatcher, portfolio);
    bool is_whole = dispatcher.uses.count > 0;
    for (size_t i = 0; i < dispatcher.uses.count; i++)
        is_whole &= dispatcher.uses.items[i].offer != NULL;
    dispatcher_free(&dispatcher);
    return is_whole;
}

/* A limit that today's prices break is worth a note, and is no reason to hide the figure. */
static void add_costed(const struct app *app, const struct plan *plan,
                       const struct portfolio *portfolio, const struct offer *lead,
                       struct arena *arena, struct diff *out)
{
    struct option option;
    if (!carries_all_work(plan, portfolio)) {
        lines_add(&out->notes, "On today's terms its offers no longer have machines for all of "
                               "the work, so the same choice cannot be priced.");
        return;
    }
    if (!option_of(plan, portfolio, lead, arena, &option)) {
        struct refusal why = {0};
        struct appraisal appraisal =
            appraisal_of(plan, (struct purchases){option.purchases, option.purchase_count}, &why);
        lines_add(&out->notes, "At today's prices the same choice is ruled out: %s.", why.reason);
        if (isinf(appraisal.excess))
            return;
    }
    option.rank = out->sides[0].book->head.rank;
    note_risks(app, &option, &out->notes);
    diff_take(out, "same-choice", "The same choice at today's prices", option_book(plan, &option));
    struct price_volume_mix pvm = pvm_build(out->sides[0].book, out->sides[1].book);
    if (fabs(pvm.total.gpu_hours[AFTER] - pvm.total.gpu_hours[BEFORE]) >= 1)
        lines_add(&out->notes, "The same choice takes other hours now, as the estimates of spot "
                               "losses or the sizes on sale have changed.");
    free(pvm.items);
}

/* What can still be said of an approval whose portfolio is lost. */
static void note_price_changes(const struct approval *approval, const struct offer *const *offers,
                               struct lines *notes)
{
    lines_add(notes, "It was approved by an earlier gpuplan, which did not keep where each piece "
                     "of work runs. That cannot be worked out again, so the same choice cannot be "
                     "priced.");
    for (size_t i = 0; i < approval->offers.count; i++) {
        struct buffer before = {0};
        struct buffer after = {0};
        describe_price(&approval->offers.items[i], &before);
        describe_price(offers[i], &after);
        if (offers[i]->facts.hardware && !offers[i]->facts.is_held &&
            !text_equal(before.bytes, after.bytes))
            lines_add(notes, "A price has moved: %s was %s, and is %s.",
                      offer_in_words(offers[i], &notes->arena), before.bytes, after.bytes);
        buffer_free(&before);
        buffer_free(&after);
    }
}

static bool add_same_choice(const struct app *app, const struct approval *approval,
                            const struct scenario *scenario, struct diff *out, struct error *err)
{
    struct app then = *app;
    then.today = approval->plan.head.today;
    struct result *result = app_prepare(&then, scenario, err);
    if (!result)
        return false;
    struct arena arena = {0};
    struct stored_portfolio recovered = {0};
    struct portfolio portfolio;
    const struct stored_portfolio *stored =
        approval->portfolio.allotments.count ? &approval->portfolio : &recovered;
    const struct offer *const *offers = successors_find(approval, &result->plan, &arena);
    bool has_all = note_successors(approval, offers, &out->notes);
    bool ok = !has_all || stored != &recovered ||
              successors_recover_portfolio(&then, approval, scenario, offers, &recovered, err);
    if (ok && has_all && !stored->allotments.count)
        note_price_changes(approval, offers, &out->notes);
    else if (ok && has_all)
        ok = stored_portfolio_restore(stored, &result->plan, offers, (int)approval->offers.count,
                                      &arena, &portfolio) ||
             error_at(err, approval->name, 0,
                      "the approved plan is damaged (its orders do not fit its scenario); restore "
                      "a backup of the store");
    if (ok && has_all && stored->allotments.count)
        add_costed(app, &result->plan, &portfolio, offers[0], &arena, out);
    stored_portfolio_free(&recovered);
    arena_free(&arena);
    result_free(result);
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
