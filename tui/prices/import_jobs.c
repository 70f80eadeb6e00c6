/* Reading files and storing them, each as a job. What is stored is what the preview showed. */
#include <stdlib.h>

#include "base/io/file.h"
#include "tui/prices/import.h"

struct import_job {
    struct screen_job job;
    struct reading *reading; /* owned, until `finish` frees it or hands it on */
    struct import_undo undo; /* of what was stored, if anything */
    bool was_cancelled;      /* in time to leave nothing stored */
    struct reopened fresh;
};

static void reading_free(struct reading *reading)
{
    if (!reading)
        return;
    batch_free(&reading->batch);
    app_close(&reading->app);
    for (int i = 0; i < SETTING_COUNT; i++)
        lines_free(&reading->settings[i]);
    lines_free(&reading->paths);
    free(reading);
}

struct importing *importing_of(struct screen *screen)
{
    struct prices_state *state = prices_state(screen);
    if (!state->importing)
        state->importing = alloc_zeroed(1, sizeof *state->importing);
    return state->importing;
}

void importing_free(struct importing *importing)
{
    if (!importing)
        return;
    reading_free(importing->reading);
    for (int i = 0; i < SETTING_COUNT; i++)
        lines_free(&importing->settings[i]);
    form_free(&importing->form);
    free(importing);
}

static const char *text_of(const struct reading *reading, enum setting setting)
{
    return reading->settings[setting].count ? reading->settings[setting].items[0] : NULL;
}

static bool read_options(struct reading *reading, struct progress *progress)
{
    const char *instances = text_of(reading, SETTING_INSTANCES);
    char *end = NULL;
    long count = instances ? strtol(instances, &end, 10) : 0;
    if (instances && (*end || count < 1 || count > MAX_CHIPS))
        return error_set(&reading->err, "--count: '%.40s' is not a number of instances", instances);
    reading->options =
        (struct import_options){.provider = text_of(reading, SETTING_PROVIDER),
                                .region = text_of(reading, SETTING_REGION),
                                .instance = text_of(reading, SETTING_INSTANCE),
                                .currency = text_of(reading, SETTING_CURRENCY),
                                .unit = text_of(reading, SETTING_UNIT),
                                .sheet = text_of(reading, SETTING_SHEET),
                                .count = (int)count,
                                .maps = texts_of_lines(&reading->settings[SETTING_MAP]),
                                .rates = texts_of_lines(&reading->settings[SETTING_RATE]),
                                .fills = texts_of_lines(&reading->settings[SETTING_FILL]),
                                .today = reading->app.today,
                                .progress = progress};
    return app_read_notation(text_of(reading, SETTING_DECIMAL), text_of(reading, SETTING_DATES),
                             text_of(reading, SETTING_AS_OF), &reading->options, &reading->err);
}

static bool run_read(struct screen_job *base)
{
    struct reading *reading = ((struct import_job *)base)->reading;
    struct label today = date_label(base->app.today);
    reading->ok = app_open(&reading->app, base->app.store_path, today.text, &reading->err) &&
                  app_find_files(text_of(reading, SETTING_FILE), &reading->paths, &reading->err) &&
                  read_options(reading, &base->progress) &&
                  app_read_prices(&reading->app, &reading->options, texts_of_lines(&reading->paths),
                                  &reading->batch, &reading->err);
    reading->options.progress = NULL;
    return reading->ok;
}

static void say_cancelled(struct screen *screen)
{
    screen_say(screen, STYLE_PLAIN, "Cancelled. Nothing was stored.");
}

static void finish_read(struct screen *screen, struct screen_job *base)
{
    struct importing *importing = importing_of(screen);
    struct reading *reading = ((struct import_job *)base)->reading;
    if (base->is_cancelled) {
        reading_free(reading);
        say_cancelled(screen);
        return;
    }
    importing->reading = reading;
    if (reading_wanted(reading) >= 0)
        importing->form.position.cursor = reading_wanted(reading);
    else if (reading->ok)
        importing->form.position.cursor = SETTING_COUNT;
    if (screen->view != &import_view)
        screen_say(screen, STYLE_PLAIN, "The file has been read. In Prices, i shows how.");
}

