/* The man page, made from the tables of commands, flags, keys and fields. */
#include <string.h>

#include "base/version.h"
#include "cli/commands.h"
#include "report/reference/reference.h"
#include "tui/frame.h"
#include "tui/rank/view.h"
#include "tui/widgets/form.h"
#include "tui/widgets/list.h"

struct entry {
    const char *term;
    const char *meaning;
};

/* Keeps troff from reading the text as its own, or prettifying what a user may copy. */
static void put_text(const char *text, FILE *stream)
{
    static const char specials[] = "\\-'`\"^~";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(dq", "\\(ha", "\\(ti"};
    if (text[0] == '.')
        fputs("\\&", stream);
    while (*text) {
        uint32_t c = text_next(&text);
        const char *special = c < 0x80 ? strchr(specials, (int)c) : NULL;
        if (special)
            fputs(escapes[special - specials], stream);
        else if (c < 0x80)
            putc((int)c, stream);
        else
            fprintf(stream, "\\[u%04X]", c);
    }
}

static void put_line(const char *before, const char *text, const char *after, FILE *stream)
{
    fputs(before, stream);
    put_text(text, stream);
    fprintf(stream, "%s\n", after);
}

static void put_entry(const char *term, const char *meaning, FILE *stream)
{
    put_line(".TP\n\\fB", term, "\\fR", stream);
    put_line("", meaning, ".", stream);
}

static void put_entries(const char *title, const struct entry *entry, FILE *stream)
{
    fprintf(stream, ".SH %s\n", title);
    for (; entry->term; entry++)
        put_entry(entry->term, entry->meaning, stream);
}

static void put_command(const struct command *command, FILE *stream)
{
    struct buffer flags = {0};
    struct lines examples = {0};
    put_entry(command_usage(command).text, command->summary, stream);
    for (int flag = 0; flag < FLAG_SET; flag++)
        if (command_takes(command, (enum flag)flag))
            buffer_join(&flags, ", ", label_printf("--%s", flag_specs[flag].name).text);
    if (flags.length)
        put_line(".br\nTakes ", flags.bytes, ".", stream);
    fputs(".IP\n.EX\n", stream);
    command_examples(command, &examples);
    for (size_t i = 0; i < examples.count; i++)
        put_line("", examples.items[i], "", stream);
    fputs(".EE\n", stream);
    lines_free(&examples);
    buffer_free(&flags);
}

static void put_flags(const char *title, int first, int end, FILE *stream)
{
    fprintf(stream, ".SS %s\n", title);
    for (int flag = first; flag < end; flag++)
        put_entry(flag_usage((enum flag)flag).text, flag_specs[flag].help, stream);
}

static void put_keys(const char *title, const struct binding *binding, FILE *stream)
{
    put_line(".SS ", title, "\n.PD 0", stream);
    for (; binding->key; binding++) {
        put_line(".TP 14\n\\fB", terminal_key_name(binding->key).text,
                 binding->alias ? "\\fR, \\c" : "\\fR", stream);
        if (binding->alias)
            put_line("\\fB", terminal_key_name(binding->alias).text, "\\fR", stream);
        put_line("", binding->help, ".", stream);
    }
    fputs(".PD\n", stream);
}

static void put_all_keys(FILE *stream)
{
    fprintf(stream, ".SH KEYS\nThe digits 1 to %d choose a view.\n", TAB_COUNT);
    put_keys("Everywhere", common_keys, stream);
    put_keys("In a list", listing_keys, stream);
    put_keys("In a form", form_keys, stream);
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        put_keys(label_printf("%d %s", tab + 1, tabs[tab]->title).text, tabs[tab]->keys, stream);
        if (tabs[tab] == &rank_view)
            put_keys("In the ranking, after Tab", options_view.keys, stream);
    }
}

static void put_fields(const struct field_group *group, FILE *stream)
{
    fputs(".SS ", stream);
    struct label title = field_group_title(group);
    for (const char *c = title.text; *c; c++)
        if (*c != '`')
            putc(*c, stream);
    putc('\n', stream);
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (!field_group_holds(group, field))
            continue;
        struct buffer text = {0};
        put_entry(field->name, field->help, stream);
        reference_describe_values(field, &text);
        if (text.length)
            put_line("Takes ", text.bytes, ".", stream);
        const char *usual = reference_default(field, group);
        put_line(usual ? "Default: " : "Required", usual ? usual : "", ".", stream);
        buffer_free(&text);
    }
}

static const char opening[] =
    ".nr HY 0\n.nh\n.ad l\n"
    ".SH NAME\n"
    "gpuplan \\- plan what AI compute to buy, from whom, and on what terms\n"
    ".SH SYNOPSIS\n"
    "\\fBgpuplan\\fR [\\fISCENARIO\\fR] [\\fIFLAG\\fR...]\n.br\n"
    "\\fBgpuplan\\fR \\fICOMMAND\\fR [\\fIOPERAND\\fR...] [\\fIFLAG\\fR...]\n"
    ".SH DESCRIPTION\n"
    "\\fBgpuplan\\fR sizes training runs, services and standing capacity on each kind of\n"
    "hardware, ranks on-demand, spot, reserved, owned and per-token options by present\n"
    "value, and exports the monthly ledger for finance.\n"
    "With no command, it opens a planner on the terminal.\n.PP\n"
    "\\fISCENARIO\\fR is a JSON file, else the name of a saved plan, else that of an example.\n"
    "Data goes to standard output and messages to standard error.\n.PP\n"
    "Speeds are estimates, and built-in prices are dated list prices.\n"
    "Import your quotes and calibrate on your own runs before you sign.\n";

static const char about_fields[] =
    ".SH SCENARIO FIELDS\n"
    "A scenario is a JSON object, in which only \\fBworkloads\\fR is required.\n"
    "Counts may be written 20B, 1.5T or 2e10, and shares 8%.\n"
    "\\fBgpuplan assumptions\\fR gives the source of each assumption.\n";

static const char closing[] =
    ".SH SEE ALSO\n"
    "The full manual starts at \\fIREADME.md\\fR in \\fIshare/doc/gpuplan\\fR, under the\n"
    "prefix that holds the program.\n";

static const struct entry variables[] = {
    {"GPUPLAN_DB", "The store, unless --db is given"},
    {"GPUPLAN_TODAY", "Today's date, unless --today is given"},
    {"GPUPLAN_MIRROR", "The server that update fetches from, unless --mirror is given"},
    {"GPUPLAN_GCP_KEY", "A Google Cloud API key, without which update leaves out GCP's own list"},
    {"XDG_DATA_HOME", "Takes the place of ~/.local/share"},
    {"NO_COLOR", "Turns colour off, unless it is empty"},
    {0}};

static const struct entry files[] = {
    {"~/.local/share/gpuplan/gpuplan.db",
     "The store: prices, quotes and saved plans, in SQLite. It is made on first use"},
    {0}};

static const struct entry statuses[] = {{"0", "Success"},
                                        {"1", "Bad input, or a failure"},
                                        {"2", "Wrong usage"},
                                        {"3", "No option is feasible. The reasons are printed"},
                                        {0}};

void manual_write(FILE *stream)
{
    fprintf(stream, ".TH GPUPLAN 1 %s \"gpuplan %s\" \"User Commands\"\n%s.SH COMMANDS\n",
            GPUPLAN_RELEASE_DATE, GPUPLAN_VERSION, opening);
    for (const struct command *command = commands; command->name; command++)
        put_command(command, stream);
    fputs(".SH OPTIONS\n", stream);
    put_flags("For every command", FLAG_SET, FLAG_COUNT, stream);
    put_flags("For the commands that take them", 0, FLAG_SET, stream);
    put_all_keys(stream);
    fputs(about_fields, stream);
    for (const struct field_group *group = field_groups; group->title; group++)
        put_fields(group, stream);
    put_entries("ENVIRONMENT", variables, stream);
    put_entries("FILES", files, stream);
    put_entries("EXIT STATUS", statuses, stream);
    fputs(closing, stream);
}
