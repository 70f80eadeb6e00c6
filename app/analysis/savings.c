#include "app/analysis/savings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/analysis/levers.h"
#include "base/text/money.h"
#include "scenarios/assign.h"

/* A smaller saving may be no more than two searches' luck. */
#define WORTH_LISTING_SHARE 0.005
/* With more workloads, a lever is pulled on them all at once. */
enum { MOST_PULLED_APART = 3 };

/* NULL if nothing carries the changed plan without a further need. */
static struct result *plan_with(const struct question *base, const struct lines *settings,
                                enum ranking_depth depth)
{
    struct scenario *changed = scenario_copy(&base->result->plan.scenario);
    struct error err;
    bool ok = true;
    for (size_t i = 0; ok && i < settings->count; i++)
        ok = scenario_assign(changed, settings->items[i], &err);
    struct result *result = ok ? what_if_changed(base, changed, depth, &err) : NULL;
    free(changed);
    if (what_if_winner(result) &&
        !(what_if_winner(result)->needs & ~what_if_winner(base->result)->needs))
        return result;
    result_free(result);
    return NULL;
}

static void cut_free(struct cut *saving)
{
    lines_free(&saving->settings);
    lines_free(&saving->losses);
}

static int64_t saved_by(const struct savings *savings, const struct result *result)
{
    return result ? savings->total_cents - what_if_winner(result)->totals.total_cents : 0;
}

static void try_lever(const struct question *base, struct cut saving, struct savings *savings)
{
    lever_pull(&base->result->plan.scenario, &saving);
    struct result *result =
        saving.settings.count ? plan_with(base, &saving.settings, RANK_FIRST_WELL) : NULL;
    saving.cents = saved_by(savings, result);
    result_free(result);
    if ((double)saving.cents <= WORTH_LISTING_SHARE * (double)savings->total_cents) {
        cut_free(&saving);
        return;
    }
    LIST_APPEND(&savings->list, saving);
    struct cut *place = &savings->list.items[savings->list.count - 1];
    for (; place > savings->list.items && place[-1].cents < saving.cents; place--)
        *place = place[-1];
    *place = saving;
}

static bool is_reached(const struct savings *savings)
{
    return (double)savings->together.cents >= savings->target_share * (double)savings->total_cents;
}

/* Savings overlap, so each is planned on top of those before it, and kept only if it adds. */
static void combine(const struct question *base, struct savings *savings)
{
    struct result *so_far = NULL;
    for (size_t i = 0; i < savings->list.count && !is_reached(savings); i++) {
        struct cut next = {.lever = savings->list.items[i].lever, savings->list.items[i].workload};
        lines_add_all(&next.settings, &savings->together.settings);
        lines_add_all(&next.losses, &savings->together.losses);
        lever_pull(&(so_far ? so_far : base->result)->plan.scenario, &next);
        struct result *result = plan_with(base, &next.settings, RANK_FIRST_WELL);
        next.cents = saved_by(savings, result);
        bool adds = (double)(next.cents - savings->together.cents) >
                    WORTH_LISTING_SHARE * (double)savings->total_cents;
        cut_free(adds ? &savings->together : &next);
        result_free(adds ? so_far : result);
        savings->together = adds ? next : savings->together;
        so_far = adds ? result : so_far;
    }
    result_free(so_far);
}

struct savings savings_find(const struct question *q, double target_share)
{
    const struct scenario *scenario = &q->result->plan.scenario;
    struct savings savings = {.target_share = target_share};
    struct error err;
    struct result *lifted = !what_if_winner(q->result) && !isnan(scenario->limits.budget_usd)
                                ? what_if(q, "limits.budget_usd", "", RANK_ORDER_ONLY, &err)
                                : NULL;
    struct question base = {q->app, lifted ? lifted : q->result};
    const struct option *first = what_if_winner(base.result);
    savings.total_cents = first ? first->totals.total_cents : 0;
    savings.is_over_budget = lifted != NULL;
    if (lifted && first && isnan(target_share))
        savings.target_share =
            1 - 100 * scenario->limits.budget_usd /
                    (double)(first->totals.total_cents + first->totals.resale_cents);
    for (size_t lever = 0; savings.total_cents > 0 && lever < lever_count; lever++) {
        bool is_apart =
            lever_is_for_workloads(lever) && scenario->workload_count <= MOST_PULLED_APART;
        what_if_tell(q, lever, lever_count + 3 * (size_t)!isnan(savings.target_share));
        for (int w = 0; w < (is_apart ? scenario->workload_count : 1); w++)
            try_lever(&base, (struct cut){.lever = lever, is_apart ? w : BLANK}, &savings);
    }
    if (!isnan(savings.target_share))
        combine(&base, &savings);
    result_free(lifted);
    return savings;
}

