#include "app/analysis/what_if.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/plan/fields.h"
#include "report/describe/describe.h"
#include "scenarios/assign.h"

enum { USUAL_STEPS = 9, MAX_STEPS = 200, TRAFFIC_DOUBLINGS = 10, TRAFFIC_HALVINGS = 9 };

struct result *what_if_changed(const struct question *q, const struct scenario *changed,
                               enum ranking_depth depth, struct error *err)
{
    struct result *result = app_prepare(q->app, changed, err);
    if (result) {
        result->ranking.earlier = &q->result->ranking.sizes;
        result->plan.watcher = NULL;
    }
    return result_rank(result, depth, q->app->stop, err);
}

struct result *what_if(const struct question *q, const char *field, const char *value,
                       enum ranking_depth depth, struct error *err)
{
    struct scenario *changed = scenario_copy(&q->result->plan.scenario);
    struct buffer assignment = {0};
    buffer_printf(&assignment, "%s=%s", field, value);
    struct result *result = scenario_assign(changed, assignment.bytes, err)
                                ? what_if_changed(q, changed, depth, err)
                                : NULL;
    buffer_free(&assignment);
    free(changed);
    return result;
}

void what_if_tell(const struct question *q, size_t done, size_t count)
{
    if (q->app->watcher)
        q->app->watcher->tell(q->app->watcher, (double)done / (double)count);
}

const struct option *what_if_winner(const struct result *result)
{
    return result && result->ranking.options.count ? result->ranking.options.items : NULL;
}

void what_if_add_usd(struct table *table, const struct option *option, bool present_value)
{
    if (!option) {
        table_add(table, "");
        return;
    }
    int64_t cents = present_value ? option->totals.present_value_cents : option->totals.total_cents;
    table_add_cents(table, cents);
}

/* Dividing by a power of ten, which is exact, gives the double nearest to the decimal. */
double what_if_decimal(double digits, int exponent)
{
    return exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
}

double what_if_round(double value, int figures)
{
    if (value == 0)
        return 0;
    int exponent = (int)floor(log10(fabs(value))) + 1 - figures;
    long double scale = powl(10, abs(exponent));
    long double digits = exponent < 0 ? (long double)value * scale : (long double)value / scale;
    return what_if_decimal((double)nearbyintl(digits), exponent);
}

/* Whole ends give whole steps, and ends ten times apart or more, steps of equal ratio. */
static double step_between(double from, double to, double along)
{
    if (along == 0 || along == 1)
        return along == 0 ? from : to;
    bool by_ratio = from > 0 && to > 0 && fabs(log10(to / from)) >= 1;
    double value = by_ratio ? from * pow(to / from, along) : from + (to - from) * along;
    value = what_if_round(value, by_ratio ? 3 : 6);
    return from == floor(from) && to == floor(to) && fabs(to - from) > 1 ? round(value) : value;
}

static bool list_range(char *text, char *dots, struct lines *values, struct error *err)
{
    char *colon = strchr(dots, ':');
    struct decimal ends[2];
    char *rest = NULL;
    long steps = colon ? strtol(colon + 1, &rest, 10) : USUAL_STEPS;
    *dots = '\0';
    if (colon)
        *colon = '\0';
    if (!decimal_parse(text, DECIMAL_POINT, &ends[0], err) ||
        !decimal_parse(dots + 2, DECIMAL_POINT, &ends[1], err))
        return false;
    if (steps < 2 || steps > MAX_STEPS || (rest && *rest))
        return error_set(err, "a range takes from 2 to %d steps", MAX_STEPS);
    for (long i = 0; i < steps; i++) {
        double value = step_between(decimal_value(ends[0]), decimal_value(ends[1]),
                                    (double)i / (double)(steps - 1));
        if (value >= 1 && (ends[0].is_percent || ends[1].is_percent))
            lines_add_once(values, "%.12g%%", 100 * value);
        else
            lines_add_once(values, "%s", number_count(value).text);
    }
    return true;
}

static bool list_values(char *text, struct lines *values, struct error *err)
{
    char *dots = strstr(text, "..");
    char *rest = NULL;
    if (dots && dots > text && dots[2] != '/')
        return list_range(text, dots, values, err);
    for (char *value = strtok_r(text, ",", &rest); value; value = strtok_r(NULL, ",", &rest))
        lines_add(values, "%s", text_trim(value));
    return values->count || error_set(err, "write it as FIELD=A,B,C or FIELD=FROM..TO");
}

/* The number in a value that the user typed, or NAN if it is a word. */
static double typed_number(const char *text)
{
    struct decimal decimal;
    struct error err;
    return decimal_parse(text, DECIMAL_POINT, &decimal, &err) ? decimal_value(decimal)
                                                              : (double)NAN;
}

static void add_winner(struct table *table, const struct result *result)
{
    const struct option *winner = what_if_winner(result);
    table_add(table, winner ? describe_product(winner).text : "none is feasible");
    table_add_number(table, winner ? option_gpus(&result->plan, winner) : (double)NAN, 0);
    what_if_add_usd(table, winner, false);
    what_if_add_usd(table, winner, true);
    table_add(table, winner ? describe_needs(winner->needs).text : "");
}

