/* The files that the Prices view writes: empty sheets, and its lists. */
#include <stdlib.h>

#include "report/templates.h"
#include "tui/choices.h"
#include "tui/chore.h"
#include "tui/files.h"
#include "tui/prices.h"

static bool write_template(struct screen *screen, const char *path)
{
    struct error err;
    if (!app_write_template(screen->prices->template_kind, path, &err))
        return screen_fail(screen, &err);
    screen_say(screen, STYLE_STRONG, "Wrote %s. Once it is filled in, i imports it.", path);
    return true;
}

static bool take_template_path(struct screen *screen, const char *path)
{
    return files_confirm(screen, path, write_template);
}

static bool take_template_kind(struct screen *screen, const char *name)
{
    int *kind = &screen->prices->template_kind;
    struct error err;
    if (!choice_parse(template_names, name, kind, &err))
        return screen_fail(screen, &err);
    prompt_ask_path(screen, label_printf("Write it to (.xlsx or .csv):"),
                    label_printf("%s.xlsx", template_names[*kind]).text, take_template_path);
    return true;
}

void prices_ask_template(struct screen *screen)
{
    prompt_ask(screen, label_printf("An empty sheet for:"), template_names[0], take_template_kind);
    prompt_offer(screen, PICK_ONE, choices_of_names(template_names));
}

/* No change of prices ends while it runs, so what it borrows stays. */
struct writing {
    struct chore chore;
    enum prices_page page;
    struct label chip;
    struct price_view view;
    const struct price_records *records;
    const struct offer **offers;
    size_t count; /* of those, and then of the rows written */
    char path[PATH_BYTES];
    bool ok;
    struct error err;
};

static struct table exact_table(const struct writing *job)
{
    if (job->page == PRICES_HISTORY)
        return price_history_table(&job->view, &job->records->history, job->records->retired);
    if (job->page == PRICES_IMPORTS)
        return imports_table(&job->records->log);
    return offers_table(&job->view, job->offers, job->count);
}

static void run_writing(struct worker *worker)
{
    struct writing *job = (struct writing *)worker;
    struct table table = exact_table(job);
    job->ok = table_save_csv(&table, job->path, &job->err);
    job->count = table_rows(&table);
    table_free(&table);
}

static bool take_list_path(struct screen *screen, const char *path);

static void ask_list_path(struct screen *screen, const char *offered)
{
    prompt_ask_path(screen, label_printf("Write the list to:"), offered, take_list_path);
}

/* After an error the path is asked for again, as it was typed. */
static void finish_writing(struct screen *screen, struct chore *chore)
{
    struct writing *job = (struct writing *)chore;
    if (job->ok) {
        screen_say(screen, STYLE_STRONG, "Wrote %s to %s.",
                   number_of((double)job->count, "row").text, job->path);
    } else {
        if (screen->view == &prices_view && screen->prices->page == (int)job->page)
            ask_list_path(screen, job->path);
        screen_fail(screen, &job->err);
    }
    free(job->offers);
    free(job);
}

static bool write_list(struct screen *screen, const char *path)
{
    if (!prices_list_is_ready(screen))
        return false;
    struct writing *job = alloc_zeroed(1, sizeof *job);
    job->chore = (struct chore){{.run = run_writing}, label_printf("Writing"), finish_writing};
    job->page = (enum prices_page)screen->prices->page;
    job->chip = screen->prices->chip;
    job->view = prices_view_of(screen->app, &job->chip, false);
    job->records = screen->prices->records;
    job->offers = prices_shown(screen, &job->count);
    text_copy(job->path, sizeof job->path, path);
    chore_start_aside(screen, &job->chore);
    return true;
}

static bool take_list_path(struct screen *screen, const char *path)
{
    if (text_ends_with(path, ".csv"))
        return files_confirm(screen, path, write_list);
    screen_say(screen, STYLE_ERROR, "The list is written as CSV, so end the name with .csv.");
    return false;
}

void prices_ask_export(struct screen *screen)
{
    if (prices_list_is_ready(screen))
        ask_list_path(screen, label_printf("%s.csv", prices_list(screen)->listing.table.name).text);
}
