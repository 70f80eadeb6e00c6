/* The Prices view's lists, made from the catalog, the store and the ranking. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/prices/quotes.h"
#include "app/warnings.h"
#include "report/catalog/quote_tables.h"
#include "report/describe/describe.h"
#include "report/ranking/offer_rank.h"
#include "tui/prices/view.h"

enum { COLUMNS_AFTER_RANK = 2 };

/* Makes one page's list. */
struct list_job {
    struct screen_job job;
    enum prices_page page;
    struct label chip;
    bool is_first;
    const struct price_records *records;
    struct listing made;
    const struct offer **offers;
    uint64_t *options; /* the identity of each offer's, or 0 */
};

struct records_job {
    struct screen_job job;
    struct price_records *records;
};

static void price_records_free(struct price_records *records)
{
    if (!records)
        return;
    catalog_free(&records->quotes);
    catalog_free(&records->history);
    app_free_imports(&records->log);
    free(records);
}

static bool load_records(struct screen_job *base)
{
    struct price_records *records = ((struct records_job *)base)->records;
    return app_load_history(&base->app, &records->history, &records->retired, &base->err) &&
           app_load_quotes(&base->app, &records->quotes, &base->err) &&
           app_read_imports(&base->app, &records->log, &base->err);
}

static void release_records(struct screen_job *base)
{
    price_records_free(((struct records_job *)base)->records);
}

static struct screen_job *new_records_job(struct screen *screen)
{
    struct records_job *job = alloc_zeroed(1, sizeof *job);
    job->records = alloc_zeroed(1, sizeof *job->records);
    job->records->catalog_version = screen->catalog_version;
    return &job->job;
}

/* False until they are read. They then last until the catalog is replaced. */
static bool has_records(struct screen *screen)
{
    static const struct job_type type = {JOB_ANSWER, load_records, .release = release_records,
                                         .uses_store = true};
    struct prices_state *state = screen->prices;
    const struct screen_job *other = jobs_on_show(screen);
    if (state->records && state->records->catalog_version == screen->catalog_version)
        return true;
    if (other && other->type->role == JOB_PRICES) /* the store may be ahead of the catalog */
        return false;
    struct records_job *job = (struct records_job *)job_ask(screen, &type, 0, new_records_job);
    if (!job)
        return false;
    if (!job->job.ok)
        screen_fail(screen, &job->job.err);
    price_records_free(state->records);
    state->records = job->records;
    job->records = NULL;
    job_cancel(&job->job);
    return true;
}

struct prices_state *prices_state(struct screen *screen)
{
    if (!screen->prices)
        screen->prices = alloc_zeroed(1, sizeof *screen->prices);
    return screen->prices;
}

void prices_release(struct screen *screen)
{
    struct prices_state *state = screen->prices;
    if (!state)
        return;
    for (int page = 0; page < PRICES_PAGE_COUNT; page++) {
        listing_free(&state->lists[page].listing);
        free(state->lists[page].offers);
    }
    price_records_free(state->records);
    quote_form_free(state->form);
    importing_free(state->importing);
    updating_free(state->updating);
    free(state);
}

struct price_view prices_view_of(const struct app *app, const struct label *chip, bool for_people)
{
    return (struct price_view){&app->catalog, app->today, for_people,
                               .filter.chip = chip->text[0] ? chip->text : NULL};
}

/* The columns Rank, Total and v. best, which are blank for an offer with no option. */
static void add_rank(struct table *table, const struct ranking *ranking,
                     const struct option *option)
{
    if (!option) {
        for (int column = 0; column <= COLUMNS_AFTER_RANK; column++)
            table_add(table, "");
        return;
    }
    double best = (double)ranking->options.items->totals.present_value_cents;
    double excess = (double)option->totals.present_value_cents / best - 1;
    table_add_count(table, option->rank);
    table_add_cents(table, option->totals.total_cents);
    table_add_change(table, best > 0 && option->rank > 1 ? excess : (double)NAN, 0);
}

static void add_work_share(struct table *table, const struct plan *plan,
                           const struct option *option, const struct offer *offer)
{
    double share = option ? option_work_share(plan, option, offer) : 0;
    if (option)
        table_add_worded(table, share, "%s", describe_work_share(share).text);
    else
        table_add(table, "");
}

