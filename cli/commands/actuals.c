/* `gpuplan actuals`: an approved plan against its bills. */
#include "app/plans/tracking.h"
#include "cli/commands/handlers.h"

static void add_paragraphs(struct lines *out, const struct variance *variance,
                           void (*write)(const struct variance *, struct lines *))
{
    struct lines paragraphs = {0};
    write(variance, &paragraphs);
    for (size_t i = 0; i < paragraphs.count; i++)
        lines_wrap(out, "", paragraphs.items[i], print_width());
    lines_free(&paragraphs);
}

static void add_table(struct lines *out, struct table table)
{
    lines_add(out, "%s", "");
    table_to_lines(&table, print_width(), out);
    table_free(&table);
}

static void print_report(const struct variance *variance, const struct approval *approval)
{
    struct lines lines = {0};
    lines_add(&lines, "%s, approved %s, by %s", approval->name,
              date_label(approval->approved_on).text, basis_names[variance->basis]);
    add_paragraphs(&lines, variance, variance_summary);
    add_table(&lines, variance_table(variance));
    add_table(&lines, variance_findings(variance, false));
    lines_add(&lines, "%s", "");
    add_paragraphs(&lines, variance, variance_method);
    print_lines(&lines, stdout);
}

static void print_variance(const struct variance *variance, const struct approval *approval,
                           enum output_format format)
{
    if (format == OUTPUT_JSON) {
        variance_write_json(variance, approval->name, stdout);
    } else if (format == OUTPUT_CSV) {
        struct table table = variance_data(variance);
        print_table(&table, format);
    } else {
        print_report(variance, approval);
    }
    struct lines warnings = {0};
    variance_warnings(variance, &warnings);
    fflush(stdout);
    print_notes(&warnings);
    lines_free(&warnings);
}

enum exit_code run_actuals(struct app *app, const struct arguments *arguments)
{
    const struct words *operands = &arguments->operands;
    const struct words *matches = &arguments->repeats[FLAG_MATCH];
    const char *basis_name = arguments->flags[FLAG_BASIS];
    struct import_options options;
    struct error err;
    int basis = MEASURE_CASH;
    if (basis_name && !choice_parse(basis_names, basis_name, &basis, &err)) {
        error_locate(&err, "", 0, "--basis");
        print_error(&err);
        return EXIT_USAGE;
    }
    if (arguments->flags[FLAG_SET]) {
        print_message("gpuplan: --set cannot change an approved plan");
        return EXIT_USAGE;
    }
    if (!read_import_options(app, arguments, &options, &err))
        return print_error(&err);
    struct progress_bar bar;
    options.progress = progress_bar_start(&bar);
    struct bill_request request = {.options = &options,
                                   .matches = {matches->items, matches->count},
                                   .paths = {operands->items + 1, operands->count - 1}};
    struct tracking tracking = {0};
    struct variance variance = {0};
    bool ok = tracking_read(app, operands->items[0], request, &tracking, &err) &&
              variance_build(&tracking.approval.book, &tracking.spend, (enum measure)basis,
                             arguments->flags[FLAG_COMPLETE] != NULL, &variance, &err);
    progress_bar_clear(&bar);
    if (ok)
        print_variance(&variance, &tracking.approval, arguments->format);
    variance_free(&variance);
    tracking_free(&tracking);
    return ok ? EXIT_OK : print_error(&err);
}
