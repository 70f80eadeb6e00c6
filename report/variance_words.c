/* A variance in sentences. */
#include <stdlib.h>

#include "report/variance.h"

static struct label amount(const struct variance *variance, int64_t cents)
{
    return book_amount(variance->book, cents);
}

static struct label against_plan(const struct variance *variance, int64_t over_cents)
{
    if (!over_cents)
        return label_printf("on plan");
    return label_printf("%.60s %s", amount(variance, llabs(over_cents)).text,
                        over_cents > 0 ? "over" : "under");
}

void variance_summary(const struct variance *variance, struct lines *out)
{
    const struct variance_amounts *total = &variance->total;
    const struct book *book = variance->book;
    if (!variance->has_actual) {
        lines_add(out, "No bill is for the plan's providers in its months, %s to %s.",
                  month_label(month_of(book->head.start)).text,
                  month_label(month_of(book_month(book, book_month_count(book) - 1))).text);
        return;
    }
    lines_add(out, "Actual %s against %s to date: %s.", amount(variance, total->actual_cents).text,
              amount(variance, total->due_cents).text,
              against_plan(variance, total->actual_cents - total->due_cents).text);
    struct buffer text = {0};
    int64_t trend_cents;
    buffer_printf(&text, "Forecast %s against %s",
                  amount(variance, variance_forecast_cents(total)).text,
                  amount(variance, total->plan_cents).text);
    if (variance_trend_cents(variance, &trend_cents))
        buffer_printf(&text, "; %s if the trend holds", amount(variance, trend_cents).text);
    lines_add(out, "%s.", text.bytes);
    if (variance->uncompared_cents)
        lines_add(out, "That is accelerators alone. The plan's other lines come to %s.",
                  amount(variance, variance->uncompared_cents).text);
    buffer_free(&text);
}

static void describe_uncompared(const struct variance *variance, struct lines *out)
{
    struct buffer names = {0};
    for (size_t i = 0; i < variance->uncompared.count; i++)
        buffer_join(&names, ", ", variance->uncompared.items[i]);
    int64_t cents = variance->uncompared_cents;
    struct book_totals totals = book_totals(variance->book);
    if (names.length)
        lines_add(out,
                  "Not compared, since a bill's accelerator rows do not show it: %s of the plan "
                  "(%s). With that as planned, the forecast is %s against %s %s.",
                  amount(variance, cents).text, names.bytes,
                  amount(variance, variance_forecast_cents(&variance->total) + cents).text,
                  amount(variance, totals.total_cents).text,
                  totals.total_cents == totals.requested_cents
                      ? "approved"
                      : "planned, both after the resale forecast");
    buffer_free(&names);
}

void variance_method(const struct variance *variance, struct lines *out)
{
    static const char *const columns[] = {"BilledCost", "EffectiveCost"};
    int64_t trend_cents;
    lines_add(out, "The basis is the plan's %s against %s, in %s, from %s in %s.",
              basis_names[variance->basis], columns[variance->basis], variance->book->head.currency,
              number_of((double)variance->spend->rows, "row").text,
              number_of(variance->spend->files, "file").text);
    lines_add(out, "To date is the plan for the time that the bills cover. In a part month that is "
                   "its one-time payments, any fee billed for the whole month, and the rest by the "
                   "hour. The forecast is the actual, "
                   "plus the plan for all time that has no bill.");
    if (variance_trend_cents(variance, &trend_cents))
        lines_add(out,
                  "The trend takes the running charges still to come at %.1f%% of plan, as they "
                  "have been so far. It leaves one-time payments and credits as planned.",
                  100 * (double)variance->running.actual_cents /
                      (double)variance->running.due_cents);
    describe_uncompared(variance, out);
}

static void warn_of_doubts(const struct variance *variance, struct lines *out)
{
    int64_t rows = 0;
    int64_t cents = 0;
    for (size_t i = 0; i < variance->spend->findings.count; i++) {
        const struct spend_finding *finding = &variance->spend->findings.items[i];
        rows += finding->verdict == VERDICT_DOUBTFUL ? finding->rows : 0;
        cents += finding->verdict == VERDICT_DOUBTFUL ? finding->cents[variance->basis] : 0;
    }
    if (rows)
        lines_add(out, "Not counted: %s in %s. To count some, name them with --match.",
                  amount(variance, cents).text, number_of((double)rows, "doubtful row").text);
}

static bool is_planned(const struct book *book, const char *provider)
{
    for (size_t i = 0; i < book->contracts.count; i++)
        if (text_same_name(book->contracts.items[i].provider, provider))
            return true;
    return false;
}

void variance_warnings(const struct variance *variance, struct lines *out)
{
    const struct variance_line *gap = NULL;
    lines_add_all(out, &variance->spend->notes);
    warn_of_doubts(variance, out);
    for (size_t i = 0; i < variance->lines.count; i++) {
        const struct variance_line *line = &variance->lines.items[i];
        if (line->coverage == COVERAGE_NONE && !gap)
            gap = line;
        if (line->coverage > COVERAGE_PART)
            continue;
        if (gap && gap->month.index < line->month.index)
            lines_add_once(out, "%s has no bill from %s, though the bills reach a later month.",
                           month_label(gap->month).text, gap->provider);
        if (!is_planned(variance->book, line->provider))
            lines_add_once(out,
                           "%s is not in the plan. If the plan has another name for it, give "
                           "--map '%s=NAME'.",
                           line->provider, line->provider);
        if (line->coverage == COVERAGE_PART && line->amounts.plan_cents)
            lines_add_once(out, "A month with days that have no rows is taken as part billed. If "
                                "nothing ran on them, give --complete.");
    }
}
