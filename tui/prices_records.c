/* Reading the store's quotes, history and imports for the Prices view. */
#include <stdlib.h>
#include <sys/stat.h>

#include "app/quotes.h"
#include "tui/chore.h"
#include "tui/prices.h"

/* The file's size also counts retired prices. So much holds about MANY_LISTED_ROWS. */
enum { LARGE_STORE_BYTES = 1000000 };

bool prices_are_many(const struct app *app)
{
    struct stat facts;
    return app->catalog.offers.count > MANY_LISTED_ROWS ||
           (stat(app->store_path, &facts) == 0 && facts.st_size > LARGE_STORE_BYTES);
}

static void load(struct task *task, const struct study *study)
{
    struct price_records *records = (struct price_records *)task;
    struct app app = *study->question.app;
    struct error *err = &records->err;
    if ((task->is_quick || app_connect(&app, err)) &&
        app_load_history(&app, &records->history, &records->retired, err) &&
        app_load_quotes(&app, &records->quotes, err) && app_read_imports(&app, &records->log, err))
        err->cause[0] = '\0';
    if (!task->is_quick)
        app_disconnect(&app);
}

void price_records_free(struct price_records *records)
{
    if (!records)
        return;
    catalog_free(&records->quotes);
    catalog_free(&records->history);
    import_log_free(&records->log);
    free(records);
}

static void release(struct task *task)
{
    price_records_free((struct price_records *)task);
}

static struct task *make(struct screen *screen)
{
    struct price_records *records = alloc_zeroed(1, sizeof *records);
    bool is_quick = !prices_are_many(screen->app) && chore_store_is_readable(screen);
    records->task = (struct task){load, release, is_quick};
    records->catalog_edition = screen->catalog_edition;
    return &records->task;
}

const struct price_records *prices_records(struct screen *screen)
{
    struct prices_state *state = prices_state(screen);
    if (state->records && state->records->catalog_edition == screen->catalog_edition)
        return state->records;
    if (screen->chore && screen->chore->changes_prices) /* the store may be halfway */
        return NULL;
    price_records_free(state->records);
    state->records =
        (struct price_records *)study_take(screen, make, (uint64_t)screen->catalog_edition);
    if (state->records && state->records->err.cause[0])
        screen_fail(screen, &state->records->err);
    return state->records;
}
