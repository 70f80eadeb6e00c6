/* Two options against each other: by month, by use and by horizon. */
#include <math.h>

#include "report/describe/describe.h"
#include "report/ranking/breakeven.h"
#include "tui/breakeven/view.h"

enum { USE_POINTS = 21, MIN_CHART_ROWS = 6, MAX_HORIZONS = 16 };
enum { HORIZON_MONTHS, HORIZON_OPTION, HORIZON_AGAINST };

static struct label side_name(const struct option *option)
{
    return label_printf("option %d", option->rank);
}

static struct query about_pair(struct screen *screen,
                               void (*run)(const struct query_job *, struct query_answer *))
{
    return (struct query){run, {screen_option(screen)->rank, breakeven_against(screen)->rank}};
}

/* At the foot of the area, leaving room for a chart. It frees the sentences. */
static void draw_sentences(struct area *area, struct lines *sentences)
{
    struct lines lines = {0};
    for (size_t i = 0; i < sentences->count; i++)
        lines_wrap(&lines, "- ", sentences->items[i], area->width);
    struct area foot =
        area_cut_bottom(area, int_min((int)lines.count, area->height - MIN_CHART_ROWS));
    for (size_t i = 0; i < sentences->count; i++)
        paint_paragraph(&foot, STYLE_PLAIN, "- ", sentences->items[i]);
    lines_free(&lines);
    lines_free(sentences);
}

/* Frees the text. */
static void add_sentence(struct lines *sentences, struct buffer *text)
{
    lines_add(sentences, "%s", buffer_text(text));
    buffer_free(text);
}

/* The dearer option's first, since that is the one to bargain with. */
static void find_prices(const struct query_job *job, struct query_answer *out)
{
    const struct option *const *pair = job->options;
    int dearer = pair[1]->totals.present_value_cents > pair[0]->totals.present_value_cents;
    for (int i = 0; i < 2; i++) {
        struct breakeven b;
        struct buffer text = {0};
        breakeven_of(&job->question.result->plan, pair[dearer != i], pair[dearer == i], &b);
        breakeven_word_price(&b, &text);
        add_sentence(&out->lines, &text);
    }
}

/* Where the lines meet, between the crossing month and the one before. */
static struct callout crossing_of(const struct breakeven *b, const char *text)
{
    int m = b->crossing_month;
    if (m < 1 || m >= b->months)
        return (struct callout){0};
    const int64_t *one = b->cumulative_cents[0];
    const int64_t *other = b->cumulative_cents[1];
    double before = fabs((double)(one[m - 1] - other[m - 1]));
    double along = before / (before + fabs((double)(one[m] - other[m])));
    return (struct callout){text, m - 1 + along,
                            ((double)one[m - 1] + along * (double)(one[m] - one[m - 1])) / 100};
}

void breakeven_draw_cash(struct screen *screen, struct area area)
{
    const struct plan *plan = &screen->result->plan;
    const struct query_answer *prices = query_ask(screen, about_pair(screen, find_prices));
    struct breakeven b;
    struct lines sentences = {0};
    struct buffer text = {0};
    breakeven_curves(plan, screen_option(screen), breakeven_against(screen), &b);
    breakeven_word_crossing(plan, &b, &text);
    add_sentence(&sentences, &text);
    if (prices)
        lines_add_all(&sentences, &prices->lines);
    else
        lines_add(&sentences, "Working out the prices to win..");
    draw_sentences(&area, &sentences);

    double usd[2][MAX_LEDGER_MONTHS];
    struct label names[2];
    struct label month = plan_month_label(plan, int_max(0, b.crossing_month));
    struct plot plot = {{"month", .name = axis_month, .origin = plan->start.index},
                        {"Cash paid so far", .from_zero = true, .name = axis_usd},
                        .count = 2,
                        .callout = crossing_of(&b, month.text)};
    for (int side = 0; side < 2; side++) {
        for (int m = 0; m < b.months; m++)
            usd[side][m] = (double)b.cumulative_cents[side][m] / 100;
        names[side] = label_printf("option %d, %.12s in all", b.options[side]->rank,
                                   money_cents_compact(b.options[side]->totals.total_cents).text);
        plot.series[side] =
            (struct series){names[side].text, SERIES_LINE, NULL, usd[side], b.months};
    }
    plot_draw(area, &plot);
}

static void find_self_hosting(const struct query_job *job, struct query_answer *out)
{
    const struct question *q = &job->question;
    const struct option *service = job->options[job->options[1]->lead->facts.service != NULL];
    struct buffer text = {0};
    breakeven_word_self_hosting(
        breakeven_self_hosting_peak(&q->result->plan, service,
                                    what_if_self_hosting_factor(q, service)),
        &text);
    add_sentence(&out->lines, &text);
}

static void plot_use(struct area area, const struct breakeven *b)
{
    double shares[USE_POINTS];
    double usd[2][USE_POINTS];
    double planned_shares[] = {b->planned_use_share, b->planned_use_share};
    double planned_usd[2];
    struct label names[] = {side_name(b->options[0]), side_name(b->options[1])};
    struct label title = label_printf("use of option %d's committed hours", b->committed->rank);
    struct label level = label_printf("level at %.0f%%", 100 * b->use_to_pay_share);
    struct plot plot = {{title.text, .name = axis_percent},
                        {"Present value", .from_zero = true, .name = axis_usd},
                        .count = 3};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < USE_POINTS; i++) {
            shares[i] = (double)i / (USE_POINTS - 1);
            usd[side][i] = round(breakeven_cents_at_use(b, side, shares[i]) / 100);
        }
        planned_usd[side] = (double)b->options[side]->totals.present_value_cents / 100;
        plot.series[side] =
            (struct series){names[side].text, SERIES_LINE, shares, usd[side], USE_POINTS};
    }
    plot.series[2] = (struct series){"as planned", SERIES_POINTS, planned_shares, planned_usd, 2};
    if (b->use_to_pay_share >= 0 && b->use_to_pay_share <= 1)
        plot.callout = (struct callout){level.text, b->use_to_pay_share,
                                        breakeven_cents_at_use(b, 0, b->use_to_pay_share) / 100};
    plot_draw(area, &plot);
}

