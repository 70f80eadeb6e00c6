/* A variance as tables and as JSON. What is not known is blank, and never 0. */
#include "report/variance.h"

static const char *const coverage_names[] = {"whole", "part", "no-bill", "outside-plan"};
static const char *const verdict_names[] = {"counted", "doubtful", "ignored"};

typedef struct label cents_writer(int64_t cents);

static void add_if(struct table *table, bool is_known, cents_writer *write, int64_t cents)
{
    table_add(table, is_known ? write(cents).text : "");
}

static struct label signed_figure(int64_t cents)
{
    return label_printf("%s%s", cents > 0 ? "+" : "", book_figure(cents).text);
}

static void add_amounts(struct table *table, const struct variance_amounts *amounts,
                        enum coverage coverage, bool is_plain)
{
    cents_writer *write = is_plain ? money_cents_plain : book_figure;
    bool is_compared = coverage <= COVERAGE_PART;
    int64_t over_cents = amounts->actual_cents - amounts->due_cents;
    add_if(table, coverage != COVERAGE_OUTSIDE, write, amounts->plan_cents);
    add_if(table, is_compared, write, amounts->due_cents);
    add_if(table, coverage != COVERAGE_NONE, write, amounts->actual_cents);
    add_if(table, is_compared, is_plain ? write : signed_figure, over_cents);
    if (!is_compared || amounts->due_cents <= 0)
        table_add(table, "");
    else if (is_plain)
        table_addf(table, "%.4f", (double)over_cents / (double)amounts->due_cents);
    else
        table_addf(table, "%+.1f%%", 100 * (double)over_cents / (double)amounts->due_cents);
    add_if(table, coverage != COVERAGE_OUTSIDE, write, variance_forecast_cents(amounts));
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
        table_add(&table, month_label(line->month).text);
        table_add(&table, line->provider);
        table_add(&table, coverage_names[line->coverage]);
        table_addf(&table, "%d", line->billed_hours);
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
                                                  {"Provider", .least_width = 8},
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
        table_add(&table, month_label(line->month).text);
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
                                                {"Provider", .least_width = 8, .drop_order = 1},
                                                {"What", .least_width = 16},
                                                NUMBER_COLUMN("Rows"),
                                                NUMBER_COLUMN("Amount")};
    struct table table = table_new("findings", is_plain ? plain : shown, COUNT_OF(plain));
    for (size_t i = 0; i < variance->spend->findings.count; i++) {
        const struct spend_finding *finding = &variance->spend->findings.items[i];
        table_add(&table, verdict_names[finding->verdict]);
        table_add(&table, finding->reason);
        table_add(&table, finding->provider);
        table_add(&table, finding->subject);
        table_add(&table, is_plain ? label_printf("%lld", (long long)finding->rows).text
                                   : number_grouped((double)finding->rows, 0).text);
        add_if(&table, true, is_plain ? money_cents_plain : book_figure,
               finding->cents[variance->basis]);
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
