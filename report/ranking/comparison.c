#include "report/ranking/comparison.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <math.h>

#include "planner/catalog/rounds.h"
#include "planner/rank/price_to_win.h"
#include "report/describe/offer_terms.h"
#include "report/ranking/bids.h"
#include "report/ranking/comparison_rows.h"

/* The table while it is made. Whether a column is kept is known only once all of its cells are, so
 * they are gathered a column at a time and then copied across. */
struct layout {
    struct table table;
    struct table *cells; /* for each column of `table`, a table of that one column */
    struct compared_option *compared;
    size_t count;
    bool for_reading;
};

static int64_t worth_cents(const struct option *option)
{
    return option->added_value_cents;
}

/* The cheapest option in the list other than the one at `place`, or that one if it is alone. */
static const struct option *cheapest_but(const struct shortlist *list, size_t place)
{
    size_t best = place;
    for (size_t i = 0; i < list->count; i++)
        if (i != place &&
            (best == place || worth_cents(list->items[i]) < worth_cents(list->items[best])))
            best = i;
    return list->items[best];
}

/* With the orders of both as planned. A vendor's several quotes move together. */
static struct level level_with(const struct compared_option *e, const struct option *other)
{
    const struct offer *lead = e->option->lead;
    if (lead->origin == ORIGIN_QUOTE && bids_ordered_from(e->option, lead->provider) > 1) {
        double factor = breakeven_bid_factor(e->plan, e->option, other);
        bool has_rate = !isnan(factor) && lead->upfront_micros <= 0;
        return (struct level){
            other, factor,
            has_rate ? llround(factor * (double)offer_effective_hourly_micros(lead)) : BLANK};
    }
    struct breakeven b;
    breakeven_of(e->plan, e->option, other, &b);
    return (struct level){other, b.price_factor, b.price_to_win_micros};
}

/* A quote's price to win is planned afresh, against the best option that does without it. */
static void weigh(const struct ranking *ranking, const struct shortlist *list, size_t place,
                  struct compared_option *e)
{
    const struct option *rival = cheapest_but(list, place);
    const struct option *first = ranking->options.items;
    e->cheapest_cents =
        worth_cents(worth_cents(rival) < worth_cents(e->option) ? rival : e->option);
    e->parts = cost_parts_of(e->plan, e->option);
    cash_of(e->plan, e->option->purchases, e->option->purchase_count, &e->cash);
    if (e->option->is_best_use && offer_is_ordered(e->option->lead)) {
        struct price_to_win price = price_to_win_of(ranking, e->option->lead);
        e->rival = (struct level){price.rival, price.factor, price.micros};
        e->first = price.rival == first ? e->rival : e->first;
        if (price.rival)
            return;
    }
    if (rival != e->option)
        e->rival = level_with(e, rival);
    if (worth_cents(first) >= worth_cents(e->option))
        return;
    e->first = rival == first ? e->rival : level_with(e, first);
}

/* "exit rights" as "exit_rights". */
static struct label key_of(const char *title, const char *suffix)
{
    struct label key = label_printf("%s%s", title, suffix);
    for (char *c = key.text; *c; c++)
        *c = (char)(isalnum((unsigned char)*c) ? tolower((unsigned char)*c) : '_');
    return key;
}

static struct label name_of(const struct aspect *aspect, int index, bool for_reading)
{
    if (aspect->kind == ASPECT_TERMS)
        return for_reading ? label_printf("%s", terms[index].title)
                           : key_of(terms[index].title, "");
    if (aspect->kind != ASPECT_CATEGORIES)
        return label_printf("%s", for_reading ? aspect->title : aspect->key);
    if (!for_reading)
        return key_of(categories[index].name, "_usd");
    return label_printf(" %s", index == CATEGORY_UNUSED ? "unused hours" : categories[index].name);
}

/* False if the option has nothing to say, and gets `blank`. */
static bool add_cell(const struct aspect *aspect, const struct compared_option *compared,
                     const char *blank, struct table *cells)
{
    size_t before = table_rows(cells);
    struct buffer text = {0};
    if (aspect->add)
        aspect->add(compared, cells);
    else
        aspect->write(compared, &text);
    bool is_stated = text.length || table_rows(cells) > before;
    if (table_rows(cells) == before)
        table_add(cells, is_stated ? text.bytes : blank);
    buffer_free(&text);
    return is_stated;
}

static void add_column(struct layout *layout, const struct aspect *aspect, int index)
{
    bool is_term = aspect->kind == ASPECT_TERMS;
    bool is_kept = !layout->for_reading || (is_term && terms[index].is_asked_for);
    const char *blank = layout->for_reading ? "-" : "";
    struct label name = name_of(aspect, index, layout->for_reading);
    struct table_column column = {name.text, !layout->for_reading && aspect->add};
    struct table cells = {0};
    table_add_column(&cells, column);
    for (size_t i = 0; i < layout->count; i++) {
        layout->compared[i].index = index;
        is_kept |= add_cell(aspect, &layout->compared[i], is_term ? NOT_STATED : blank, &cells);
    }
    if (!is_kept) {
        table_free(&cells);
        return;
    }
    layout->cells[layout->table.column_count] = cells;
    table_add_column(&layout->table, column);
}

static void add_columns(struct layout *layout)
{
    const int counts[] = {[ASPECT_SINGLE] = 1,
                          [ASPECT_CATEGORIES] = CATEGORY_COUNT,
                          [ASPECT_TERMS] = (int)term_count};
    for (const struct aspect *aspect = aspects; aspect < aspects + aspect_count; aspect++)
        for (int i = 0;
             (layout->for_reading ? aspect->title : aspect->key) && i < counts[aspect->kind]; i++)
            add_column(layout, aspect, i);
}