bool what_if_sweep(const struct question *q, const char *range, struct table *out,
                   struct error *err)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("value"),       {"winner", .min_width = 24},        NUMBER_COLUMN("gpus"),
        NUMBER_COLUMN("total_usd"), NUMBER_COLUMN("present_value_usd"), {"needs", .drop_order = 1}};
    struct lines values = {0};
    char *field = arena_text(&values.arena, range, strlen(range));
    char *text = field + strcspn(field, "=");
    if (*text)
        *text++ = '\0';
    *out = table_new("sweep", columns, COUNT_OF(columns));
    bool ok = list_values(text, &values, err);
    if (!ok)
        error_locate(err, "", 0, label_printf("%.80s", range).text);
    for (size_t i = 0; ok && i < values.count; i++) {
        what_if_tell(q, i, values.count);
        struct result *result = what_if(q, field, values.items[i], RANK_ORDER_ONLY, err);
        table_add_worded(out, typed_number(values.items[i]), "%s", values.items[i]);
        add_winner(out, result);
        ok = result != NULL;
        result_free(result);
    }
    lines_free(&values);
    return ok;
}

/* The option with the same lead, and if there is one, the same strategy. */
static const struct option *counterpart(const struct result *result, const struct option *option)
{
    const struct option *found = NULL;
    for (size_t i = 0; result && i < result->ranking.options.count; i++) {
        const struct option *other = &result->ranking.options.items[i];
        if (option_same_product(other, option) && (!found || (found->strategy != option->strategy &&
                                                              other->strategy == option->strategy)))
            found = other;
    }
    return found;
}

/* What keeps an option that costs less than the winner from winning. */
static unsigned needs_in_the_way(const struct option *option, const struct option *winner)
{
    return option && winner && option->added_value_cents < winner->added_value_cents ? option->needs
                                                                                     : 0;
}

struct table what_if_horizons(const struct question *q, const struct option *a,
                              const struct option *b)
{
    static const int horizons[] = {12, 24, 36, 60};
    const struct table_column columns[] = {
        NUMBER_COLUMN(q->for_reading ? "months" : "horizon_months"),
        NUMBER_COLUMN(q->for_reading ? "option" : "option_present_value_usd"),
        NUMBER_COLUMN(q->for_reading ? "against" : "against_present_value_usd"),
        {"winner", .min_width = 24},
        NUMBER_COLUMN(q->for_reading ? "its cost" : "winner_present_value_usd"),
        TEXT_COLUMN(q->for_reading ? "cheaper ones need" : "cheaper_if_accepted")};
    struct table table = table_new("horizons", columns, COUNT_OF(columns));
    for (size_t i = 0; i < COUNT_OF(horizons); i++) {
        what_if_tell(q, i, COUNT_OF(horizons));
        struct error err;
        struct result *result =
            what_if(q, "horizon_months", number_exact(horizons[i]).text, RANK_ORDER_ONLY, &err);
        const struct option *winner = what_if_winner(result);
        const struct option *pair[] = {counterpart(result, a), counterpart(result, b)};
        table_add_count(&table, horizons[i]);
        what_if_add_usd(&table, pair[0], true);
        what_if_add_usd(&table, pair[1], true);
        table_add(&table, winner ? describe_product(winner).text : "none: the plan does not fit");
        what_if_add_usd(&table, winner, true);
        table_add(&table, describe_needs(needs_in_the_way(pair[0], winner) |
                                         needs_in_the_way(pair[1], winner))
                              .text);
        result_free(result);
    }
    return table;
}

static bool machines_win(const struct question *q, const struct option *service, double doublings)
{
    struct scenario *changed = scenario_copy(&q->result->plan.scenario);
    const struct field *peak = field_find(SECTION_WORKLOAD, "peak_requests_per_s");
    struct error err;
    for (struct workload *w = changed->workloads; w < changed->workloads + changed->workload_count;
         w++)
        if (kind_has_traffic(w->kind))
            field_set(
                peak, changed, w,
                number_exact(double_min(peak->max, double_max(peak->min, w->peak_requests_per_s *
                                                                             exp2(doublings))))
                    .text,
                GIVEN_BY_EDIT, &err);
    changed->limits.budget_usd = changed->limits.monthly_cash_usd = NAN; /* set for other traffic */
    changed->accept |= service->needs | 1U << NEED_API | 1U << NEED_UNRESERVED;
    struct result *result = what_if_changed(q, changed, RANK_ORDER_ONLY, &err);
    const struct option *tokens = counterpart(result, service);
    bool wins = false;
    for (const struct option *option = what_if_winner(result); tokens && option < tokens; option++)
        wins |= !option->lead->facts.service;
    result_free(result);
    free(changed);
    return wins;
}

double what_if_self_hosting_factor(const struct question *q, const struct option *service)
{
    double low = -TRAFFIC_DOUBLINGS;
    double high = low;
    while (high <= TRAFFIC_DOUBLINGS && !machines_win(q, service, high)) {
        low = high;
        high += 2;
    }
    if (high == low || high > TRAFFIC_DOUBLINGS)
        return high == low ? 0 : (double)INFINITY;
    for (int i = 0; i < TRAFFIC_HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(machines_win(q, service, middle) ? &high : &low) = middle;
    }
    return exp2(high);
}
