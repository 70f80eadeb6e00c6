/* `gpuplan export`: writes one of export_layouts, from a ranking or from an approved plan. */
#include <stdlib.h>

#include "app/plans/approvals.h"
#include "app/plans/export.h"
#include "cli/commands/handlers.h"
#include "report/describe/describe.h"
#include "report/ranking/comparison.h"

static bool read_choice(const struct arguments *arguments, enum flag flag,
                        const char *const *choices, int *out, struct error *err)
{
    *out = 0;
    if (!arguments->flags[flag] || choice_parse(choices, arguments->flags[flag], out, err))
        return true;
    error_locate(err, "", 0, label_printf("--%s", flag_specs[flag].name).text);
    return false;
}

/* An error here is one of usage. The layout stays NULL unless it is named. */
static bool read_request(const struct arguments *arguments, struct export_request *out,
                         struct error *err)
{
    const char *layout = arguments->flags[FLAG_LAYOUT];
    int by;
    int dialect;
    if (!arguments->flags[FLAG_OUTPUT])
        return error_set(err, "export needs -o FILE.csv, or -o - for standard output");
    if (!read_choice(arguments, FLAG_BY, interval_names, &by, err) ||
        !read_choice(arguments, FLAG_CSV, csv_dialect_names, &dialect, err))
        return false;
    *out = (struct export_request){
        .by = (enum interval)by, .dialect = (enum csv_dialect)dialect, .top = arguments->top};
    out->layout = layout ? export_layout_named(layout, err) : NULL;
    if (!layout || out->layout)
        return true;
    error_locate(err, "", 0, "--layout");
    return false;
}

static bool print_layout(const struct export_request *request, enum output_format format,
                         struct error *err)
{
    struct table table;
    if (!export_table(request, &table, err))
        return false;
    table.dialect = request->dialect;
    print_table(&table, format == OUTPUT_JSON ? OUTPUT_JSON : OUTPUT_CSV);
    return true;
}

static bool save_layout(const struct export_request *request, const char *path, struct error *err)
{
    if (!export_save(request, path, err))
        return false;
    struct buffer said = {0};
    struct lines lines = {0};
    export_describe(request, path, &said);
    lines_add(&lines, "%s", buffer_text(&said));
    print_lines(&lines, stderr);
    buffer_free(&said);
    return true;
}

static bool read_compared(const struct arguments *arguments, struct export_request *request,
                          struct error *err)
{
    const char *ranks = arguments->flags[FLAG_OPTIONS];
    if (ranks && !text_equal(request->layout->name, "comparison"))
        return error_set(err, "--options goes with --layout comparison; --option picks one");
    if (!ranks || comparison_read_ranks(&request->result->ranking, ranks, &request->compared, err))
        return true;
    error_locate(err, request->result->plan.scenario.file, 0, "--options");
    return false;
}

/* Writes what `source` holds as the flags ask. */
static enum exit_code write_export(struct export_request source, const struct arguments *arguments)
{
    const char *path = arguments->flags[FLAG_OUTPUT];
    struct export_request request;
    struct error err;
    if (!read_request(arguments, &request, &err))
        return print_error(&err);
    request.layout = request.layout ? request.layout : export_layout_for(path, &err);
    if (!request.layout ||
        !(arguments->flags[FLAG_REPLACE] || export_check_replaceable(path, &err)))
        return print_error(&err);
    request.app = source.app;
    request.book = source.book;
    request.business_case = source.business_case;
    request.result = source.result;
    bool ok = read_compared(arguments, &request, &err) &&
              (text_equal(path, "-") ? print_layout(&request, arguments->format, &err)
                                     : save_layout(&request, path, &err));
    free(request.compared.items);
    return ok ? EXIT_OK : print_error(&err);
}

static enum exit_code export_option(const struct app *app, const struct result *result,
                                    const struct option *option, const struct arguments *arguments)
{
    print_price_risks(app, option);
    struct book book = option_book(&result->plan, option);
    enum exit_code code = write_export(
        (struct export_request){.app = app, .book = &book, .result = result}, arguments);
    book_free(&book);
    return code;
}

static enum exit_code export_approved(const struct app *app, const struct arguments *arguments)
{
    const char *name = arguments->operands.items[0];
    const char *const *flags = arguments->flags;
    if (flags[FLAG_SET] || flags[FLAG_OPTION] || flags[FLAG_OPTIONS] || flags[FLAG_ALL])
        return print_frozen(name);
    struct approval approval;
    struct export_request source = {
        .app = app, .book = &approval.book, .business_case = &approval.business_case};
    struct error err;
    enum exit_code code = approvals_load(app, name, &approval, &err)
                              ? write_export(source, arguments)
                              : print_error(&err);
    approval_free(&approval);
    return code;
}

enum exit_code run_export(struct app *app, const struct arguments *arguments)
{
    struct export_request request;
    struct error err;
    if (read_request(arguments, &request, &err))
        return approvals_has(app, arguments->operands.items[0])
                   ? export_approved(app, arguments)
                   : with_option(app, arguments, export_option);
    print_error(&err);
    return EXIT_USAGE;
}
