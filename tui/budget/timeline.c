/* The Budget view's timeline: demand, and under it a bar for each holding, order and rental. */
#include <math.h>
#include <stdlib.h>

#include "planner/catalog/estimates.h"
#include "report/describe/describe.h"
#include "report/finance/budget_tables.h"
#include "tui/budget/view.h"

enum { NAME_WIDTH = 18, OTHER_COLUMNS_WIDTH = 23, MAX_MONTH_WIDTH = 6, LEVELS = 8 };

struct timeline {
    const struct book *book;
    int months;
    int months_a_step; /* more than 1 where the months outnumber the cells */
    int step_width;
    double *amounts; /* by month, for the row being made */
    struct table table;
};

/* The years, and with room for them the months. */
static const char *axis_of(struct timeline *line, struct arena *arena)
{
    struct buffer axis = {0};
    for (int m = 0; m < line->months; m += line->months_a_step) {
        struct month month = month_of(book_month(line->book, m));
        int column = m / line->months_a_step * line->step_width;
        bool is_year = !m || month.index % 12 < line->months_a_step;
        bool is_crowded = !m &&
                          (12 - month.index % 12) * line->step_width < 5 * line->months_a_step &&
                          12 - month.index % 12 < line->months;
        static const char names[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
        struct label name = is_year && !is_crowded
                                ? label_printf("%.4s", month_label(month).text)
                                : label_printf("%.3s", names + (size_t)(month.index % 12 * 3));
        int end = column + text_width(name.text);
        bool is_shown =
            is_year ? !is_crowded
                    : month.index % (line->step_width >= 4 ? 1 : 3) == 0 && line->step_width >= 2;
        if (is_shown && (!m || column > (int)axis.length) &&
            end <= divide_up(line->months, line->months_a_step) * line->step_width + 1)
            buffer_printf(&axis, "%*s%s", column - (int)axis.length, "", name.text);
    }
    return buffer_finish(&axis, arena);
}

/* Draws the amounts in `fill`, or with none as heights, and clears them. */
static void add_bar(struct timeline *line, const char *fill)
{
    struct buffer bar = {0};
    double most = 0;
    for (int m = 0; m < line->months; m++)
        most = double_max(most, line->amounts[m]);
    for (int m = 0; m < line->months; m += line->months_a_step) {
        double amount = 0;
        for (int i = m; i < int_min(line->months, m + line->months_a_step); i++) {
            amount = double_max(amount, line->amounts[i]);
            line->amounts[i] = 0;
        }
        const char *glyph = " ";
        if (amount > 0)
            glyph = fill ? fill
                         : terminal_glyphs()->column[(int)ceil(amount / most * (LEVELS - 1)) - 1];
        for (int i = 0; i < line->step_width; i++)
            buffer_printf(&bar, "%s", glyph);
    }
    table_add(&line->table, buffer_text(&bar));
    buffer_free(&bar);
}

static void mark_span(struct timeline *line, struct date start, struct date last_day)
{
    int last = int_min(line->months - 1, book_month_index(line->book, last_day));
    for (int m = int_max(0, book_month_index(line->book, start)); m <= last; m++)
        line->amounts[m] = 1;
}

static void add_demand(struct timeline *line)
{
    double most = 0;
    for (int m = 0; m < int_min(line->months, (int)line->book->demand.count); m++) {
        const struct book_demand *demand = &line->book->demand.items[m];
        line->amounts[m] = demand->peak_gpus + demand->held_peak_gpus;
        most = double_max(most, line->amounts[m]);
    }
    table_add(&line->table, "Peak demand");
    table_add_grouped(&line->table, ceil(most), 0);
    add_bar(line, NULL);
    table_add(&line->table, "");
}

static void add_name(struct timeline *line, const struct book_contract *contract)
{
    struct label chip = describe_chip(&(struct offer){.chip = contract->chip});
    struct label how = contract->term_months > 0
                           ? label_printf("%d mo", contract->term_months)
                           : label_printf("%s", purchase_names[contract->purchase]);
    bool is_estimate = text_equal(contract->provider, MARKET_PROVIDER);
    if (contract->is_held == ANSWER_YES)
        table_addf(&line->table, "Held: %s %s", contract->quote, chip.text);
    else
        table_addf(&line->table, "%s %s%s%s%s%s",
                   is_estimate ? "Estimate:" : describe_provider(contract->provider), chip.text,
                   chip.text[0] ? " " : "", how.text, contract->region[0] ? ", " : "",
                   contract->region);
}

static bool is_renewal(const struct book *book, const struct book_order *order)
{
    for (const struct book_order *other = book->orders.items; other < order; other++)
        if (other->contract == order->contract && other->last_day.day + 1 == order->start.day)
            return true;
    return false;
}

static void add_order(struct timeline *line, const struct book_contract *contract,
                      const struct book_order *order, bool is_first)
{
    bool is_signed = order->is_signed == ANSWER_YES;
    bool renews = !is_signed && is_renewal(line->book, order);
    if (is_first)
        add_name(line, contract);
    else
        table_add(&line->table, renews ? "  renewal" : "  more");
    table_add_grouped(&line->table, order->gpus, 0);
    mark_span(line, order->start, order->last_day);
    add_bar(line, terminal_glyphs()->fills[is_signed ? 0 : 3]);
    table_add_worded(&line->table, order->order_by.day, "%-5s %s",
                     is_signed ? "sign"
                     : renews  ? "renew"
                               : "order",
                     date_label(order->order_by).text);
}

/* A holding, or what is paid for as it is used. */
static void add_unordered(struct timeline *line, const struct book_contract *contract)
{
    const struct book *book = line->book;
    bool is_held = contract->is_held == ANSWER_YES;
    add_name(line, contract);
    table_add_grouped(&line->table, contract->gpus ? contract->gpus : (double)NAN, 0);
    if (is_held)
        mark_span(line, contract->start, contract->last_day);
    for (size_t i = 0; !is_held && i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        int month = book_month_index(book, row->month);
        if (row->contract == contract->number && month < line->months &&
            (book_row_is(row, CATEGORY_COMPUTE) || book_row_is(row, CATEGORY_OUTPUT_TOKENS) ||
             book_row_is(row, CATEGORY_INPUT_TOKENS)))
            line->amounts[month] += (double)row->quantity_thousandths;
    }
    add_bar(line, is_held ? terminal_glyphs()->fills[2] : NULL);
    if (is_held)
        table_add_worded(&line->table, contract->last_day.day, "ends  %s",
                         date_label(contract->last_day).text);
    else
        table_add(&line->table, "");
}

static void add_contract(struct timeline *line, const struct book_contract *contract)
{
    bool is_first = true;
    for (size_t i = 0; i < line->book->orders.count; i++) {
        if (line->book->orders.items[i].contract != contract->number)
            continue;
        add_order(line, contract, &line->book->orders.items[i], is_first);
        is_first = false;
    }
    if (is_first)
        add_unordered(line, contract);
}

int budget_fill_timeline(const struct book *book, const struct budget_look *look,
                         struct listing *listing)
{
    struct timeline line = {book, book->head.lead_months + book->head.horizon_months};
    for (size_t i = 0; i < book->orders.count; i++)
        line.months =
            int_max(line.months, book_month_index(book, book->orders.items[i].last_day) + 1);
    int room =
        int_max(12, look->width - int_max(NAME_WIDTH, look->width / 5) - OTHER_COLUMNS_WIDTH);
    line.months_a_step = divide_up(line.months, room);
    line.step_width = int_max(1, int_min(MAX_MONTH_WIDTH, room / line.months));
    line.amounts = alloc_zeroed((size_t)line.months, sizeof *line.amounts);

    struct arena arena = {0};
    const struct table_column columns[] = {{"What", .min_width = NAME_WIDTH},
                                           NUMBER_COLUMN("GPUs"),
                                           TEXT_COLUMN(axis_of(&line, &arena)),
                                           TEXT_COLUMN("By when")};
    line.table.name = "timeline";
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&line.table, columns[i]);
    add_demand(&line);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < book->contracts.count; i++)
            if ((book->contracts.items[i].is_held == ANSWER_YES) == !pass)
                add_contract(&line, &book->contracts.items[i]);
    listing_fill(listing, line.table);
    listing->looks[0].style = STYLE_STRONG;
    free(line.amounts);
    arena_free(&arena);
    return period_count(book, look->by);
}
