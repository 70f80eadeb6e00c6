#include "cli/io/arguments.h"

#include <stdlib.h>
#include <string.h>

const struct flag_spec flag_specs[FLAG_COUNT] = {
    [FLAG_TOP] = {"top", "N", "Only the first N options", .is_whole = true, .min = 1},
    [FLAG_NO_MOUSE] = {"no-mouse", NULL, "Leave the mouse to the terminal, for selecting text"},
    [FLAG_ALL] = {"all", NULL, "Rank every region and size, not only the best of each"},
    [FLAG_WHY] = {"why", NULL, "List the offers left out, with the reasons"},
    [FLAG_OPTION] = {"option", "N", "The option's rank; 1 if not given", .is_whole = true,
                     .min = 1},
    [FLAG_OPTIONS] = {"options", "N,M",
                      "The ranks to compare; else the quotes, or the first three"},
    [FLAG_AGAINST] = {"against", "M", "The option to set it against; 1, or 2 for option 1",
                      .is_whole = true, .min = 1},
    [FLAG_TARGET] = {"target", "SHARE", "The share of the total to cut, as 0.2 or 20%"},
    [FLAG_OUTPUT] = {"output", "FILE", "The file to write, or - for standard output", 'o'},
    [FLAG_LAYOUT] = {"layout", "NAME", "What to write; the ledger if not given"},
    [FLAG_BY] = {"by", "PERIOD", "month, quarter or year, by the fiscal year"},
    [FLAG_CSV] = {"csv", "DIALECT", "plain, excel, or excel-europe for ; and 1234,50"},
    [FLAG_PROVIDER] = {"provider", "NAME", "The provider"},
    [FLAG_AS_OF] = {"as-of", "DATE", "The date of a file that states none; else its file time"},
    [FLAG_INSTANCE] = {"instance", "NAME", "The instance type"},
    [FLAG_CHIP] = {"chip", "NAME", "The chip"},
    [FLAG_REGION] = {"region", "NAME", "The region, or an area such as us or eu"},
    [FLAG_PURCHASE] = {"purchase", "KIND", "The kind of purchase, such as spot or reserved"},
    [FLAG_MODELS] = {"models", "SHAPES.csv", "Shapes of the models that are not built in"},
    [FLAG_UNDO] = {"undo", NULL, "Remove the runs that were stored last"},
    [FLAG_CONFIRM] = {"confirm", NULL, "Store a run even though it is far from the estimate"},
    [FLAG_HISTORY] = {"history", NULL, "Show how the prices have changed"},
    [FLAG_DRY_RUN] = {"dry-run", NULL, "Show how each row is understood, and store nothing"},
    [FLAG_SKIP_BAD] = {"skip-bad", NULL, "Store the good rows even if some are bad"},
    [FLAG_UNIT] = {"unit", "UNIT", "For prices with none: gpu-hour, node-month, 1M-tokens..."},
    [FLAG_MAP] = {"map", "FROM=TO", "Read a heading or cell as other words; may be repeated"},
    [FLAG_RATE] = {"rate", "EUR=1.10", "US dollars for one unit of a currency; may be repeated"},
    [FLAG_CURRENCY] = {"currency", "CODE", "For prices that name none"},
    [FLAG_DECIMAL] = {"decimal", "MARK", "point or comma, where 1,234 could be either"},
    [FLAG_DATES] = {"dates", "ORDER", "day-first or month-first, for 01/02/2027"},
    [FLAG_SHEET] = {"sheet", "NAME", "Only this sheet of a workbook"},
    [FLAG_INSTANCE_COUNT] = {"count", "N", "Instances in a capacity block that does not say",
                             .is_whole = true, .min = 1},
    [FLAG_BASIS] = {"basis", "BASIS", "cash (BilledCost), or expense (EffectiveCost)"},
    [FLAG_MATCH] = {"match", "TEXT", "Count the rows that hold this text; may be repeated"},
    [FLAG_COMPLETE] = {"complete", NULL, "Take each month that has a bill as wholly billed"},
    [FLAG_MIRROR] = {"mirror", "URL", "Fetch from this server; else $GPUPLAN_MIRROR"},
    [FLAG_TIMEOUT] = {"timeout", "SECONDS", "Give up on a silent server; 60 if not given",
                      .is_whole = true, .min = 1},
    [FLAG_RETRIES] = {"retries", "N", "Further tries after a failure; 3 if not given",
                      .is_whole = true},
    [FLAG_REPLACE] = {"replace", NULL, "Write over the plan or file that has this name"},
    [FLAG_NAME] = {"name", "NAME", "The name to keep the approved plan under"},
    [FLAG_SET] = {"set", "FIELD=VALUE", "Change a scenario field, or fill a file's blank cells"},
    [FLAG_FORMAT] = {"format", "FORMAT", "table, csv or json"},
    [FLAG_DB] = {"db", "PATH", "The store; else $GPUPLAN_DB, else the XDG data folder"},
    [FLAG_TODAY] = {"today", "DATE", "Today's date; else $GPUPLAN_TODAY, else the clock"},
    [FLAG_HELP] = {"help", NULL, "Show help", 'h'},
    [FLAG_VERSION] = {"version", NULL, "Show the version"},
};