/* With no crossing to draw, how much of each is owed whatever the use. */
static void draw_fixed_parts(struct area *area, const struct breakeven *b)
{
    struct plot_bar bars[4];
    for (int i = 0; i < 4; i++) {
        const struct option *option = b->options[i / 2];
        double by_use = round(b->by_use_cents[i < 2 ? 0 : 1]);
        double cents = i % 2 ? by_use : (double)option->totals.present_value_cents - by_use;
        bars[i] = (struct plot_bar){
            label_printf("option %d, %s", option->rank, i % 2 ? "paid as it is used" : "fixed"),
            cents, money_cents_compact(llround(cents))};
    }
    area_cut_top(area, 1);
    plot_bars(area, bars, 4, 0);
}

/* Where use decides nothing between the two, as when both are commitments, it may between one of
 * them and the best on-demand option. That one then takes the other's side. */
static void try_on_demand(const struct ranking *ranking, struct breakeven *b, struct buffer *text)
{
    const struct option *rented = ranking->options.items;
    const struct option *end = rented + ranking->options.count;
    while (rented < end &&
           (rented->lead->purchase != PURCHASE_ON_DEMAND || rented->strategy != STRATEGY_SINGLE))
        rented++;
    for (int side = 0; rented < end && side < 2 && !b->committed; side++) {
        struct breakeven other;
        breakeven_curves(ranking->plan, side ? rented : b->options[0],
                         side ? b->options[1] : rented, &other);
        if (!other.committed)
            continue;
        *b = other;
        buffer_printf(text,
                      "Use does not decide between these two, so this is against the best on "
                      "demand, option %d (%s). ",
                      rented->rank, describe_product(rented).text);
    }
}

void breakeven_draw_use(struct screen *screen, struct area area)
{
    struct breakeven b;
    struct lines sentences = {0};
    struct buffer text = {0};
    breakeven_curves(&screen->result->plan, screen_option(screen), breakeven_against(screen), &b);
    bool has_service = b.options[0]->lead->facts.service || b.options[1]->lead->facts.service;
    try_on_demand(&screen->result->ranking, &b, &text);
    if (b.committed)
        breakeven_word_use(&b, &text);
    else
        buffer_printf(&text,
                      "Use does not decide between these two. It does between a commitment, or "
                      "owning, and an option that is paid as it is used; a picks another.");
    add_sentence(&sentences, &text);
    if (has_service) {
        const struct query_answer *found = query_ask(screen, about_pair(screen, find_self_hosting));
        lines_add(&sentences, "%s", found ? found->lines.items[0] : "Trying other traffic..");
    }
    draw_sentences(&area, &sentences);
    if (b.committed)
        plot_use(area, &b);
    else
        draw_fixed_parts(&area, &b);
}

static void find_horizons(const struct query_job *job, struct query_answer *out)
{
    struct question exact = job->question;
    out->table = what_if_horizons(&exact, job->options[0], job->options[1]);
}

static void draw_horizon_rows(struct area area, const struct table *found,
                              const struct label *names)
{
    const struct table_column columns[] = {
        NUMBER_COLUMN("months"),      NUMBER_COLUMN(names[0].text),
        NUMBER_COLUMN(names[1].text), {"winner", .min_width = 20},
        NUMBER_COLUMN("its cost"),    {"cheaper ones need", .min_width = 12, .drop_order = 1}};
    struct table table = table_new("", columns, COUNT_OF(columns));
    for (size_t row = 0; row < table_rows(found); row++)
        for (size_t c = 0; c < COUNT_OF(columns); c++)
            table_add(&table, c && columns[c].is_number
                                  ? breakeven_usd(table_number(found, row, c)).text
                                  : table_cell(found, row, c));
    paint_table(&area, &table);
    table_free(&table);
}

void breakeven_draw_horizons(struct screen *screen, struct area area)
{
    static const size_t plotted[] = {HORIZON_OPTION, HORIZON_AGAINST};
    const struct table *found = breakeven_ask(screen, about_pair(screen, find_horizons), area);
    if (!found)
        return;
    struct label names[] = {side_name(screen_option(screen)), side_name(breakeven_against(screen))};
    int count = int_min((int)table_rows(found), MAX_HORIZONS);
    double months[MAX_HORIZONS];
    double usd[COUNT_OF(plotted)][MAX_HORIZONS];
    struct plot plot = {{"horizon in months", .is_whole = true},
                        {"Present value", .from_zero = true, .name = axis_usd}};
    for (size_t s = 0; s < COUNT_OF(plotted); s++) {
        for (int row = 0; row < count; row++) {
            months[row] = table_number(found, (size_t)row, HORIZON_MONTHS);
            usd[s][row] = table_number(found, (size_t)row, plotted[s]);
        }
        plot.series[plot.count++] =
            (struct series){names[s].text, SERIES_LINE, months, usd[s], count};
    }
    draw_horizon_rows(area_cut_bottom(&area, count + 1), found, names);
    plot_draw(area, &plot);
}
