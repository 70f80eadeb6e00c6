/* `gpuplan update`: downloads the public price lists. */
#include "app/prices/update.h"
#include "cli/commands/handlers.h"

static struct update update_of(const struct app *app, const struct arguments *arguments,
                               struct progress *progress)
{
    const char *const *flags = arguments->flags;
    struct update update = update_usual(app->today, progress);
    update.names = (struct texts){arguments->operands.items, arguments->operands.count};
    update.skips_bad = flags[FLAG_SKIP_BAD] != NULL;
    update.is_dry = flags[FLAG_DRY_RUN] != NULL;
    update.request.regions = flags[FLAG_REGION];
    if (flags[FLAG_MIRROR])
        update.request.mirror = flags[FLAG_MIRROR];
    if (flags[FLAG_TIMEOUT])
        update.request.download.timeout_s = (int)arguments->numbers[FLAG_TIMEOUT];
    if (flags[FLAG_RETRIES])
        update.request.download.retries = (int)arguments->numbers[FLAG_RETRIES];
    return update;
}

static void record(struct table *outcomes, const struct price_source *source,
                   const struct update_outcome *outcome)
{
    struct buffer line = {0};
    table_add(outcomes, source->name);
    table_add(outcomes, outcome->verdict);
    table_add_count(outcomes, (int64_t)outcome->added);
    table_add(outcomes, outcome->detail.text);
    buffer_printf(&line, "%s: %s: %s", source->name, outcome->verdict, outcome->detail.text);
    print_message(line.bytes);
    buffer_free(&line);
}

enum exit_code run_update(struct app *app, const struct arguments *arguments)
{
    static const struct table_column columns[] = {TEXT_COLUMN("source"), TEXT_COLUMN("outcome"),
                                                  NUMBER_COLUMN("added"), TEXT_COLUMN("detail")};
    struct progress_bar bar;
    struct update update = update_of(app, arguments, progress_bar_start(&bar));
    struct error err;
    if (!update_check(&update, &err)) {
        print_error(&err);
        return EXIT_USAGE;
    }
    bool ok = true;
    struct table outcomes = table_new("sources", columns, COUNT_OF(columns));
    for (const struct price_source *source = price_sources; source->name; source++) {
        if (!update_wants(&update, source))
            continue;
        struct batch batch;
        struct update_outcome outcome = app_update_source(app, &update, source, &batch);
        progress_bar_clear(&bar);
        print_bad_rows(&batch, update.skips_bad);
        record(&outcomes, source, &outcome);
        batch_free(&batch);
        ok &= !outcome.is_failure;
    }
    if (arguments->format == OUTPUT_TABLE)
        table_free(&outcomes);
    else
        print_table(&outcomes, arguments->format);
    return ok ? EXIT_OK : EXIT_FAILED;
}
