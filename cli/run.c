/* From the words of a command line to its exit code. */
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <string.h>

#include "app/plans/packs.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/io/print.h"
#include "cli/io/progress.h"

/* A packed plan, given as a command's SCENARIO, brings its own catalog and date. */
static bool enter_any_pack(struct app *app, const struct arguments *arguments, struct error *err)
{
    const char *takes = arguments->command->operands;
    if (!arguments->operands.count || !text_starts_with(takes + (takes[0] == '['), "SCENARIO") ||
        !pack_is_at(arguments->operands.items[0]))
        return true;
    if (!packs_enter(app, arguments->operands.items[0], err))
        return false;
    if (arguments->flags[FLAG_TODAY])
        app->today = app->own_today;
    struct buffer said = {0};
    packs_describe(app, &said);
    print_message(buffer_text(&said));
    buffer_free(&said);
    return true;
}

static enum exit_code run(const struct arguments *arguments)
{
    const struct command *command = arguments->command;
    if (arguments->flags[FLAG_VERSION]) {
        puts("gpuplan " GPUPLAN_VERSION);
        return EXIT_OK;
    }
    if (arguments->flags[FLAG_HELP]) {
        print_command_help(command);
        return EXIT_OK;
    }
    struct app app = {0};
    struct error err;
    bool is_ready = !command->needs_store || (app_open(&app, arguments->flags[FLAG_DB],
                                                       arguments->flags[FLAG_TODAY], &err) &&
                                              enter_any_pack(&app, arguments, &err));
    app.watcher = progress_watcher();
    enum exit_code code = is_ready ? command->run(&app, arguments) : print_error(&err);
    app_close(&app);
    return code;
}

enum exit_code run_command_line(int argc, char **argv)
{
    setlocale(LC_CTYPE, ""); /* and no more: a decimal comma from LC_NUMERIC would corrupt prices */
    signal(SIGXFSZ, SIG_IGN); /* so that a file-size limit is a write error like any other */
    if (argc > 1 && text_equal(argv[1], "__complete"))
        return run_completion(argc - 1, argv + 1);
    struct arguments arguments;
    struct error err;
    enum exit_code code = EXIT_USAGE;
    if (arguments_parse(commands, argc, argv, &arguments, &err)) {
        code = run(&arguments);
    } else {
        const char *name = arguments.command->name;
        fprintf(stderr, "gpuplan: %s (see `gpuplan %s%s--help`)\n", error_describe(&err).text, name,
                name[0] ? " " : "");
    }
    arguments_free(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_fill(&err, "standard output", 0, "cannot write: %s", strerror(errno));
        code = print_error(&err);
    }
    return code;
}
