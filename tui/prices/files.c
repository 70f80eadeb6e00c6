/* The files that the Prices view writes: empty sheets, and its lists. */
#include <stdlib.h>

#include "report/catalog/templates.h"
#include "tui/prices/view.h"
#include "tui/shell/save.h"
#include "tui/widgets/choices.h"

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
    return save_confirm_path(screen, path, write_template);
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

/* It borrows the offers and the records, which are replaced only when no job is running. */
struct list_file_job {
    struct screen_job job;
    enum prices_page page;
    struct label chip;
    struct price_view view;
    const struct price_records *records;
    const struct offer **offers;
    size_t count; /* of those, and then of the rows written */
    char path[PATH_BYTES];
};

static struct table exact_table(const struct list_file_job *job)
{
    if (job->page == PRICES_HISTORY)
        return price_history_table(&job->view, &job->records->history, job->records->retired);
    if (job->page == PRICES_IMPORTS)
        return imports_table(&job->records->log);
    return offers_table(&job->view, job->offers, job->count);
}

static bool run_writing(struct screen_job *base)
{
    struct list_file_job *job = (struct list_file_job *)base;
    struct table table = exact_table(job);
    bool ok = table_save_csv(&table, job->path, &base->err);
    job->count = table_rows(&table);
    table_free(&table);
    return ok;
}

static bool take_list_path(struct screen *screen, const char *path);

static void ask_list_path(struct screen *screen, const char *offered)
{
    prompt_ask_path(screen, label_printf("Write the list to:"), offered, take_list_path);
}

/* After an error the path is asked for again, as it was typed. */
static void finish_writing(struct screen *screen, struct screen_job *base)
{
    struct list_file_job *job = (struct list_file_job *)base;
    if (base->ok) {
        screen_say(screen, STYLE_STRONG, "Wrote %s to %s.",
                   number_of((double)job->count, "row").text, job->path);
    } else {
        if (screen->view == &prices_view && screen->prices->page == (int)job->page)
            ask_list_path(screen, job->path);
        screen_fail(screen, &base->err);
    }
    free(job->offers);
}

static const struct job_type list_file_job = {JOB_FILE, run_writing, finish_writing,
                                              .is_firm = true};

static bool write_list(struct screen *screen, const char *path)
{
    if (!prices_list_is_ready(screen))
        return false;
    struct list_file_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Writing");
    job->page = (enum prices_page)screen->prices->page;
    job->chip = screen->prices->chip;
    job->view = prices_view_of(screen->app, &job->chip, false);
    job->records = screen->prices->records;
    job->offers = prices_shown(screen, &job->count);
    text_copy(job->path, sizeof job->path, path);
    job_start(screen, &list_file_job, &job->job);
    return true;
}

static bool take_list_path(struct screen *screen, const char *path)
{
    if (text_ends_with(path, ".csv"))
        return save_confirm_path(screen, path, write_list);
    screen_say(screen, STYLE_ERROR, "The list is written as CSV, so end the name with .csv.");
    return false;
}

void prices_ask_export(struct screen *screen)
{
    if (prices_list_is_ready(screen))
        ask_list_path(screen, label_printf("%s.csv", prices_list(screen)->listing.table.name).text);
}