struct table comparison_table(const struct ranking *ranking, const struct shortlist *list,
                              const struct catalog *withdrawn, bool for_reading)
{
    struct layout layout = {
        .table = {.name = "comparison"},
        .cells = alloc_zeroed(aspect_count + CATEGORY_COUNT + term_count, sizeof(struct table)),
        .compared = alloc_zeroed(list->count, sizeof(struct compared_option)),
        .count = list->count,
        .for_reading = for_reading};
    struct table *table = &layout.table;
    for (size_t i = 0; i < list->count; i++) {
        layout.compared[i] =
            (struct compared_option){ranking->plan, list->items[i], withdrawn, for_reading};
        weigh(ranking, list, i, &layout.compared[i]);
    }
    add_columns(&layout);
    for (size_t row = 0; row < list->count; row++)
        for (size_t column = 0; column < table->column_count; column++)
            table_add_copy(table, &layout.cells[column], row, 0);
    for (size_t column = 0; column < table->column_count; column++)
        table_free(&layout.cells[column]);
    free(layout.cells);
    free(layout.compared);
    return *table;
}

const char *comparison_heading(const struct table *table, size_t column)
{
    static const char *const before[][2] = {{"present value", "Cost and price in detail"},
                                            {"first month", "Cash"},
                                            {"purchases", "What is bought"},
                                            {"capacity", "Availability"},
                                            {"SLA", "Terms that are not priced"},
                                            {"source", "Before you sign"}};
    const char *name = table->columns[column].name;
    const char *last = column ? table->columns[column - 1].name : "";
    for (size_t i = 0; i < COUNT_OF(before); i++)
        if (text_equal(name, before[i][0]))
            return before[i][1];
    if (text_equal(last, "after horizon") && name[0] == ' ')
        return "The total by part";
    return text_equal(last, "workloads") ? "Terms that are priced" : NULL;
}

size_t comparison_deciding_count(const struct table *table)
{
    size_t count = 0;
    while (count < table->column_count && !comparison_heading(table, count))
        count++;
    return count;
}

bool comparison_differs(const struct table *table, size_t column)
{
    for (size_t row = 1; row < table_rows(table); row++)
        if (!text_equal(table_cell(table, row, column), table_cell(table, 0, column)))
            return true;
    return false;
}

/* How many options are compared when there is no quote. */
enum { USUAL_COUNT = 3 };

static int by_rank(const void *left, const void *right)
{
    return (*(const struct option *const *)left)->rank -
           (*(const struct option *const *)right)->rank;
}

/* The best use of a quote, unless a later round has taken its place. */
static bool is_open_bid(const struct ranking *ranking, const struct option *option)
{
    const struct offer *revision =
        option->is_best_use ? round_after(ranking->plan->catalog, option->lead) : NULL;
    return option->is_best_use &&
           (!revision || !ranking_best_use(ranking, revision) || option->rank == 1);
}

static bool has_vendor(const struct shortlist *list, const char *vendor)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_same_name(list->items[i]->lead->provider, vendor))
            return true;
    return false;
}

int comparison_fill(const struct ranking *ranking, struct shortlist *list)
{
    const struct option *end = ranking->options.items + ranking->options.count;
    int count = 0;
    for (const struct option *option = ranking->options.items; option < end; option++)
        count += is_open_bid(ranking, option);
    for (const struct option *option = ranking->options.items;
         option < end && list->count < MAX_USUALLY_COMPARED; option++) {
        bool is_shown = count > MAX_USUALLY_COMPARED
                            ? !has_vendor(list, option->lead->provider) &&
                                  bids_is_one_vendors(ranking->plan, option)
                            : is_open_bid(ranking, option);
        if (is_shown && shortlist_find(list, option) < 0)
            LIST_APPEND(list, option);
    }
    for (const struct option *option = ranking->options.items;
         option < end && list->count < 2 && count > MAX_USUALLY_COMPARED; option++)
        if (is_open_bid(ranking, option) && shortlist_find(list, option) < 0)
            LIST_APPEND(list, option);
    for (const struct option *option = ranking->options.items;
         option < end && list->count < (count ? 2U : USUAL_COUNT); option++)
        if (shortlist_find(list, option) < 0 && option->lead->origin != ORIGIN_QUOTE)
            LIST_APPEND(list, option);
    if (list->count)
        qsort(list->items, list->count, sizeof(const struct option *), by_rank);
    return count;
}

bool comparison_read_ranks(const struct ranking *ranking, const char *ranks, struct shortlist *list,
                           struct error *err)
{
    for (const char *next = ranks;; next++) {
        char *end = NULL;
        long rank = strtol(next, &end, 10);
        next = end + strspn(end, " ");
        if (rank < 1 || (*next && *next != ','))
            return error_set(err, "'%.60s' is not a list of ranks; write it like 1,3,7", ranks);
        if ((size_t)rank > ranking->options.count)
            return error_set(err, "there is no option %ld; the ranking has only %s", rank,
                             number_of((double)ranking->options.count, "option").text);
        const struct option *option = &ranking->options.items[rank - 1];
        if (shortlist_find(list, option) >= 0)
            return error_set(err, "option %ld is named twice", rank);
        LIST_APPEND(list, option);
        if (!*next)
            return true;
    }
}
