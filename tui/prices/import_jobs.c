/* Reading files and storing them, each as a chore. What is stored is what the preview showed. */
#include <stdlib.h>

#include "base/io/file.h"
#include "tui/prices/import.h"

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
    importing_forget_steps(importing);
    free(importing->steps.items);
    free(importing);
}

static const char *text_of(const struct reading *reading, enum setting setting)
{
    return reading->settings[setting].count ? reading->settings[setting].items[0] : NULL;
}

static bool read_options(struct reading *reading)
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
                                .progress = &reading->chore.progress};
    return app_read_notation(text_of(reading, SETTING_DECIMAL), text_of(reading, SETTING_DATES),
                             text_of(reading, SETTING_AS_OF), &reading->options, &reading->err);
}

static void run_read(struct worker *worker)
{
    struct reading *reading = (struct reading *)worker;
    struct label today = date_label(reading->options.today);
    reading->ok = app_open(&reading->app, reading->store_path, today.text, &reading->err) &&
                  app_find_files(text_of(reading, SETTING_FILE), &reading->paths, &reading->err) &&
                  read_options(reading) &&
                  app_read_prices(&reading->app, &reading->options, texts_of_lines(&reading->paths),
                                  &reading->batch, &reading->err);
}

static void say_cancelled(struct screen *screen)
{
    screen_say(screen, STYLE_PLAIN, "Cancelled. Nothing was stored.");
}

static void finish_read(struct screen *screen, struct chore *chore)
{
    struct importing *importing = importing_of(screen);
    struct reading *reading = (struct reading *)chore;
    if (chore->worker.is_cancelled) {
        reading_free(reading);
        say_cancelled(screen);
        return;
    }
    importing->reading = reading;
    if (reading_wanted(reading) >= 0)
        importing->position.cursor = reading_wanted(reading);
    else if (reading->ok)
        importing->position.cursor = SETTING_COUNT;
    if (screen->view != &import_view)
        screen_say(screen, STYLE_PLAIN, "The file has been read. In Prices, i shows how.");
}

static struct label name_of(const struct reading *reading)
{
    const char *name = file_base_name(text_of(reading, SETTING_FILE));
    return label_printf("%.*s", (int)text_fit(name, 16), name);
}

void importing_read(struct screen *screen)
{
    struct importing *importing = importing_of(screen);
    if (!chore_is_idle(screen))
        return;
    reading_free(importing->reading);
    importing->reading = NULL;
    struct reading *reading = alloc_zeroed(1, sizeof *reading);
    for (int i = 0; i < SETTING_COUNT; i++)
        lines_add_all(&reading->settings[i], &importing->settings[i]);
    text_copy(reading->store_path, sizeof reading->store_path, screen->app->store_path);
    reading->options.today = screen->app->today;
    reading->catalog_version = screen->catalog_version;
    reading->chore = (struct chore){
        {.run = run_read}, label_printf("Reading %.80s", name_of(reading).text), finish_read};
    screen->scroll_top = 0;
    chore_start(screen, &reading->chore);
}

static void run_store(struct worker *worker)
{
    struct reading *reading = (struct reading *)worker;
    reading->ok = app_store_batch(&reading->app, &reading->batch, "import", NULL,
                                  &reading->import_id, &reading->err);
    struct import_undo undo = {{reading->import_id}, reading->ok && reading->import_id};
    /* A cancel that came too late to stop the transaction takes it back. */
    reading->was_cancelled = worker->is_cancelled;
    if (reading->was_cancelled)
        reading->ok = !undo.count || app_swap_import(&reading->app, &undo, &reading->err);
    else if (undo.count)
        prices_open_fresh(&reading->app, &reading->fresh);
    buffer_free(&undo.script);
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

static void finish_store(struct screen *screen, struct chore *chore)
{
    struct reading *reading = (struct reading *)chore;
    struct import_undo undo = {{reading->import_id}, reading->ok && reading->import_id};
    screen->message.text[0] = '\0';
    if (!reading->ok) {
        screen_fail(screen, &reading->err);
    } else if (reading->was_cancelled) {
        say_cancelled(screen);
    } else if (!undo.count ||
               prices_changed(screen, undo,
                              label_printf("the import of %.70s", name_of(reading).text),
                              &reading->fresh)) {
        show_stored(screen, reading);
        lines_free(&importing_of(screen)->settings[SETTING_FILE]);
    }
    reading_free(reading);
}

void importing_store(struct screen *screen)
{
    struct importing *importing = importing_of(screen);
    struct reading *reading = importing->reading;
    struct error err;
    if (!chore_is_idle(screen))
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
        reading->chore = (struct chore){{.run = run_store},
                                        label_printf("Storing %.80s", name_of(reading).text),
                                        finish_store,
                                        .changes_prices = true};
        chore_start(screen, &reading->chore);
    }
}
