/* The commands that bring prices in from files, and that list and undo what was brought in. */
#include <stdlib.h>

#include "base/io/file.h"
#include "cli/commands/handlers.h"
#include "report/catalog/catalog_tables.h"
#include "report/catalog/templates.h"
#include "report/describe/offer_terms.h"

enum { MAX_FILES_LISTED = 20 };

static struct texts texts_of(const struct words *words)
{
    return (struct texts){words->items, words->count};
}

bool read_import_options(const struct app *app, const struct arguments *arguments,
                         struct import_options *out, struct error *err)
{
    const char *const *flags = arguments->flags;
    *out = (struct import_options){.provider = flags[FLAG_PROVIDER],
                                   .region = flags[FLAG_REGION],
                                   .instance = flags[FLAG_INSTANCE],
                                   .currency = flags[FLAG_CURRENCY],
                                   .unit = flags[FLAG_UNIT],
                                   .sheet = flags[FLAG_SHEET],
                                   .count = (int)arguments->numbers[FLAG_INSTANCE_COUNT],
                                   .maps = texts_of(&arguments->repeats[FLAG_MAP]),
                                   .rates = texts_of(&arguments->repeats[FLAG_RATE]),
                                   .fills = texts_of(&arguments->repeats[FLAG_SET]),
                                   .today = app->today};
    return app_read_notation(flags[FLAG_DECIMAL], flags[FLAG_DATES], flags[FLAG_AS_OF], out, err);
}

static void print_read_offers(const struct app *app, const struct batch *batch,
                              enum output_format format)
{
    struct price_view view = {&batch->names, app->today, .for_people = format == OUTPUT_TABLE};
    const struct offer **listed = alloc_zeroed(batch->offers.count, sizeof(const struct offer *));
    struct lines lines = {0};
    size_t count = 0;
    for (size_t i = 0; i < batch->offers.count; i++) {
        const struct batch_offer *entry = &batch->offers.items[i];
        if (!view.for_people || entry->offer.origin != ORIGIN_QUOTE) {
            listed[count++] = &entry->offer;
            continue;
        }
        if (batch->files.count > 1 && (!i || entry->at.file != entry[-1].at.file))
            lines_add(&lines, "%s", batch->files.items[entry->at.file].name);
        terms_to_lines(&entry->offer, label_printf("row %ld: ", entry->at.row).text, print_width(),
                       &lines);
    }
    print_lines(&lines, stdout);
    if (count || !view.for_people) {
        struct table table = offers_table(&view, listed, count);
        print_table(&table, format);
    }
    free(listed);
}

static void print_read_rows(const struct batch *batch, enum catalog_part part,
                            enum output_format format)
{
    struct table table = table_for_records(catalog_records[part], NULL, 0);
    for (size_t i = 0; i < batch->rows.count; i++)
        if (batch->rows.items[i].part == part)
            table_add_record(&table, catalog_records[part], batch->rows.items[i].record);
    if (table_rows(&table))
        print_table(&table, format == OUTPUT_TABLE ? OUTPUT_CSV : format);
    else
        table_free(&table);
}

void print_preview(const struct app *app, const struct batch *batch, enum output_format format)
{
    if (batch->offers.count || !batch->rows.count)
        print_read_offers(app, batch, format);
    if (format != OUTPUT_TABLE && batch->offers.count)
        return; /* a program gets one table */
    for (int part = 0; part < PART_COUNT; part++)
        if (format == OUTPUT_TABLE || (batch->rows.count && (int)batch->rows.items[0].part == part))
            print_read_rows(batch, (enum catalog_part)part, format);
}

static const char *noun_for(const struct batch *batch, size_t file)
{
    for (size_t i = 0; i < batch->rows.count; i++)
        if (batch->rows.items[i].at.file == file)
            return "row";
    return "offer";
}

static void say_deals_back(const struct batch *batch, struct lines *out)
{
    for (size_t i = 0; i < batch->offers.count; i++) {
        const struct batch_offer *entry = &batch->offers.items[i];
        struct buffer deal = {0};
        if (entry->offer.origin != ORIGIN_QUOTE)
            continue;
        terms_in_one_line(&entry->offer, &deal);
        lines_add(out, "  row %ld: %s", entry->at.row, deal.bytes);
        buffer_free(&deal);
    }
}

