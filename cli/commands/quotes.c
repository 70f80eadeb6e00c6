/* `gpuplan quotes`, and its actions. */
#include <stdlib.h>

#include "app/prices/quotes.h"
#include "cli/commands/handlers.h"
#include "report/catalog/catalog_tables.h"
#include "report/catalog/quote_tables.h"
#include "report/describe/offer_terms.h"

struct quoting {
    struct app *app;
    const struct arguments *arguments;
    struct texts words; /* after the action */
    struct catalog stored;
    struct {
        const struct offer **items;
        size_t count;
        size_t capacity;
    } chosen;
    struct error err;
};

/* Those that the first `count` words name, or with none all that pass the filters. */
static bool choose(struct quoting *q, size_t count)
{
    struct price_filter filter = price_filter_of(q->arguments);
    const struct offer *quote;
    for (size_t i = 0; i < count; i++) {
        if (!app_find_quote(&q->stored, q->words.items[i], &quote, &q->err))
            return false;
        LIST_APPEND(&q->chosen, quote);
    }
    for (size_t i = 0; !count && i < q->stored.offers.count; i++)
        if (price_filter_passes(&filter, &q->stored.offers.items[i]))
            LIST_APPEND(&q->chosen, &q->stored.offers.items[i]);
    if (!q->chosen.count)
        print_message("gpuplan: there are no such quotes; `gpuplan import FILE` adds some");
    return true;
}

static struct quote_view view_of(const struct quoting *q)
{
    return (struct quote_view){&q->app->catalog, q->app->today, q->chosen.items, q->chosen.count};
}

static bool list(struct quoting *q)
{
    if (!choose(q, q->words.count))
        return false;
    struct quote_view view = view_of(q);
    struct table table =
        q->arguments->format == OUTPUT_TABLE
            ? quotes_list(&view)
            : offers_table(&(struct price_view){view.catalog, view.today}, view.quotes, view.count);
    table.name = "quotes";
    print_table(&table, q->arguments->format);
    return true;
}

static bool compare(struct quoting *q)
{
    if (!choose(q, q->words.count))
        return false;
    struct quote_view view = view_of(q);
    struct table table = quotes_comparison(&view);
    print_table_sideways(&table, q->arguments->format);
    return true;
}

static bool save(struct quoting *q, const struct offer *old, struct batch *batch)
{
    struct offer *quote = &batch->offers.items[0].offer;
    struct lines lines = {0};
    int id = 1;
    print_notes(&batch->notes);
    if (q->arguments->flags[FLAG_DRY_RUN]) {
        print_preview(q->app, batch, q->arguments->format);
        return true;
    }
    if (old ? !app_replace_quote(q->app, old, quote, &q->err)
            : !app_store_batch(q->app, batch, "add", quote->provider, &id, &q->err))
        return false;
    terms_to_lines(quote, id ? label_printf("Quote %d: ", quote->id).text : "Already stored: ",
                   print_width(), &lines);
    print_lines(&lines, stdout);
    return true;
}

/* --set gives pairs too. */
static bool read_and_save(struct quoting *q, const struct offer *old)
{
    const struct words *sets = &q->arguments->repeats[FLAG_SET];
    struct import_options options;
    struct words pairs = {0};
    struct batch batch = {0};
    for (size_t i = old != NULL; i < q->words.count; i++)
        LIST_APPEND(&pairs, q->words.items[i]);
    for (size_t i = 0; i < sets->count; i++)
        LIST_APPEND(&pairs, sets->items[i]);
    bool ok = (pairs.count || error_set(&q->err, "give at least one COLUMN=VALUE")) &&
              read_import_options(q->app, q->arguments, &options, &q->err);
    options.fills.count = 0;
    ok = ok &&
         app_read_quote(q->app, &options, (struct texts){pairs.items, pairs.count}, old, &batch,
                        &q->err) &&
         save(q, old, &batch);
    batch_free(&batch);
    free(pairs.items);
    return ok;
}

static bool add(struct quoting *q)
{
    return read_and_save(q, NULL);
}

static bool change(struct quoting *q)
{
    return choose(q, 1) && read_and_save(q, q->chosen.items[0]);
}

static bool remove_chosen(struct quoting *q)
{
    bool is_dry = q->arguments->flags[FLAG_DRY_RUN] != NULL;
    if (!choose(q, q->words.count) ||
        (!is_dry && !app_remove_quotes(q->app, q->chosen.items, q->chosen.count, &q->err)))
        return false;
    print_message(label_printf(is_dry ? "This would remove %s."
                                      : "Removed %s; `gpuplan undo` takes that back.",
                               number_of((double)q->chosen.count, "quote").text)
                      .text);
    return true;
}

const char *const quote_action_names[] = {"list",   "compare", "show", "add",
                                          "change", "remove",  NULL};

enum exit_code run_quotes(struct app *app, const struct arguments *arguments)
{
    static bool (*const actions[])(struct quoting *) = {list, compare, compare,
                                                        add,  change,  remove_chosen};
    const struct words *operands = &arguments->operands;
    struct quoting q = {.app = app, .arguments = arguments};
    int action = 0;
    if (operands->count)
        q.words = (struct texts){operands->items + 1, operands->count - 1};
    if ((operands->count &&
         !choice_parse(quote_action_names, operands->items[0], &action, &q.err)) ||
        ((actions[action] == change || actions[action] == remove_chosen) && !q.words.count &&
         !error_set(&q.err, "quotes %s needs a quote's number or name",
                    quote_action_names[action]))) {
        print_error(&q.err);
        return EXIT_USAGE;
    }
    bool ok = app_load_quotes(app, &q.stored, &q.err) && actions[action](&q);
    catalog_free(&q.stored);
    free(q.chosen.items);
    return ok ? EXIT_OK : print_error(&q.err);
}
