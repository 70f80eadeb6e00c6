#include "report/comparison.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/comparison_cells.h"
#include "report/terms.h"

/* The table while it is made, a column at a time. */
struct layout {
    struct table table;
    LIST_OF(table_column) columns;
    struct lines cells; /* column after column */
    struct entrant *entrants;
    size_t count;
    bool for_reading;
};

static int64_t worth_cents(const struct option *option)
{
    return option->totals.present_value_cents;
}

/* The one at `place` if there is no other. */
static const struct option *cheapest_but(const struct shortlist *list, size_t place)
{
    size_t best = place;
    for (size_t i = 0; i < list->count; i++)
        if (i != place &&
            (best == place || worth_cents(list->items[i]) < worth_cents(list->items[best])))
            best = i;
    return list->items[best];
}

static void weigh(const struct ranking *ranking, const struct shortlist *list, size_t place,
                  struct entrant *e)
{
    const struct option *rival = cheapest_but(list, place);
    const struct option *first = ranking->options.items;
    e->cheapest_cents =
        worth_cents(worth_cents(rival) < worth_cents(e->option) ? rival : e->option);
    e->parts = cost_parts_of(e->plan, e->option);
    cash_of(e->plan, e->option->purchases, e->option->purchase_count, &e->cash);
    if (rival != e->option)
        breakeven_of(e->plan, e->option, rival, &e->rival);
    if (worth_cents(first) >= worth_cents(e->option))
        return;
    if (rival == first)
        e->first = e->rival;
    else
        breakeven_of(e->plan, e->option, first, &e->first);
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

static void add_column(struct layout *layout, const struct aspect *aspect, int index)
{
    bool is_term = aspect->kind == ASPECT_TERMS;
    bool is_kept = !layout->for_reading || (is_term && terms[index].is_asked_for);
    const char *blank = layout->for_reading ? "-" : "";
    size_t start = layout->cells.count;
    for (struct entrant *e = layout->entrants; e < layout->entrants + layout->count; e++) {
        struct buffer text = {0};
        e->index = index;
        aspect->write(e, &text);
        is_kept |= text.length > 0;
        if (!text.length)
            buffer_printf(&text, "%s", is_term ? NOT_STATED : blank);
        lines_add(&layout->cells, "%s", buffer_text(&text));
        buffer_free(&text);
    }
    if (!is_kept) {
        layout->cells.count = start;
        return;
    }
    struct table_column column = {
        arena_printf(&layout->table.arena, "%s", name_of(aspect, index, layout->for_reading).text),
        !layout->for_reading && !is_term && aspect->kind != ASPECT_TEXT};
    LIST_APPEND(&layout->columns, column);
}

static void add_columns(struct layout *layout)
{
    const int counts[] = {[ASPECT_TEXT] = 1,
                          [ASPECT_NUMBER] = 1,
                          [ASPECT_CATEGORIES] = CATEGORY_COUNT,
                          [ASPECT_TERMS] = (int)term_count};
    for (const struct aspect *aspect = aspects; aspect < aspects + aspect_count; aspect++)
        for (int i = 0;
             (layout->for_reading ? aspect->title : aspect->key) && i < counts[aspect->kind]; i++)
            add_column(layout, aspect, i);
}

struct table comparison_table(const struct ranking *ranking, const struct shortlist *list,
                              bool for_reading)
{
    struct layout layout = {.table = {.name = "comparison"},
                            .entrants = alloc_zeroed(list->count, sizeof(struct entrant)),
                            .count = list->count,
                            .for_reading = for_reading};
    struct table *table = &layout.table;
    for (size_t i = 0; i < list->count; i++) {
        layout.entrants[i] = (struct entrant){ranking->plan, list->items[i], for_reading};
        weigh(ranking, list, i, &layout.entrants[i]);
    }
    add_columns(&layout);
    table->column_count = layout.columns.count;
    table->columns = arena_copy(&table->arena, layout.columns.items, layout.columns.count,
                                sizeof(struct table_column));
    for (size_t row = 0; row < list->count; row++)
        for (size_t column = 0; column < table->column_count; column++)
            table_add(table, layout.cells.items[column * list->count + row]);
    free(layout.columns.items);
    free(layout.entrants);
    lines_free(&layout.cells);
    return *table;
}

const char *comparison_heading(const struct table *table, size_t column)
{
    static const char *const before[][2] = {{"first month", "Cash"},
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

bool comparison_differs(const struct table *table, size_t column)
{
    for (size_t row = 1; row < table_rows(table); row++)
        if (!text_equal(table_cell(table, row, column), table_cell(table, 0, column)))
            return true;
    return false;
}