static bool is_doubtful(const struct app *app, const struct offer *offer)
{
    struct lines warnings = {0};
    warnings_of_price(app, offer, &warnings);
    bool any = warnings.count > 0;
    lines_free(&warnings);
    return any;
}

/* Quotes keep their totals longest, and list prices their ages. */
static struct table widened(const struct table *plain, bool are_quotes)
{
    const struct table_column more[] = {{"Days old", true, .drop_order = are_quotes ? 7 : 0},
                                        {"From", .drop_order = are_quotes ? 9 : 3},
                                        {"Work", true, .drop_order = are_quotes ? 0 : 10},
                                        {"Rank", true, .drop_order = are_quotes ? 0 : 1},
                                        {"Total", true, .drop_order = are_quotes ? 0 : 5},
                                        {"v. best", true, .drop_order = are_quotes ? 0 : 6}};
    LIST_OF(table_column) columns = {0};
    LIST_APPEND(&columns, (struct table_column)TEXT_COLUMN(" "));
    for (size_t c = 0; c < plain->column_count; c++) {
        struct table_column column = plain->columns[c];
        column.drop_order += 4 * text_equal(column.name, "As of");
        column.drop_order += 2 * text_equal(column.name, "Instance");
        LIST_APPEND(&columns, column);
    }
    for (size_t c = 0; c < COUNT_OF(more); c++)
        LIST_APPEND(&columns, more[c]);
    struct table table = table_new(plain->name, columns.items, columns.count);
    free(columns.items);
    return table;
}

/* Frees `plain`, which has a row for each offer. It stops short if the job is cancelled. */
static struct table with_ranks(struct list_job *job, struct table plain)
{
    const struct app *app = &job->job.app;
    const struct ranking *ranking = &job->job.result->ranking;
    struct table table = widened(&plain, job->page == PRICES_QUOTES);
    job->options = alloc_zeroed(table_rows(&plain), sizeof *job->options);
    for (size_t row = 0; row < table_rows(&plain) && !*app->stop; row++) {
        const struct offer *offer = job->offers[row];
        const struct option *option = offer_rank_option(ranking, offer);
        job->options[row] = option ? option_identity(option) : 0;
        table_add(&table, is_doubtful(app, offer) ? " !" : " ");
        for (size_t c = 0; c < plain.column_count; c++)
            table_add_copy(&table, &plain, row, c);
        table_add_count(&table, app->today.day - offer->as_of.day);
        table_add(&table, origin_names[offer->origin]);
        add_work_share(&table, ranking->plan, option, offer);
        add_rank(&table, ranking, option);
    }
    table_free(&plain);
    return table;
}

static struct table list_prices(struct list_job *job)
{
    struct price_view view = prices_view_of(&job->job.app, &job->chip, true);
    size_t count;
    job->offers = prices_in_order(&view, &count);
    struct table table = with_ranks(job, offers_table(&view, job->offers, count));
    if (job->is_first)
        job->made.sort_column = (int)table.column_count - COLUMNS_AFTER_RANK;
    return table;
}

static struct table list_quotes(struct list_job *job)
{
    const struct app *app = &job->job.app;
    const struct catalog *quotes = &job->records->quotes;
    job->offers = alloc_zeroed(quotes->offers.count, sizeof(const struct offer *));
    for (size_t i = 0; i < quotes->offers.count; i++)
        job->offers[i] = &quotes->offers.items[i];
    struct quote_view view = {&app->catalog, app->today, job->offers, quotes->offers.count};
    return with_ranks(job, quotes_list(&view));
}

static struct table list_history(struct list_job *job)
{
    struct price_view view = prices_view_of(&job->job.app, &job->chip, true);
    return price_history_table(&view, &job->records->history, job->records->retired);
}

static struct table list_imports(struct list_job *job)
{
    return imports_table(&job->records->log);
}

static bool make_list(struct screen_job *base)
{
    static struct table (*const makers[PRICES_PAGE_COUNT])(struct list_job *) = {
        list_prices, list_quotes, list_history, list_imports};
    struct list_job *job = (struct list_job *)base;
    listing_fill(&job->made, makers[job->page](job));
    for (size_t row = 0; job->options && row < table_rows(&job->made.table); row++) {
        bool is_doubted = text_ends_with(table_cell(&job->made.table, row, 0), "!");
        job->made.looks[row] = (struct row_look){is_doubted ? STYLE_CAUTION : STYLE_PLAIN,
                                                 .option = job->options[row]};
    }
    return true;
}

