/* `gpuplan approve`: freezes one option in the store. */
#include "app/plans/approvals.h"
#include "base/io/file.h"
#include "cli/commands/handlers.h"
#include "report/describe/describe.h"

static enum exit_code approve_option(const struct app *app, const struct result *result,
                                     const struct option *option, const struct arguments *arguments)
{
    const char *name = arguments->flags[FLAG_NAME];
    struct error err;
    if (!approvals_add(app, result, option, name, &err))
        return print_error(&err);
    struct book book = option_book(&result->plan, option);
    struct lines said = {0};
    struct buffer totals = {0};
    print_price_risks(app, option);
    book_word_totals(&book, &totals);
    lines_add(&said, "Approved option %d as %s: %s.", option->rank, name,
              buffer_finish(&totals, &said.arena));
    describe_omissions(&result->plan, &totals);
    lines_add(&said, "%s.%s", book.head.option, buffer_text(&totals));
    buffer_free(&totals);
    if (file_is_regular(name))
        lines_add(&said, "gpuplan: warning: in this folder, that name means the file %s", name);
    print_lines(&said, stderr);
    book_free(&book);
    return EXIT_OK;
}

enum exit_code run_approve(struct app *app, const struct arguments *arguments)
{
    if (arguments->flags[FLAG_NAME])
        return with_option(app, arguments, approve_option);
    struct error err;
    error_fill(&err, "", 0, "approve needs --name NAME, to keep the plan under");
    print_error(&err);
    return EXIT_USAGE;
}
