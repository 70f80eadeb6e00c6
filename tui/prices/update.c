/* Fetching the public feeds as a chore, once the user has agreed to use the network. */
#include <stdlib.h>
#include <string.h>

#include "app/prices/update.h"
#include "tui/prices/view.h"
#include "tui/shell/chore.h"

enum { MAX_NOTES = 10 };

/* While the chore runs, only it touches this. */
struct updating {
    struct chore chore;
    struct lines names; /* of the chosen sources; with none, all */
    char regions[PATH_BYTES];
    bool skips_bad;
    char store_path[PATH_BYTES];
    struct update update;
    struct lines report; /* a note on a source starts with a space */
    struct import_undo undo;
    struct app fresh; /* open if anything was stored */
    size_t added;
    int failures;
    struct lines shown; /* the report of the last one that ended, for the screen alone */
};

void updating_free(struct updating *updating)
{
    if (!updating)
        return;
    lines_free(&updating->names);
    lines_free(&updating->shown);
    free(updating);
}

static void add_notes(struct lines *report, const struct lines *notes)
{
    for (size_t i = 0; i < notes->count && i < MAX_NOTES; i++)
        lines_add(report, " %s", notes->items[i]);
    if (notes->count > MAX_NOTES)
        lines_add(report, " and %zu more", notes->count - MAX_NOTES);
}

static void fetch(struct updating *u, struct app *app, const struct price_source *source)
{
    struct batch batch;
    u->chore.step = source->name;
    struct update_outcome outcome = app_update_source(app, &u->update, source, &batch);
    if (outcome.is_failure && u->chore.worker.is_cancelled) {
        lines_add(&u->report, "%s: cancelled, so nothing of it was stored", source->name);
    } else {
        lines_add(&u->report, "%s: %s: %s", source->name, outcome.verdict, outcome.detail.text);
        add_notes(&u->report, &batch.bad_rows);
        add_notes(&u->report, &batch.notes);
        u->failures += outcome.is_failure;
    }
    if (outcome.import_id)
        u->undo.ids[u->undo.count++] = outcome.import_id;
    u->added += outcome.added;
    batch_free(&batch);
}

static void run(struct worker *worker)
{
    struct updating *u = (struct updating *)worker;
    struct app app;
    struct error err;
    bool ok = app_open(&app, u->store_path, date_label(u->update.options.today).text, &err);
    if (!ok) {
        lines_add(&u->report, "%s", error_describe(&err).text);
        u->failures++;
    }
    for (const struct price_source *s = price_sources; ok && s->name && !worker->is_cancelled; s++)
        if (update_wants(&u->update, s))
            fetch(u, &app, s);
    if (u->undo.count)
        prices_open_fresh(&app, &u->fresh);
    app_close(&app);
}

static void write_report(struct screen *screen, int width, struct lines *out)
{
    const struct lines *report = &screen->prices->updating->shown;
    lines_add(out, "The update, source by source");
    for (size_t i = 0; i < report->count; i++) {
        bool is_note = report->items[i][0] == ' ';
        lines_wrap(out, is_note ? "     " : " - ", report->items[i] + is_note, width);
    }
}

static void finish(struct screen *screen, struct chore *chore)
{
    struct updating *u = (struct updating *)chore;
    lines_free(&u->shown);
    u->shown = u->report;
    u->report = (struct lines){0};
    screen->message.text[0] = '\0';
    if (u->undo.count && !prices_changed(screen, u->undo, label_printf("the update"), &u->fresh))
        return;
    struct error_text effect = screen->message;
    if (screen->view == &prices_view)
        prices_show_text(screen, write_report);
    screen_say(screen, u->failures ? STYLE_CAUTION : STYLE_GOOD, "The update %s %s%s. %s",
               chore->worker.is_cancelled ? "was cancelled, having added" : "added",
               number_of((double)u->added, "row").text,
               u->failures
                   ? label_printf("; %.30s failed", number_of(u->failures, "source").text).text
                   : "",
               effect.text);
}

static bool prepare(struct screen *screen)
{
    struct updating *u = screen->prices->updating;
    struct error err;
    u->update = update_usual(screen->app->today, &u->chore.progress);
    u->update.names = texts_of_lines(&u->names);
    u->update.request.regions = u->regions[0] ? u->regions : NULL;
    u->update.skips_bad = u->skips_bad;
    return update_check(&u->update, &err) || screen_fail(screen, &err);
}

static void start(struct screen *screen)
{
    struct updating *u = screen->prices->updating;
    text_copy(u->store_path, sizeof u->store_path, screen->app->store_path);
    u->undo = (struct import_undo){0};
    u->added = 0;
    u->failures = 0;
    u->chore =
        (struct chore){{.run = run}, label_printf("Updating"), finish, .changes_prices = true};
    chore_start(screen, &u->chore);
}

static bool take_regions(struct screen *screen, const char *regions)
{
    text_copy(screen->prices->updating->regions, PATH_BYTES, regions);
    updating_ask(screen);
    return true;
}

static bool take_sources(struct screen *screen, const char *names)
{
    struct updating *u = screen->prices->updating;
    lines_free(&u->names);
    for (size_t length; *(names += strspn(names, ", ")); names += length) {
        length = strcspn(names, ", ");
        lines_add_once(&u->names, "%.*s", (int)length, names);
    }
    if (!prepare(screen)) {
        lines_free(&u->names);
        return false;
    }
    prompt_ask(screen, label_printf("Regions (blank for the usual):"), u->regions, take_regions);
    return true;
}

static void ask_sources(struct screen *screen)
{
    struct lines choices = {0};
    for (const struct price_source *source = price_sources; source->name; source++)
        lines_add(&choices, "%s\t%s", source->name,
                  source->usual_regions ? source->usual_regions : "all regions");
    prompt_ask(screen, label_printf("Sources (none for all):"), "", take_sources);
    prompt_offer(screen, PICK_MANY, choices);
}

static bool answer(struct screen *screen, const char *key)
{
    if (key[0] == 'y') {
        start(screen);
    } else if (key[0] == 'c') {
        ask_sources(screen);
    } else if (key[0] != 'n') {
        screen->prices->updating->skips_bad ^= key[0] == 'b';
        updating_ask(screen);
    }
    return true;
}

void updating_ask(struct screen *screen)
{
    struct prices_state *state = prices_state(screen);
    if (!state->updating)
        state->updating = alloc_zeroed(1, sizeof *state->updating);
    if (!chore_is_idle(screen) || !prepare(screen))
        return;
    const struct update *update = &state->updating->update;
    const char *mirror = update->request.mirror;
    struct buffer names = {0};
    for (const struct price_source *source = price_sources; source->name; source++)
        if (update_wants(update, source))
            buffer_join(&names, ", ", source->name);
    screen_say(screen, STYLE_CAUTION,
               "This uses the network, and may fetch gigabytes from %s: %s. Nothing about your "
               "plans or quotes is sent.%s",
               mirror ? mirror : "the providers", buffer_text(&names),
               update->skips_bad ? " Bad rows are skipped." : "");
    prompt_ask_key(screen, label_printf("Update? (y)es, (n)o, (c)hoose sources, skip (b)ad rows"),
                   answer);
    buffer_free(&names);
}
