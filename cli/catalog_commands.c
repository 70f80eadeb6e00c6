/* The commands that list or add to what gpuplan knows. */
#include <stdlib.h>

#include "app/import.h"
#include "cli/commands.h"
#include "report/catalog_tables.h"
#include "scenarios/scenario_file.h"

static void print_counts(const struct import_request *request, const struct import_count *counts,
                         enum output_format format)
{
    static const struct table_column columns[] = {TEXT_COLUMN("file"), NUMBER_COLUMN("added"),
                                                  NUMBER_COLUMN("already_stored")};
    struct table table = table_new("imports", columns, COUNT_OF(columns));
    struct lines lines = {0};
    for (size_t i = 0; i < request->path_count; i++) {
        table_add(&table, request->paths[i]);
        table_addf(&table, "%zu", counts[i].added);
        table_addf(&table, "%zu", counts[i].repeated);
        lines_add(&lines, "%s: added %s%s.", request->paths[i],
                  number_of((double)counts[i].added, "offer").text,
                  counts[i].repeated ? label_printf("; %zu already stored", counts[i].repeated).text
                                     : "");
    }
    print_lines(&lines, stderr);
    if (format == OUTPUT_TABLE)
        table_free(&table);
    else
        print_table(&table, format);
}

enum exit_code run_import(struct app *app, const struct arguments *arguments)
{
    struct import_request request = {
        arguments->operands.items, arguments->operands.count, arguments->flags[FLAG_PROVIDER], {0}};
    struct error err;
    if (arguments->flags[FLAG_AS_OF] &&
        !date_parse(arguments->flags[FLAG_AS_OF], DATE_ORDER_UNKNOWN, &request.as_of, &err)) {
        error_locate(&err, "", 0, "--as-of");
        return print_error(&err);
    }
    struct import_count *counts = alloc_zeroed(request.path_count, sizeof *counts);
    struct lines notes = {0};
    bool ok = app_import(app, &request, counts, &notes, &err);
    if (ok) {
        print_notes(&notes);
        print_counts(&request, counts, arguments->format);
    }
    lines_free(&notes);
    free(counts);
    return ok ? EXIT_OK : print_error(&err);
}

enum exit_code run_prices(struct app *app, const struct arguments *arguments)
{
    const char *const *flags = arguments->flags;
    struct price_filter filter = {flags[FLAG_PROVIDER], flags[FLAG_INSTANCE], flags[FLAG_CHIP],
                                  flags[FLAG_REGION], flags[FLAG_PURCHASE]};
    struct table table =
        prices_table(&app->catalog, &filter, app->today, arguments->format == OUTPUT_TABLE);
    if (!table_rows(&table))
        fputs("gpuplan: no offer matches; drop a filter, or check its spelling\n", stderr);
    print_table(&table, arguments->format);
    return EXIT_OK;
}

enum exit_code run_chips(struct app *app, const struct arguments *arguments)
{
    struct table table = chips_table(&app->catalog, arguments->format == OUTPUT_TABLE);
    print_table(&table, arguments->format);
    if (arguments->format != OUTPUT_TABLE)
        return EXIT_OK;
    struct lines lines = {0};
    lines_add(&lines, "%s", "");
    lines_add(&lines, "Rates are dense TFLOP/s. Not ranked as hardware:");
    for (size_t i = 0; i < app->catalog.chips.count; i++) {
        const struct chip *chip = &app->catalog.chips.items[i];
        struct label reason = chip_unranked_reason(&app->catalog, chip);
        if (reason.text[0])
            lines_wrap(&lines, label_printf("  %s: ", chip->id).text, reason.text, print_width());
    }
    print_lines(&lines, stdout);
    return EXIT_OK;
}

enum exit_code run_models(struct app *app, const struct arguments *arguments)
{
    struct table table = models_table(&app->catalog, arguments->format == OUTPUT_TABLE);
    print_table(&table, arguments->format);
    return EXIT_OK;
}

static enum exit_code print_example(const char *name)
{
    const struct embedded_file *example = example_named(name);
    struct error err;
    if (example) {
        fputs(example->text, stdout);
        return EXIT_OK;
    }
    error_fill(&err, name, 0, "there is no such example; `gpuplan examples` lists them");
    return print_error(&err);
}

enum exit_code run_examples(struct app *app, const struct arguments *arguments)
{
    (void)app;
    if (arguments->operands.count)
        return print_example(arguments->operands.items[0]);
    static const struct table_column columns[] = {TEXT_COLUMN("name"), TEXT_COLUMN("title")};
    struct table table = table_new("examples", columns, COUNT_OF(columns));
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    for (const struct embedded_file *example = example_files; example->name; example++) {
        struct error err;
        table_add(&table, example->name);
        table_add(&table, scenario_parse(example->name, example->text, scenario, &err)
                              ? scenario->name
                              : err.cause);
    }
    free(scenario);
    print_table(&table, arguments->format);
    return EXIT_OK;
}
