/* The commands that list what gpuplan knows. */
#include <stdlib.h>

#include "app/prices/quotes.h"
#include "cli/commands/handlers.h"
#include "report/catalog/catalog_tables.h"
#include "scenarios/scenario_file.h"

struct price_filter price_filter_of(const struct arguments *arguments)
{
    const char *const *flags = arguments->flags;
    return (struct price_filter){flags[FLAG_PROVIDER], flags[FLAG_INSTANCE], flags[FLAG_CHIP],
                                 flags[FLAG_REGION], flags[FLAG_PURCHASE]};
}

enum exit_code run_prices(struct app *app, const struct arguments *arguments)
{
    struct price_view view = {&app->catalog, app->today, arguments->format == OUTPUT_TABLE,
                              price_filter_of(arguments)};
    bool is_history = arguments->flags[FLAG_HISTORY] != NULL;
    struct catalog stored = {0};
    struct error err;
    size_t retired = 0;
    bool ok = !is_history || app_load_history(app, &stored, &retired, &err);
    if (ok) {
        struct table table =
            is_history ? price_history_table(&view, &stored, retired) : prices_table(&view);
        if (!table_rows(&table))
            print_message(is_history
                              ? "gpuplan: no such price has changed"
                              : "gpuplan: no offer matches; drop a filter, or check its spelling");
        print_table(&table, arguments->format);
    }
    catalog_free(&stored);
    return ok ? EXIT_OK : print_error(&err);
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
