/* A figure that is not known, such as the actual of a month with no bill, is blank and never 0. */
#include <stdlib.h>

#include "report/finance/variance.h"

static const char *const coverage_names[] = {"whole", "part", "no-bill", "outside-plan"};
static const char *const verdict_names[] = {"counted", "doubtful", "ignored"};

typedef struct label cents_writer(int64_t cents);

static void add_if(struct table *table, bool is_known, cents_writer *write, int64_t cents)
{
    if (is_known)
        table_add_cents_as(table, cents, write);
    else
        table_add(table, "");
}

static struct label signed_figure(int64_t cents)
{
    return label_printf("%s%s", cents > 0 ? "+" : "", book_figure(cents).text);
}

static void add_amounts(struct table *table, const struct variance_amounts *amounts,
                        enum coverage coverage, bool is_plain)
{
    bool is_compared = coverage <= COVERAGE_PART;
    int64_t over_cents = amounts->actual_cents - amounts->due_cents;
    add_if(table, coverage != COVERAGE_OUTSIDE, book_figure, amounts->plan_cents);
    add_if(table, is_compared, book_figure, amounts->due_cents);
    add_if(table, coverage != COVERAGE_NONE, book_figure, amounts->actual_cents);
    add_if(table, is_compared, signed_figure, over_cents);
    if (!is_compared || amounts->due_cents <= 0)
        table_add(table, "");
    else
        table_add_change(table, (double)over_cents / (double)amounts->due_cents, is_plain ? 2 : 1);
    add_if(table, coverage != COVERAGE_OUTSIDE, book_figure, variance_forecast_cents(amounts));
}

struct table variance_data(const struct variance *variance)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("month"),          TEXT_COLUMN("provider"),   TEXT_COLUMN("coverage"),
        NUMBER_COLUMN("billed_hours"), NUMBER_COLUMN("plan"),     NUMBER_COLUMN("plan_to_date"),
        NUMBER_COLUMN("actual"),       NUMBER_COLUMN("variance"), NUMBER_COLUMN("variance_share"),
        NUMBER_COLUMN("forecast"),     TEXT_COLUMN("currency"),   TEXT_COLUMN("basis")};
    struct table table = table_new("months", columns, COUNT_OF(columns));
    for (size_t i = 0; i < variance->lines.count; i++) {
        const struct variance_line *line = &variance->lines.items[i];
        table_add_month(&table, line->month);
        table_add(&table, line->provider);
        table_add(&table, coverage_names[line->coverage]);
        table_add_count(&table, line->billed_hours);
        add_amounts(&table, &line->amounts, line->coverage, true);
        table_add(&table, variance->book->head.currency);
        table_add(&table, basis_names[variance->basis]);
    }
    return table;
}

static struct label coverage_label(const struct variance_line *line)
{
    static const char *const words[] = {"whole", "", "no bill", "outside"};
    if (line->coverage != COVERAGE_PART)
        return label_printf("%s", words[line->coverage]);
    if (line->billed_hours < HOURS_PER_DAY)
        return label_printf("%d h", line->billed_hours);
    return label_printf("%d/%d d", line->billed_hours / HOURS_PER_DAY,
                        month_hours(line->month) / HOURS_PER_DAY);
}

struct table variance_table(const struct variance *variance)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Month"),
                                                  {"Provider", .min_width = 8},
                                                  TEXT_COLUMN("Billed"),
                                                  NUMBER_COLUMN("Plan"),
                                                  NUMBER_COLUMN("To date"),
                                                  NUMBER_COLUMN("Actual"),
                                                  NUMBER_COLUMN("Variance"),
                                                  {"%", true, .drop_order = 1},
                                                  {"Forecast", true, .drop_order = 2}};
    struct table table = table_new("months", columns, COUNT_OF(columns));
    for (size_t i = 0; i < variance->lines.count; i++) {
        const struct variance_line *line = &variance->lines.items[i];
        table_add_month(&table, line->month);
        table_add(&table, line->provider);
        table_add(&table, coverage_label(line).text);
        add_amounts(&table, &line->amounts, line->coverage, false);
    }
    table_add(&table, "Total");
    table_add(&table, "");
    table_add(&table, "");
    add_amounts(&table, &variance->total, variance->has_actual ? COVERAGE_PART : COVERAGE_NONE,
                false);
    return table;
}