const char *const output_format_names[] = {"table", "csv", "json", NULL};

const struct command *command_named(const struct command *commands, const char *name)
{
    for (const struct command *command = commands + 1; command->name; command++)
        if (text_equal(command->name, name))
            return command;
    return NULL;
}

bool command_takes(const struct command *command, enum flag flag)
{
    return flag >= FLAG_SET || (command->flags >> flag & 1);
}

bool flag_find(const char *word, enum flag *out, struct error *err)
{
    struct label name = label_printf("%.*s", (int)strcspn(word, "="), word);
    struct suggestion near = {.typed = name.text + strspn(name.text, "-")};
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        const struct flag_spec *spec = &flag_specs[flag];
        *out = (enum flag)flag;
        if (word[1] == '-' ? text_equal(name.text + 2, spec->name)
                           : word[1] == spec->letter && !name.text[2])
            return true;
        suggestion_offer(&near, spec->name);
    }
    return error_set(err, "unknown flag %s%s", name.text, suggestion_hint(&near).text);
}

/* Takes the flag at `*index`, and moves past its value if that is the next word. */
static bool take_flag(int count, char *const *words, int *index, struct arguments *out,
                      struct error *err)
{
    enum flag flag;
    if (!flag_find(words[*index], &flag, err))
        return false;
    const struct flag_spec *spec = &flag_specs[flag];
    const char *equals = strchr(words[*index], '=');
    const char *value = equals ? equals + 1 : "";
    if (equals && !spec->value)
        return error_set(err, "--%s takes no value", spec->name);
    if (!equals && spec->value && *index + 1 < count)
        value = words[++*index];
    if (spec->value && !value[0])
        return error_set(err, "--%s needs a value: --%s %s", spec->name, spec->name, spec->value);
    LIST_APPEND(&out->repeats[flag], value);
    out->flags[flag] = value;
    return true;
}

bool arguments_whole(const char *text, size_t min, size_t *out, struct error *err)
{
    *out = (size_t)double_min((double)strtoul(text, NULL, 10), 1e9);
    return (text[0] && !text[strspn(text, "0123456789")] && *out >= min) ||
           error_set(err, "'%.40s' is not a whole number from %zu up", text, min);
}

static bool read_numbers(struct arguments *arguments, struct error *err)
{
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        const struct flag_spec *spec = &flag_specs[flag];
        if (spec->is_whole && arguments->flags[flag] &&
            !arguments_whole(arguments->flags[flag], spec->min, &arguments->numbers[flag], err))
            return error_set(err, "--%s: %s", spec->name, err->cause);
    }
    arguments->top = arguments->flags[FLAG_TOP] ? arguments->numbers[FLAG_TOP] : SIZE_MAX;

    return true;
}

static bool read_format(struct arguments *arguments, struct error *err)
{
    int format = OUTPUT_TABLE;
    if (arguments->flags[FLAG_FORMAT] &&
        !choice_parse(output_format_names, arguments->flags[FLAG_FORMAT], &format, err))
        return error_set(err, "--format: %s", err->cause);
    arguments->format = (enum output_format)format;
    return true;
}

static bool check_against_command(const struct arguments *arguments, struct error *err)
{
    const struct command *command = arguments->command;
    for (int flag = 0; flag < FLAG_SET; flag++)
        if (arguments->flags[flag] && !command_takes(command, (enum flag)flag))
            return error_set(err, "--%s does not go with this command", flag_specs[flag].name);
    if (arguments->operands.count < command->min_operands)
        return error_set(err, "%s needs %s", command->name, command->operands);
    if (arguments->operands.count <= command->max_operands)
        return true;
    if (command->name[0])
        return error_set(err, "unexpected '%.60s'",
                         arguments->operands.items[command->max_operands]);
    struct suggestion near = {.typed = arguments->operands.items[0]};
    for (command++; command->name; command++)
        suggestion_offer(&near, command->name);
    return error_set(err, "unknown command '%.60s'%s", near.typed, suggestion_hint(&near).text);
}

bool arguments_parse(const struct command *commands, int count, char *const *words,
                     struct arguments *out, struct error *err)
{
    *out = (struct arguments){.command = commands};
    bool flags_ended = false;
    for (int i = 1; i < count; i++) {
        const char *word = words[i];
        bool is_flag = !flags_ended && word[0] == '-' && word[1];
        bool is_first = out->command == commands && !out->operands.count && !flags_ended;
        if (is_flag && text_equal(word, "--"))
            flags_ended = true;
        else if (!is_flag && is_first && command_named(commands, word))
            out->command = command_named(commands, word);
        else if (!is_flag)
            LIST_APPEND(&out->operands, word);
        else if (!take_flag(count, words, &i, out, err))
            return false;
    }
    return out->flags[FLAG_HELP] || out->flags[FLAG_VERSION] ||
           (check_against_command(out, err) && read_format(out, err) && read_numbers(out, err));
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->operands.items);
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        free(arguments->repeats[flag].items);
}
