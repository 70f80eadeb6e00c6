/* `gpuplan help` and --help, made from the tables of commands and flags. */
#include <string.h>

#include "cli/commands.h"
#include "cli/io/print.h"
#include "report/reference/json_schema.h"
#include "report/reference/reference.h"

const struct help_topic help_topics[] = {
    {"fields", "Every field of a scenario, with its default", reference_write_fields},
    {"offers", "The columns of a sheet of offers", reference_write_offer_columns},
    {"schema", "The JSON Schema of scenarios, for an editor", json_schema_write},
    {"man", "The man page, for `man -l -`", manual_write},
    {0},
};

struct label flag_usage(enum flag flag)
{
    const struct flag_spec *spec = &flag_specs[flag];
    struct label letter = spec->letter ? label_printf("-%c, ", spec->letter) : (struct label){""};
    return label_printf("%s--%s%s%s", letter.text, spec->name, spec->value ? " " : "",
                        spec->value ? spec->value : "");
}

struct label command_usage(const struct command *command)
{
    return label_printf("gpuplan%s%s%s%s", command->name[0] ? " " : "", command->name,
                        command->operands[0] ? " " : "", command->operands);
}

void command_examples(const struct command *command, struct lines *out)
{
    for (const char *rest = command->example; *rest; rest += strspn(rest, "\n ")) {
        size_t length = strcspn(rest, "\n");
        lines_add(out, "%.*s", (int)length, rest);
        rest += length;
    }
}

static void print_topics(void)
{
    for (const struct help_topic *topic = help_topics; topic->name; topic++)
        printf("  gpuplan help %-15s %s\n", topic->name, topic->summary);
}

static void print_overview(void)
{
    puts("gpuplan ranks on-demand, spot, reserved and owned options for a plan of AI work.\n");
    for (const struct command *command = commands; command->name; command++)
        printf("  %-28s %s\n", command_usage(command).text, command->summary);
    puts("\nSCENARIO is a JSON file, or the name of a saved plan or an example.\n"
         "`gpuplan COMMAND --help` gives a command's flags and examples.\n"
         "Exit status: 0, 1 for bad input or a failure, 2 for usage, 3 if nothing fits.");
}

void print_command_help(const struct command *command)
{
    if (command->name[0])
        printf("Usage: %s\n%s.\n", command_usage(command).text, command->summary);
    else
        print_overview();
    if (command->run == run_help) {
        puts("\nTopics, besides the commands:");
        print_topics();
    }
    puts("\nFlags:");
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (command_takes(command, (enum flag)flag))
            printf("  %-21s %s\n", flag_usage((enum flag)flag).text, flag_specs[flag].help);
    printf("\nExample%s:\n  %s\n", strchr(command->example, '\n') ? "s" : "", command->example);
}

enum exit_code run_help(struct app *app, const struct arguments *arguments)
{
    (void)app;
    const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
    const struct command *command = name ? command_named(commands, name) : commands;
    if (command) {
        print_command_help(command);
        return EXIT_OK;
    }
    for (const struct help_topic *topic = help_topics; topic->name; topic++) {
        if (text_equal(topic->name, name)) {
            topic->write(stdout);
            return EXIT_OK;
        }
    }
    struct error err;
    error_fill(&err, "", 0, "no help on '%.60s'; name a command, or a topic of `gpuplan help help`",
               name);
    print_error(&err);
    return EXIT_USAGE;
}
