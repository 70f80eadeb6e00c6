/* Changes to the store, as edits that can be undone and redone. A large one is a chore. */
#include <stdlib.h>

#include "report/catalog/templates.h"
#include "tui/prices/view.h"
#include "tui/shell/chore.h"
#include "tui/shell/save.h"
#include "tui/shell/undo.h"
#include "tui/widgets/choices.h"

/* So many take about a tenth of a second to move. */
enum { MANY_MOVED_ROWS = 1000 };

struct store_edit {
    struct edit edit;
    struct import_undo undo;
};

void prices_open_fresh(const struct app *like, struct app *out)
{
    struct error ignored; /* the screen tries again, and says why */
    if (!app_open(out, like->store_path, date_label(like->today).text, &ignored))
        app_close(out);
}

static bool reload(struct screen *screen, struct app *fresh)
{
    const struct app *app = screen->app;
    struct app own;
    struct error err;
    if (fresh && fresh->store)
        return screen_adopt(screen, fresh);
    if (app_open(&own, app->store_path, date_label(app->today).text, &err))
        return screen_adopt(screen, &own);
    app_close(&own);
    return screen_fail(screen, &err);
}

/* The screen and the store never disagree, so what cannot be shown is taken back. */
static bool show_or_take_back(struct screen *screen, struct import_undo *undo, struct app *fresh)
{
    struct error err;
    if (reload(screen, fresh))
        return true;
    return !app_swap_import(screen->app, undo, &err) && screen_fail(screen, &err);
}

static bool swap(struct screen *screen, struct edit *edit)
{
    struct import_undo *undo = &((struct store_edit *)edit)->undo;
    struct error err;
    return chore_store_is_free(screen, STORE_WRITING) &&
           (app_swap_import(screen->app, undo, &err) || screen_fail(screen, &err)) &&
           show_or_take_back(screen, undo, NULL);
}

static void release(struct edit *edit)
{
    buffer_free(&((struct store_edit *)edit)->undo.script);
    free(edit);
}

enum errand { UNDOING, REDOING, REMOVING };

struct swapping {
    struct chore chore;
    enum errand errand;
    struct store_edit *edit; /* owned */
    struct app app;          /* the screen's, with a store of its own */
    struct app fresh;
    bool is_swapped;
    struct error err; /* with no cause if it was cancelled */
};

/* A cancel cannot stop the transaction, so it is taken back. */
static void run_swap(struct worker *worker)
{
    struct swapping *job = (struct swapping *)worker;
    struct import_undo *undo = &job->edit->undo;
    job->is_swapped =
        app_connect(&job->app, &job->err) && app_swap_import(&job->app, undo, &job->err);
    if (job->is_swapped && worker->is_cancelled)
        job->is_swapped = !app_swap_import(&job->app, undo, &job->err);
    if (job->is_swapped)
        prices_open_fresh(&job->app, &job->fresh);
    app_disconnect(&job->app);
}

/* Takes over an edit that has just been tried for the first time. */
static void end_removal(struct screen *screen, struct store_edit *edit, bool ok)
{
    if (!ok) {
        release(&edit->edit);
        return;
    }
    edits_push(screen, &edit->edit);
    screen_say(screen, STYLE_PLAIN, "Took back import %d. u restores it.", edit->undo.ids[0]);
}

static void finish_swap(struct screen *screen, struct chore *chore)
{
    struct swapping *job = (struct swapping *)chore;
    screen->message.text[0] = '\0';
    if (!job->is_swapped && job->err.cause[0])
        screen_fail(screen, &job->err);
    else if (!job->is_swapped)
        screen_say(screen, STYLE_PLAIN, "Cancelled. Nothing was changed.");
    bool ok = job->is_swapped && show_or_take_back(screen, &job->edit->undo, &job->fresh);
    if (job->errand == REMOVING) {
        end_removal(screen, job->edit, ok);
    } else {
        if (ok)
            edits_say(screen, &job->edit->edit, job->errand == UNDOING);
        edits_take_back(screen, &job->edit->edit, ok == (job->errand == REDOING));
    }
    free(job);
}

static bool is_slow_to_reload(const struct screen *screen)
{
    return prices_are_many(screen->app) ||
           app_has_long_reading(screen->app, &screen->result->plan.scenario);
}

