/* `gpuplan update`: each public feed is an import of its own, so one failure stops no other. */
#include <stdlib.h>

#include "cli/commands.h"

enum { USUAL_TIMEOUT_S = 60, USUAL_RETRIES = 3 };

struct updating {
    struct app *app;
    const struct arguments *arguments;
    struct import_options options;
    struct update_request request;
    struct progress_bar bar;
    struct table outcomes;
};

static bool is_named(const struct price_source *source, const char *name)
{
    return text_same_name(name, source->name) || text_same_name(name, source->provider);
}

static bool is_chosen(const struct price_source *source, const struct words *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (is_named(source, names->items[i]))
            return true;
    return !names->count;
}

static bool check_request(const struct updating *u, struct error *err)
{
    const struct words *names = &u->arguments->operands;
    const char *mirror = u->request.mirror;
    for (size_t i = 0; i < names->count; i++) {
        const struct price_source *source = price_sources;
        while (source->name && !is_named(source, names->items[i]))
            source++;
        if (!source->name)
            return error_set(err, "'%.40s' has no public feed; name aws, azure, gcp or oci",
                             names->items[i]);
    }
    return !mirror || text_starts_with(mirror, "http://") || text_starts_with(mirror, "https://") ||
           error_set(err, "--mirror: '%.80s' does not start with http:// or https://", mirror);
}

static void record(struct updating *u, const struct price_source *source, const char *outcome,
                   size_t added, const char *detail)
{
    struct buffer line = {0};
    table_add(&u->outcomes, source->name);
    table_add(&u->outcomes, outcome);
    table_addf(&u->outcomes, "%zu", added);
    table_add(&u->outcomes, detail);
    buffer_printf(&line, "%s: %s: %s", source->name, outcome, detail);
    print_message(line.bytes);
    buffer_free(&line);
}

static bool update_source(struct updating *u, const struct price_source *source)
{
    bool is_dry = u->arguments->flags[FLAG_DRY_RUN] != NULL;
    struct batch batch;
    struct error err;
    struct batch_file all = {0};
    int id = 0;
    bool ok = app_fetch_prices(u->app, &u->options, source, &u->request, &batch, &err);
    size_t rows = batch.offers.count + batch.rows.count;
    progress_bar_clear(&u->bar);
    ok = ok && print_bad_rows(&batch, u->arguments, &err) &&
         (rows || error_set(&err, "it gave no prices of known accelerators")) &&
         (is_dry || app_store_batch(u->app, &batch, "update", source->name, &id, &err));
    for (size_t i = 0; i < batch.files.count; i++) {
        all.added += batch.files.items[i].added;
        all.repeated += batch.files.items[i].repeated;
    }
    if (!ok)
        record(u, source, "failed", 0, error_describe(&err).text);
    else if (is_dry)
        record(u, source, "read", 0,
               label_printf("%s, not stored", number_of((double)rows, "row").text).text);
    else
        record(u, source, "updated", all.added,
               label_printf("%s%s", import_counts(all.added, all.repeated, "row").text,
                            id ? label_printf(" (import %d)", id).text : "")
                   .text);
    batch_free(&batch);
    return ok;
}

static int number_or(const struct arguments *arguments, enum flag flag, int usual)
{
    return arguments->flags[flag] ? (int)arguments->numbers[flag] : usual;
}

enum exit_code run_update(struct app *app, const struct arguments *arguments)
{
    static const struct table_column columns[] = {TEXT_COLUMN("source"), TEXT_COLUMN("outcome"),
                                                  NUMBER_COLUMN("added"), TEXT_COLUMN("detail")};
    const char *mirror = arguments->flags[FLAG_MIRROR];
    struct updating u = {app, arguments, {.as_of = app->today, .today = app->today}};
    struct error err;
    u.options.progress = progress_bar_start(&u.bar);
    u.request = (struct update_request){mirror ? mirror : app_environment("GPUPLAN_MIRROR"),
                                        arguments->flags[FLAG_REGION],
                                        app_environment(GCP_KEY_VARIABLE),
                                        {number_or(arguments, FLAG_TIMEOUT, USUAL_TIMEOUT_S),
                                         number_or(arguments, FLAG_RETRIES, USUAL_RETRIES),
                                         u.options.progress}};
    if (!check_request(&u, &err)) {
        print_error(&err);
        return EXIT_USAGE;
    }
    bool ok = true;
    u.outcomes = table_new("sources", columns, COUNT_OF(columns));
    for (const struct price_source *source = price_sources; source->name; source++) {
        const char *skipped = source_skipped_because(source, &u.request);
        if (!is_chosen(source, &arguments->operands))
            continue;
        if (skipped)
            record(&u, source, "skipped", 0, skipped);
        ok &= skipped ? !arguments->operands.count : update_source(&u, source);
    }
    if (arguments->format == OUTPUT_TABLE)
        table_free(&u.outcomes);
    else
        print_table(&u.outcomes, arguments->format);
    return ok ? EXIT_OK : EXIT_FAILED;
}