static struct label name_of(const struct reading *reading)
{
    const char *name = file_base_name(text_of(reading, SETTING_FILE));
    return label_printf("%.*s", (int)text_fit(name, 16), name);
}

static void start(struct screen *screen, const struct job_type *type, const char *doing,
                  struct reading *reading)
{
    struct import_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("%s %.80s", doing, name_of(reading).text);
    job->reading = reading;
    job_start(screen, type, &job->job);
}

static const struct job_type read_job = {JOB_STORE, run_read, finish_read};

void importing_read(struct screen *screen)
{
    struct importing *importing = importing_of(screen);
    if (!jobs_are_idle(screen))
        return;
    reading_free(importing->reading);
    importing->reading = NULL;
    struct reading *reading = alloc_zeroed(1, sizeof *reading);
    for (int i = 0; i < SETTING_COUNT; i++)
        lines_add_all(&reading->settings[i], &importing->settings[i]);
    reading->catalog_version = screen->catalog_version;
    screen->scroll_top = 0;
    start(screen, &read_job, "Reading", reading);
}

static bool run_store(struct screen_job *base)
{
    struct import_job *job = (struct import_job *)base;
    struct reading *reading = job->reading;
    struct import_undo *undo = &job->undo;
    reading->options.progress = &base->progress;
    bool ok =
        app_store_batch(&reading->app, &reading->batch, "import", NULL, &undo->ids[0], &base->err);
    undo->count = ok && undo->ids[0];
    /* A cancel that came too late to stop the transaction takes it back. */
    job->was_cancelled = base->is_cancelled;
    if (job->was_cancelled) {
        ok = !undo->count || app_swap_import(&reading->app, undo, &base->err);
        buffer_free(&undo->script);
    } else if (undo->count) {
        prices_reopen(&reading->app, &job->fresh);
    }
    return ok;
}

static void show_stored(struct screen *screen, const struct reading *reading)
{
    const struct batch *batch = &reading->batch;
    struct batch_file all = import_totals(batch);
    struct error_text effect = screen->message;
    if (screen->view == &import_view && batch->offers.count &&
        batch->offers.items->offer.origin == ORIGIN_QUOTE)
        prices_show_quote(screen, batch->offers.items->offer.id);
    else if (screen->view == &import_view)
        prices_show_chip(screen, "");
    screen_say(screen, STYLE_GOOD, "%s: %s%s. %s", name_of(reading).text,
               import_counts(all.added, all.repeated, batch->rows.count ? "row" : "offer").text,
               batch->bad_rows.count ? label_printf("; skipped %zu", batch->bad_rows.count).text
                                     : "",
               effect.text);
}

static void finish_store(struct screen *screen, struct screen_job *base)
{
    struct import_job *job = (struct import_job *)base;
    struct label what = label_printf("the import of %.70s", name_of(job->reading).text);
    screen->message.text[0] = '\0';
    if (!base->ok) {
        screen_fail(screen, &base->err);
    } else if (job->was_cancelled) {
        say_cancelled(screen);
    } else if (!job->undo.count || prices_changed(screen, job->undo, what, &job->fresh)) {
        show_stored(screen, job->reading);
        lines_free(&importing_of(screen)->settings[SETTING_FILE]);
    }
    reading_free(job->reading);
}

static const struct job_type store_job = {JOB_PRICES, run_store, finish_store};

void importing_store(struct screen *screen)
{
    struct importing *importing = importing_of(screen);
    struct reading *reading = importing->reading;
    struct error err;
    if (!jobs_are_idle(screen))
        return;
    if (!reading || reading->catalog_version != screen->catalog_version) {
        importing_read(screen);
        screen_say(screen, STYLE_PLAIN, "Look over the new reading, then press s to store it.");
    } else if (!reading->ok ||
               !app_check_batch(&reading->batch, reading->settings[SETTING_SKIP].count > 0, &err)) {
        screen_say(screen, STYLE_ERROR, "Nothing was stored. Settle what the preview lists%s.",
                   reading->ok && reading->batch.offers.count + reading->batch.rows.count
                       ? ", or press b to skip the bad rows"
                       : "");
    } else {
        importing->reading = NULL;
        start(screen, &store_job, "Storing", reading);
    }
}