static bool is_large(struct screen *screen, struct import_undo *undo)
{
    return is_slow_to_reload(screen) || !chore_store_is_readable(screen) ||
           app_shelf_rows(screen->app, undo) > MANY_MOVED_ROWS;
}

static bool start_if_large(struct screen *screen, struct store_edit *edit, enum errand errand)
{
    static const char *const titles[] = {"Undoing", "Redoing", "Taking the import back"};
    if (!chore_is_idle(screen) || !is_large(screen, &edit->undo))
        return false;
    struct swapping *job = alloc_zeroed(1, sizeof *job);
    job->chore = (struct chore){
        {.run = run_swap}, label_printf("%s", titles[errand]), finish_swap, .changes_prices = true};
    job->errand = errand;
    job->edit = edit;
    job->app = *screen->app;
    chore_start(screen, &job->chore);
    return true;
}

static bool hand_over(struct screen *screen, struct edit *edit, bool is_undo)
{
    return start_if_large(screen, (struct store_edit *)edit, is_undo ? UNDOING : REDOING);
}

static struct store_edit *new_edit(struct import_undo undo, struct label what)
{
    struct store_edit *edit = alloc_zeroed(1, sizeof *edit);
    *edit = (struct store_edit){{what, swap, swap, release, hand_over}, undo};
    return edit;
}

bool prices_changed(struct screen *screen, struct import_undo undo, struct label what,
                    struct app *fresh)
{
    struct store_edit *edit = new_edit(undo, what);
    bool ok = show_or_take_back(screen, &edit->undo, fresh);
    if (ok)
        edits_push(screen, &edit->edit);
    else
        release(&edit->edit);
    return ok;
}

struct reloading {
    struct chore chore;
    struct store_edit *edit; /* the history's, which takes it in the order that it was made */
    void (*then)(struct screen *screen, int subject);
    int subject;
    struct app app; /* the screen's */
    struct app fresh;
};

static void run_reload(struct worker *worker)
{
    struct reloading *job = (struct reloading *)worker;
    prices_open_fresh(&job->app, &job->fresh);
}

static void finish_reload(struct screen *screen, struct chore *chore)
{
    struct reloading *job = (struct reloading *)chore;
    if (show_or_take_back(screen, &job->edit->undo, &job->fresh))
        job->then(screen, job->subject);
    else
        edits_drop(screen, &job->edit->edit);
    free(job);
}

bool prices_take_in(struct screen *screen, int import_id, struct label what,
                    void (*then)(struct screen *screen, int subject), int subject)
{
    struct import_undo undo = {{import_id}, 1};
    if (!is_slow_to_reload(screen)) {
        bool ok = prices_changed(screen, undo, what, NULL);
        if (ok)
            then(screen, subject);
        return ok;
    }
    struct reloading *job = alloc_zeroed(1, sizeof *job);
    *job = (struct reloading){{{.run = run_reload},
                               label_printf("Taking in %.60s", what.text),
                               finish_reload,
                               .is_firm = true,
                               .changes_prices = true},
                              new_edit(undo, what),
                              then,
                              subject,
                              *screen->app};
    edits_push(screen, &job->edit->edit);
    chore_start(screen, &job->chore);
    screen_rank_again(screen);
    return true;
}

bool prices_are_behind(const struct screen *screen)
{
    return screen->chore && screen->chore->finish == finish_reload;
}

void prices_undo_import(struct screen *screen, int id)
{
    struct store_edit *edit =
        new_edit((struct import_undo){{id}, 1}, label_printf("the removal of import %d", id));
    if (!start_if_large(screen, edit, REMOVING))
        end_removal(screen, edit, swap(screen, &edit->edit));
}

/* The files that the Prices view writes: empty sheets, and its lists. */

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
        return save_confirm_path(screen, path, write_list);
    screen_say(screen, STYLE_ERROR, "The list is written as CSV, so end the name with .csv.");
    return false;
}

void prices_ask_export(struct screen *screen)
{
    if (prices_list_is_ready(screen))
        ask_list_path(screen, label_printf("%s.csv", prices_list(screen)->listing.table.name).text);
}