static void release_list(struct screen_job *base)
{
    struct list_job *job = (struct list_job *)base;
    listing_free(&job->made);
    free(job->offers);
    free(job->options);
}

static const struct job_type list_job = {JOB_ANSWER, make_list, .release = release_list};

static struct screen_job *new_list_job(struct screen *screen)
{
    const struct prices_state *state = screen->prices;
    const struct prices_list *list = &state->lists[state->page];
    struct list_job *job = alloc_zeroed(1, sizeof *job);
    job->page = (enum prices_page)state->page;
    job->chip = state->chip;
    job->is_first = !list->ranking_version;
    job->records = state->records;
    job->made = listing_like(&list->listing);
    return &job->job;
}

static void take_over(struct screen *screen, struct prices_list *list, struct list_job *job)
{
    if (job->is_first)
        list->listing.sort_column = job->made.sort_column;
    listing_take(&list->listing, &job->made);
    listing_catch_up(screen, &list->listing);
    free(list->offers);
    list->offers = job->offers;
    job->offers = NULL;
    list->ranking_version = screen->ranking_version;
    job_cancel(&job->job);
}

static void go_to_sought(struct prices_state *state, struct prices_list *list)
{
    if (!state->sought_quote || state->page != PRICES_QUOTES || list->listing.is_pending)
        return;
    for (int row = 0; row < (int)table_rows(&list->listing.table); row++)
        if (list->offers[row]->id == state->sought_quote)
            listing_go_to(&list->listing, row);
    state->sought_quote = 0;
}

static uint64_t hash_rows(const struct screen *screen)
{
    const struct prices_state *state = screen->prices;
    const long inputs[] = {screen->plan_version, state->page};
    return hash_bytes(hash_bytes(HASH_SEED, (const char *)inputs, sizeof inputs), state->chip.text,
                      strlen(state->chip.text));
}

/* When a pending ranking fills in, the rows stay in view until they come again with their ranks. */
struct prices_list *prices_list(struct screen *screen)
{
    struct prices_state *state = prices_state(screen);
    struct prices_list *list = &state->lists[state->page];
    uint64_t from = hash_rows(screen);
    if (screen->prices_are_behind || list->rows_from != from) {
        listing_await(&list->listing);
        list->rows_from = 0;
    }
    if ((list->listing.is_pending || list->ranking_version != screen->ranking_version) &&
        !screen->prices_are_behind && has_records(screen)) {
        struct screen_job *job = job_ask(screen, &list_job, from, new_list_job);
        if (job) {
            take_over(screen, list, (struct list_job *)job);
            list->rows_from = from;
        }
    }
    go_to_sought(state, list);
    return list;
}

bool prices_list_is_ready(struct screen *screen)
{
    return listing_is_ready(screen, &prices_list(screen)->listing);
}

const struct offer *prices_offer(struct screen *screen)
{
    const struct prices_list *list = prices_list(screen);
    int row = listing_row(&list->listing);
    return list->offers && row >= 0 ? list->offers[row] : NULL;
}

const struct offer **prices_shown(struct screen *screen, size_t *count)
{
    const struct prices_list *list = prices_list(screen);
    *count = list->offers ? list->listing.shown.count : 0;
    const struct offer **offers = alloc_zeroed(*count, sizeof(const struct offer *));
    for (size_t i = 0; i < *count; i++)
        offers[i] = list->offers[list->listing.shown.items[i]];
    return offers;
}

static void open_unfiltered(struct screen *screen, enum prices_page page)
{
    struct prices_state *state = prices_state(screen);
    struct listing *listing = &state->lists[page].listing;
    state->page = (int)page;
    listing->filter.text[0] = '\0';
    listing_arrange(listing);
    screen_open(screen, &prices_view);
}

void prices_show_chip(struct screen *screen, const char *chip)
{
    open_unfiltered(screen, PRICES_LIST);
    struct listing *listing = &screen->prices->lists[PRICES_LIST].listing;
    screen->prices->chip = label_printf("%s", chip);
    listing_await(listing);
    listing->awaited_row = -1;
}

void prices_show_quote(struct screen *screen, int id)
{
    open_unfiltered(screen, PRICES_QUOTES);
    screen->prices->sought_quote = id;
}