static void print_counts(const struct batch *batch, int id, enum output_format format)
{
    static const struct table_column columns[] = {TEXT_COLUMN("file"), NUMBER_COLUMN("added"),
                                                  NUMBER_COLUMN("already_stored"),
                                                  TEXT_COLUMN("format")};
    struct table table = table_new("imports", columns, COUNT_OF(columns));
    struct lines lines = {0};
    struct batch_file all = import_totals(batch);
    for (size_t i = 0; i < batch->files.count; i++) {
        const struct batch_file *file = &batch->files.items[i];
        table_add(&table, file->name);
        table_add_count(&table, (int64_t)file->added);
        table_add_count(&table, (int64_t)file->repeated);
        table_add(&table, file->format);
        if (batch->files.count <= MAX_FILES_LISTED)
            lines_add(&lines, "%s (%s): %s.", file->name, file->format,
                      import_counts(file->added, file->repeated, noun_for(batch, i)).text);
    }
    if (batch->files.count > MAX_FILES_LISTED)
        lines_add(&lines, "%zu files: %s.", batch->files.count,
                  import_counts(all.added, all.repeated, "row").text);
    say_deals_back(batch, &lines);
    if (id)
        lines_add(&lines, "This is import %d; `gpuplan undo %d` takes it back.", id, id);
    print_lines(&lines, stderr);
    if (format == OUTPUT_TABLE)
        table_free(&table);
    else
        print_table(&table, format);
}

void print_bad_rows(const struct batch *batch, bool skips)
{
    struct lines lines = {0};
    print_notes(&batch->notes);
    for (size_t i = 0; i < batch->bad_rows.count; i++)
        lines_add(&lines, "gpuplan: %s%s", skips ? "skipped: " : "", batch->bad_rows.items[i]);
    print_lines(&lines, stderr);
}

enum exit_code run_import(struct app *app, const struct arguments *arguments)
{
    struct import_options options;
    struct progress_bar bar;
    struct batch batch = {0};
    struct error err;
    int id = 0;
    bool skips = arguments->flags[FLAG_SKIP_BAD] != NULL;
    bool is_dry = arguments->flags[FLAG_DRY_RUN] != NULL;
    bool ok = read_import_options(app, arguments, &options, &err);
    options.progress = progress_bar_start(&bar);
    ok = ok && app_read_prices(app, &options, texts_of(&arguments->operands), &batch, &err);
    progress_bar_clear(&bar);
    if (ok && is_dry)
        print_preview(app, &batch, arguments->format);
    fflush(stdout);
    if (ok)
        print_bad_rows(&batch, skips);
    else
        print_notes(&batch.notes);
    options.progress = NULL;
    ok = ok && app_check_batch(&batch, skips, &err) &&
         (is_dry || app_store_batch(app, &batch, "import", NULL, &id, &err));
    if (ok && is_dry)
        fputs("This was a dry run: nothing was stored.\n", stderr);
    else if (ok)
        print_counts(&batch, id, arguments->format);
    batch_free(&batch);
    return ok ? EXIT_OK : print_error(&err);
}

enum exit_code run_imports(struct app *app, const struct arguments *arguments)
{
    struct import_log log = {0};
    struct error err;
    bool ok = app_read_imports(app, &log, &err);
    struct table table = imports_table(&log);
    print_table(&table, arguments->format);
    import_log_free(&log);
    return ok ? EXIT_OK : print_error(&err);
}

enum exit_code run_undo(struct app *app, const struct arguments *arguments)
{
    struct buffer undone = {0};
    struct error err;
    size_t id = 0;
    bool ok = (!arguments->operands.count ||
               arguments_whole(arguments->operands.items[0], 1, &id, &err)) &&
              app_undo(app, (int)id, &undone, &err);
    if (ok)
        print_message(undone.bytes);
    buffer_free(&undone);
    return ok ? EXIT_OK : print_error(&err);
}

/* NULL for standard output. */
static const char *sheet_path(const struct arguments *arguments)
{
    const char *path = arguments->flags[FLAG_OUTPUT];
    return path && !text_equal(path, "-") ? path : NULL;
}

static bool may_write_sheet(const struct arguments *arguments, struct error *err)
{
    const char *path = sheet_path(arguments);
    return !path || !file_is_regular(path) || arguments->flags[FLAG_REPLACE] ||
           error_at(err, path, 0,
                    "exists, and may be filled in; choose another name, or add --replace");
}

enum exit_code run_template(struct app *app, const struct arguments *arguments)
{
    struct error err;
    int which;
    (void)app;
    if (!choice_parse(template_names, arguments->operands.items[0], &which, &err)) {
        print_error(&err);
        return EXIT_USAGE;
    }
    return may_write_sheet(arguments, &err) &&
                   app_write_template(which, sheet_path(arguments), &err)
               ? EXIT_OK
               : print_error(&err);
}

static enum exit_code write_request(const struct app *app, const struct result *result,
                                    const struct option *option, const struct arguments *arguments)
{
    struct error err;
    (void)app;
    return may_write_sheet(arguments, &err) &&
                   app_write_request(result, option, sheet_path(arguments), &err)
               ? EXIT_OK
               : print_error(&err);
}

enum exit_code run_request(struct app *app, const struct arguments *arguments)
{
    return with_option(app, arguments, write_request);
}