struct table variance_findings(const struct variance *variance, bool is_plain)
{
    static const struct table_column plain[] = {TEXT_COLUMN("verdict"),  TEXT_COLUMN("reason"),
                                                TEXT_COLUMN("provider"), TEXT_COLUMN("subject"),
                                                NUMBER_COLUMN("rows"),   NUMBER_COLUMN("amount")};
    static const struct table_column shown[] = {TEXT_COLUMN("Verdict"),
                                                TEXT_COLUMN("Why"),
                                                {"Provider", .min_width = 8, .drop_order = 1},
                                                {"What", .min_width = 16},
                                                NUMBER_COLUMN("Rows"),
                                                NUMBER_COLUMN("Amount")};
    struct table table = table_new("findings", is_plain ? plain : shown, COUNT_OF(plain));
    for (size_t i = 0; i < variance->spend->findings.count; i++) {
        const struct spend_finding *finding = &variance->spend->findings.items[i];
        table_add(&table, verdict_names[finding->verdict]);
        table_add(&table, finding->reason);
        table_add(&table, finding->provider);
        table_add(&table, finding->subject);

        table_add_grouped(&table, (double)finding->rows, 0);
        table_add_cents_as(&table, finding->cents[variance->basis], book_figure);
    }
    return table;
}

static void put_cents(struct json_writer *json, const char *key, bool is_known, int64_t cents)
{
    json_put_literal(json, key, is_known ? money_cents_plain(cents).text : "");
}

static void put_totals(const struct variance *variance, struct json_writer *json)
{
    const struct variance_amounts *total = &variance->total;
    int64_t trend_cents = 0;
    bool has_trend = variance_trend_cents(variance, &trend_cents);
    json_begin_object(json, "totals");
    put_cents(json, "plan", true, total->plan_cents);
    put_cents(json, "plan_to_date", variance->has_actual, total->due_cents);
    put_cents(json, "actual", variance->has_actual, total->actual_cents);
    put_cents(json, "variance", variance->has_actual, total->actual_cents - total->due_cents);
    put_cents(json, "forecast", true, variance_forecast_cents(total));
    put_cents(json, "forecast_at_trend", has_trend, trend_cents);
    put_cents(json, "not_compared", true, variance->uncompared_cents);
    json_end_object(json);
}

static void put_paragraphs(const struct variance *variance, struct json_writer *json,
                           const char *key, void (*write)(const struct variance *, struct lines *))
{
    struct lines lines = {0};
    write(variance, &lines);
    json_put_lines(json, key, &lines);
    lines_free(&lines);
}

void variance_write_json(const struct variance *variance, const char *name, FILE *stream)
{
    struct json_writer json = {.stream = stream};
    struct table tables[] = {variance_data(variance), variance_findings(variance, true)};
    json_begin_object(&json, NULL);
    json_put_text(&json, "plan", name);
    json_put_text(&json, "basis", basis_names[variance->basis]);
    json_put_text(&json, "currency", variance->book->head.currency);
    json_put_whole(&json, "rows", variance->spend->rows);
    put_totals(variance, &json);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        table_write_json(&tables[i], &json);
        table_free(&tables[i]);
    }
    put_paragraphs(variance, &json, "method", variance_method);
    put_paragraphs(variance, &json, "warnings", variance_warnings);
    json_end_object(&json);
}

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
                  month_label(month_of(book_month(book, 0))).text,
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

static void warn_of_doubtful_rows(const struct variance *variance, struct lines *out)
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
    warn_of_doubtful_rows(variance, out);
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
