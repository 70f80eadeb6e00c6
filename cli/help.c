#include "cli/commands.h"
#include "report/reference.h"

static void print_flag(enum flag flag)
{
    const struct flag_spec *spec = &flag_specs[flag];
    struct label letter = spec->letter ? label_printf("-%c, ", spec->letter) : (struct label){""};
    printf("  %-21s %s\n",
           label_printf("%s--%s %s", letter.text, spec->name, spec->value ? spec->value : "").text,
           spec->help);
}

static struct label usage_of(const struct command *command)
{
    return label_printf("gpuplan %s%s%s", command->name, command->name[0] ? " " : "",
                        command->operands);
}

static void print_overview(void)
{
    puts("gpuplan ranks on-demand, spot, reserved and owned options for a plan of AI work.\n");
    for (const struct command *command = commands; command->name; command++)
        printf("  %-28s %s\n", usage_of(command).text, command->summary);
    puts("\nSCENARIO is a JSON file or the name of an example.\n"
         "Exit status: 0, 1 for bad input or a failure, 2 for usage, 3 if nothing fits.");
}

void print_command_help(const struct command *command)
{
    if (command->name[0])
        printf("Usage: %s\n%s.\n", usage_of(command).text, command->summary);
    else
        print_overview();
    puts("\nFlags:");
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (flag >= FLAG_SET || (command->flags >> flag & 1))
            print_flag((enum flag)flag);
    printf("\nExample:\n  %s\n", command->example);
}

enum exit_code run_help(struct app *app, const struct arguments *arguments)
{
    (void)app;
    const char *topic = arguments->operands.count ? arguments->operands.items[0] : NULL;
    const struct command *command = topic ? command_named(topic) : commands;
    struct error err;
    if (command) {
        print_command_help(command);
    } else if (text_equal(topic, "fields")) {
        reference_write_fields(stdout);
    } else if (text_equal(topic, "offers")) {
        reference_write_offer_columns(stdout);
    } else {
        error_fill(&err, "", 0, "no help on '%.60s'; name a command, fields or offers", topic);
        print_error(&err);
        return EXIT_USAGE;
    }
    return EXIT_OK;
}