void savings_free(struct savings *savings)
{
    for (size_t i = 0; i < savings->list.count; i++)
        cut_free(&savings->list.items[i]);
    cut_free(&savings->together);
    free(savings->list.items);
}

void savings_word_largest(const struct question *q, struct buffer *out)
{
    struct savings savings = {.total_cents = what_if_winner(q->result)->totals.total_cents,
                              .target_share = NAN};
    struct cut best = {.cents = INT64_MIN, lever_count, BLANK};
    for (size_t lever = 0; savings.total_cents > 0 && lever < lever_count; lever++) {
        struct cut cut = {.lever = lever, BLANK};
        lever_pull(&q->result->plan.scenario, &cut);
        struct result *draft = cut.settings.count ? plan_with(q, &cut.settings, RANK_DRAFT) : NULL;
        if (draft && saved_by(&savings, draft) > best.cents)
            best = (struct cut){.cents = saved_by(&savings, draft), lever, BLANK};
        result_free(draft);
        cut_free(&cut);
    }
    if (best.lever < lever_count)
        try_lever(q, best, &savings);
    if (savings.list.count) {
        const struct cut *cut = savings.list.items;
        const char *loss = cut->losses.items[0];
        buffer_printf(
            out, "One change saves %s (%.0f%%). %.*s.", money_cents_compact(cut->cents).text,
            100 * (double)cut->cents / (double)savings.total_cents, (int)strcspn(loss, ":"), loss);
    } else if (savings.total_cents > 0) {
        buffer_printf(out, "A quick search found no cut that is worth making.");
    }
    savings_free(&savings);
}

struct table savings_table(const struct savings *savings)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("saves_usd"),
                                                  NUMBER_COLUMN("share"),
                                                  {"gives_up", .min_width = 40},
                                                  {"set", .min_width = 20, .drop_order = 1}};
    struct table table = table_new("savings", columns, COUNT_OF(columns));
    for (const struct cut *s = savings->list.items;
         s && s < savings->list.items + savings->list.count; s++) {
        table_add_cents(&table, s->cents);
        table_add_share(&table, (double)s->cents / (double)savings->total_cents, 0);
        table_add_joined(&table, &s->losses, ". ");
        table_add_joined(&table, &s->settings, " ");
    }
    return table;
}

void savings_verdict(const struct savings *savings, struct buffer *out)
{
    bool has_target = !isnan(savings->target_share);
    const struct cut *told = has_target ? &savings->together : savings->list.items;
    if (savings->is_over_budget)
        buffer_printf(out, "The plan costs %s, which is over its budget. ",
                      money_cents_compact(savings->total_cents).text);
    if (!savings->list.count || !told->losses.count) {
        buffer_printf(out, "Nothing that was tried saves even 1%%.");
        return;
    }
    if (has_target && !is_reached(savings))
        buffer_printf(out, "A cut of %.0f%% is out of reach. ", 100 * savings->target_share);
    buffer_printf(out, "%s %s (%.0f%%) is saved by giving this up.",
                  !has_target           ? "The largest single cut:"
                  : is_reached(savings) ? "Together,"
                                        : "At most",
                  money_cents_compact(told->cents).text,
                  100 * (double)told->cents / (double)savings->total_cents);
    for (size_t i = 0; i < told->losses.count; i++)
        buffer_printf(out, " %s.", told->losses.items[i]);
}

static void put_saving(struct json_writer *json, const struct cut *saving)
{
    struct buffer losses = {0};
    for (size_t i = 0; i < saving->losses.count; i++)
        buffer_join(&losses, ". ", saving->losses.items[i]);
    json_put_lines(json, "set", &saving->settings);
    json_put_literal(json, "saves_usd", money_cents_plain(saving->cents).text);
    json_put_text(json, "gives_up", buffer_text(&losses));
    buffer_free(&losses);
}

void savings_write_json(const struct savings *savings, FILE *stream)
{
    struct json_writer json = {stream};
    json_begin_object(&json, NULL);
    json_put_literal(&json, "total_usd", money_cents_plain(savings->total_cents).text);
    json_begin_array(&json, "savings");
    for (size_t i = 0; i < savings->list.count; i++) {
        json_begin_object(&json, NULL);
        put_saving(&json, &savings->list.items[i]);
        json_end_object(&json);
    }
    json_end_array(&json);
    if (!isnan(savings->target_share)) {
        json_begin_object(&json, "target");
        json_put_number(&json, "share", savings->target_share, 4);
        json_put_literal(&json, "reached", is_reached(savings) ? "true" : "false");
        put_saving(&json, &savings->together);
        json_end_object(&json);
    }
    json_end_object(&json);
}
