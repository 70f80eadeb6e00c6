/* Fetching the public feeds in a job, once the user has agreed to use the network. */
#include <stdlib.h>
#include <string.h>

#include "app/prices/update.h"
#include "tui/prices/view.h"

enum { MAX_NOTES = 10 };

/* What the user has chosen. It cannot be changed while a job is running. */
struct updating {
    struct lines names; /* of the chosen sources; with none, all */
    char regions[PATH_BYTES];
    bool skips_bad;
    struct lines shown; /* the report of the last update that ended */
};

struct update_job {
    struct screen_job job;
    struct update update; /* borrows the names and the regions */
    struct lines report;  /* a note on a source starts with a space */
    struct import_undo undo;
    struct reopened fresh; /* if anything was stored */
    size_t added;
    int failures;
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

static void fetch(struct update_job *u, struct app *app, const struct price_source *source)
{
    struct batch batch;
    u->job.step = source->name;
    struct update_outcome outcome = app_update_source(app, &u->update, source, &batch);
    if (outcome.is_failure && u->job.is_cancelled) {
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

static bool run(struct screen_job *base)
{
    struct update_job *u = (struct update_job *)base;
    struct app app;
    struct error err;
    bool ok = app_open(&app, base->app.store_path, date_label(u->update.options.today).text, &err);
    if (!ok) {
        lines_add(&u->report, "%s", error_describe(&err).text);
        u->failures++;
    }
    for (const struct price_source *s = price_sources; ok && s->name && !base->is_cancelled; s++)
        if (update_wants(&u->update, s))
            fetch(u, &app, s);
    if (u->undo.count)
        prices_reopen(&app, &u->fresh);
    app_close(&app);
    return ok;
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

static void finish(struct screen *screen, struct screen_job *base)
{
    struct update_job *u = (struct update_job *)base;
    lines_free(&screen->prices->updating->shown);
    screen->prices->updating->shown = u->report;
    screen->message.text[0] = '\0';
    if (u->undo.count && !prices_changed(screen, u->undo, label_printf("the update"), &u->fresh))
        return;
    struct error_text effect = screen->message;
    if (screen->view == &prices_view)
        prices_show_text(screen, write_report);
    screen_say(screen, u->failures ? STYLE_CAUTION : STYLE_GOOD, "The update %s %s%s. %s",
               base->is_cancelled ? "was cancelled, having added" : "added",
               number_of((double)u->added, "row").text,
               u->failures
                   ? label_printf("; %.30s failed", number_of(u->failures, "source").text).text
                   : "",
               effect.text);
}

/* `progress` may be NULL. */
static struct update update_of(const struct screen *screen, struct progress *progress)
{
    const struct updating *u = screen->prices->updating;
    struct update update = update_usual(screen->app->today, progress);
    update.names = texts_of_lines(&u->names);
    update.request.regions = u->regions[0] ? u->regions : NULL;
    update.skips_bad = u->skips_bad;
    return update;
}

static bool check_choices(struct screen *screen)
{
    struct update update = update_of(screen, NULL);
    struct error err;
    return update_check(&update, &err) || screen_fail(screen, &err);
}

static void start(struct screen *screen)
{
    static const struct job_type type = {JOB_PRICES, run, finish};
    struct update_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Updating");
    job->update = update_of(screen, &job->job.progress);
    job_start(screen, &type, &job->job);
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
    if (!check_choices(screen)) {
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
    if (!jobs_are_idle(screen) || !check_choices(screen))
        return;
    struct update update = update_of(screen, NULL);
    const char *mirror = update.request.mirror;
    struct buffer names = {0};
    for (const struct price_source *source = price_sources; source->name; source++)
        if (update_wants(&update, source))
            buffer_join(&names, ", ", source->name);
    screen_say(screen, STYLE_CAUTION,
               "This uses the network, and may fetch gigabytes from %s: %s. Nothing about your "
               "plans or quotes is sent.%s",
               mirror ? mirror : "the providers", buffer_text(&names),
               update.skips_bad ? " Bad rows are skipped." : "");
    prompt_ask_key(screen, label_printf("Update? (y)es, (n)o, (c)hoose sources, skip (b)ad rows"),
                   answer);
    buffer_free(&names);
}
