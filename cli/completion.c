/* Tab completion. The shell scripts in packaging/ call `gpuplan __complete WORD...` with the words
 * up to the cursor, and the answers come from the same tables as the parser and the help.
 *
 * The first line printed is "files N" if file names fit after the last word's first N bytes, and
 * otherwise "words". Each further line is a candidate, then perhaps a tab and its meaning. */
#include <stdlib.h>
#include <string.h>

#include "app/plans/approvals.h"
#include "app/plans/export.h"
#include "app/plans/plans.h"
#include "app/prices/update.h"
#include "cli/commands.h"
#include "cli/commands/handlers.h"
#include "finance/variance.h"
#include "planner/plan/fields.h"
#include "report/catalog/templates.h"
#include "scenarios/scenario_file.h"

/* Start with `typed` and the store's path, and end with candidates_free. */
struct candidates {
    const char *typed;      /* the word so far */
    size_t settled;         /* bytes of it, such as "--chip=h100,", that start every candidate */
    const char *store_path; /* NULL for the usual one */
    struct lines found;     /* whole words, each with a tab and its meaning if it has one */
    bool takes_files;
    struct app app; /* opened on first need, and only if the store exists */
};

/* Names may come from a vendor's sheet, and these could act even inside quotes. */
#define UNSAFE_IN_SHELL "\t\n$`!\"'\\"

static const char *unsettled(const struct candidates *c)
{
    return c->typed + c->settled;
}

static void settle_through_last(struct candidates *c, char mark)
{
    const char *last = strrchr(unsettled(c), mark);
    if (last)
        c->settled = (size_t)(last + 1 - c->typed);
}

/* Keeps the word if it continues what was typed. `meaning` may be NULL. */
static void candidates_add(struct candidates *c, const char *word, const char *meaning)
{
    if (word && word[0] && !strncmp(word, unsettled(c), strlen(unsettled(c))) &&
        !strpbrk(word, UNSAFE_IN_SHELL))
        lines_add(&c->found, "%.*s%s%s%s", (int)c->settled, c->typed, word, meaning ? "\t" : "",
                  meaning ? meaning : "");
}

static void candidates_free(struct candidates *c)
{
    lines_free(&c->found);
    app_close(&c->app);
}

static void add_names(struct candidates *c, const char *const *names)
{
    for (; names && *names; names++)
        candidates_add(c, *names, NULL);
}

/* Empty if there is no store, or it cannot be read. */
static const struct app *app_of(struct candidates *c)
{
    struct error err;
    if (!c->app.store && app_has_store(c->store_path) &&
        !app_open(&c->app, c->store_path, NULL, &err)) {
        app_close(&c->app);
        c->app = (struct app){0};
    }
    return &c->app;
}

static void add_files(struct candidates *c)
{
    c->takes_files = true;
}

static void candidates_add_commands(struct candidates *c)
{
    for (const struct command *command = commands + 1; command->name; command++)
        candidates_add(c, command->name, command->summary);
}

static void add_topics(struct candidates *c)
{
    candidates_add_commands(c);
    for (const struct help_topic *topic = help_topics; topic->name; topic++)
        candidates_add(c, topic->name, topic->summary);
}

static void add_examples(struct candidates *c)
{
    for (const struct embedded_file *example = example_files; example->name; example++)
        candidates_add(c, example->name, "An example");
}

static void add_stored_plans(struct candidates *c, bool is_only_approved)
{
    struct stored_plans saved = {0};
    struct stored_approvals approved = {0};
    struct error ignored;
    if (app_of(c)->store && plans_list(&c->app, &saved, &approved, &ignored)) {
        for (size_t i = 0; !is_only_approved && i < saved.count; i++)
            candidates_add(c, saved.items[i].name, "A saved plan");
        for (size_t i = 0; i < approved.count; i++)
            candidates_add(c, approved.items[i].name, "An approved plan");
    }
    stored_plans_free(&saved);
    stored_approvals_free(&approved);
}

static void add_approved_plans(struct candidates *c)
{
    add_stored_plans(c, true);
}

static void add_saved_plans(struct candidates *c)
{
    add_stored_plans(c, false);
}

static void add_scenarios(struct candidates *c)
{
    add_examples(c);
    add_saved_plans(c);
    add_files(c);
}

static void add_layouts(struct candidates *c)
{
    for (const struct export_layout *layout = export_layouts; layout->name; layout++)
        candidates_add(c, layout->name, layout->summary);
}

static void add_price_sources(struct candidates *c)
{
    for (const struct price_source *completer = price_sources; completer->name; completer++)
        candidates_add(c, completer->provider, NULL);
}

static void add_models(struct candidates *c)
{
    for (size_t i = 0; i < app_of(c)->catalog.models.count; i++)
        if (catalog_offers_model(&c->app.catalog, &c->app.catalog.models.items[i]))
            candidates_add(c, c->app.catalog.models.items[i].name, NULL);
    add_files(c);
}

static void add_chips(struct candidates *c)
{
    settle_through_last(c, ',');
    for (size_t i = 0; i < app_of(c)->catalog.chips.count; i++)
        candidates_add(c, c->app.catalog.chips.items[i].id, NULL);
}

#define OFFERED(name, member)                                                                      \
    static void name(struct candidates *c)                                                         \
    {                                                                                              \
        settle_through_last(c, ',');                                                               \
        for (size_t i = 0; i < app_of(c)->catalog.offers.count; i++)                               \
            candidates_add(c, c->app.catalog.offers.items[i].member, NULL);                        \
    }
OFFERED(add_providers, provider)
OFFERED(add_regions, region)
OFFERED(add_instances, instance)

static void add_purchases(struct candidates *c)
{
    settle_through_last(c, ',');
    add_names(c, purchase_names);
}

static const char *const answers[] = {"true", "false", NULL};
static const char *const usual_units[] = {"gpu-hour",  "gpu-month",  "node-hour", "node-month",
                                          "rack-hour", "rack-month", "contract",  NULL};

/* Each row is for a flag or field of that name, a value with that placeholder, or the operands
 * of one command, as "command PLACEHOLDER" or "command action". An operand with no row is a file.
 */
static const struct completer {
    const char *key;
    void (*add)(struct candidates *c);
    const char *const *names;
} completers[] = {
    {"layout", add_layouts},
    {"format", .names = output_format_names},
    {"by", .names = interval_names},
    {"basis", .names = basis_names},
    {"csv", .names = csv_dialect_names},
    {"decimal", .names = decimal_mark_names},
    {"dates", .names = date_order_names},
    {"unit", .names = usual_units},
    {"purchase", add_purchases},
    {"provider", add_providers},
    {"providers", add_providers},
    {"region", add_regions},
    {"regions", add_regions},
    {"chip", add_chips},
    {"chips", add_chips},
    {"instance", add_instances},
    {"model", add_models},
    {"trace", add_files},
    {"models", add_files},
    {"FILE", add_files},
    {"PATH", add_files},
    {"RUN"},
    {"IMPORT"},
    {"SCENARIO", add_scenarios},
    {"PLAN", add_scenarios},
    {"actuals PLAN", add_approved_plans},
    {"NAME|CONFIG", add_models},
    {"TOPIC", add_topics},
    {"examples NAME", add_examples},
    {"template KIND", .names = template_names},
    {"update PROVIDER", add_price_sources},
    {"plans ACTION", .names = plan_action_names},
    {"plans save", add_scenarios},
    {"plans pack", add_scenarios},
    {"plans unpack", add_files},
    {"quotes ACTION", .names = quote_action_names},
};

static bool add_source(struct candidates *c, const char *key)
{
    for (const struct completer *completer = completers;
         completer < completers + COUNT_OF(completers); completer++) {
        if (!text_equal(completer->key, key))
            continue;
        if (completer->add)
            completer->add(c);
        add_names(c, completer->names);
        return true;
    }
    return false;
}

static void add_field_values(struct candidates *c, const struct field *field)
{
    if (field_is_list(field))
        settle_through_last(c, ',');
    add_names(c, field->type == FIELD_ANSWER ? answers : NULL);
    for (size_t i = 0; field->choices && field->choices[i]; i++)
        if (!(field->excluded & 1U << i))
            candidates_add(c, field->choices[i], NULL);
}

/* NAME=VALUE: of an offer's columns for the commands that read offers, else of the fields. */
static void add_assignments(struct candidates *c, bool of_offers)
{
    struct label path = label_printf("%.*s", (int)strcspn(unsettled(c), "="), unsettled(c));
    const char *name = strrchr(path.text, '.') ? strrchr(path.text, '.') + 1 : path.text;
    bool has_value = strchr(unsettled(c), '=') != NULL;
    settle_through_last(c, has_value ? '=' : '.');
    if (has_value && add_source(c, name))
        return;
    for (size_t i = 0; of_offers && !has_value && i < offer_record.column_count; i++)
        candidates_add(c, label_printf("%s=", offer_record.columns[i].name).text,
                       offer_record.columns[i].help);
    for (const struct field *field = fields; !of_offers && field < fields + field_count; field++)
        if (!has_value)
            candidates_add(c, label_printf("%s=", field->name).text, field->help);
        else if (text_equal(field->name, name))
            add_field_values(c, field);
}

static void candidates_add_values(struct candidates *c, const struct command *command,
                                  enum flag flag)
{
    if (flag == FLAG_SET)
        add_assignments(c, command_takes(command, FLAG_UNIT));
    else if (!add_source(c, flag_specs[flag].name))
        add_source(c, flag_specs[flag].value);
}

/* The word of a usage such as "SCENARIO [FILE...]" for the operand at `index`, or nothing. */
static struct label placeholder_at(const char *usage, size_t index)
{
    for (; index && strchr(usage, ' '); index--)
        usage = strchr(usage, ' ') + 1;
    struct label word = label_printf("%s", usage + (usage[0] == '['));
    word.text[strcspn(word.text, "] ")] = '\0';
    if (text_ends_with(word.text, "..."))
        word.text[strlen(word.text) - strlen("...")] = '\0';
    else if (index)
        word.text[0] = '\0';
    return word;
}

static void add_plans_for(struct candidates *c, const char *action)
{
    if (!add_source(c, label_printf("plans %s", action).text))
        add_saved_plans(c);
}

/* For the operand after those that `before` holds. */
static void candidates_add_operands(struct candidates *c, const struct arguments *before)
{
    const struct command *command = before->command;
    size_t index = before->operands.count;
    struct label placeholder = placeholder_at(command->operands, index);
    if (command->run == run_plans && index == 1)
        add_plans_for(c, before->operands.items[0]);
    else if (command->run == run_quotes && index)
        add_assignments(c, true);
    else if (text_equal(placeholder.text, "RANGE"))
        add_assignments(c, false);
    else if (!add_source(c, label_printf("%s %s", command->name, placeholder.text).text) &&
             !add_source(c, placeholder.text))
        c->takes_files = placeholder.text[0] != '\0';
}

static void add_flags(struct candidates *candidates, const struct command *command)
{
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (command_takes(command, (enum flag)flag))
            candidates_add(candidates, label_printf("--%s", flag_specs[flag].name).text,
                           flag_specs[flag].help);
}

static bool takes_value(const char *word, enum flag *out)
{
    struct error err;
    return word[0] == '-' && word[1] && flag_find(word, out, &err) && flag_specs[*out].value;
}

static void gather(struct candidates *candidates, const struct arguments *before,
                   const char *previous)
{
    const char *typed = candidates->typed;
    enum flag flag;
    if (!strchr(previous, '=') && takes_value(previous, &flag)) {
        candidates_add_values(candidates, before->command, flag);
    } else if (strchr(typed, '=') && takes_value(typed, &flag)) {
        candidates->settled = strcspn(typed, "=") + 1;
        candidates_add_values(candidates, before->command, flag);
    } else if (typed[0] == '-') {
        add_flags(candidates, before->command);
    } else if (before->command != commands || before->operands.count) {
        candidates_add_operands(candidates, before);
    } else {
        candidates_add_commands(candidates);
        if (typed[0]) /* or scenarios would bury the commands */
            candidates_add_operands(candidates, before);
    }
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_candidates(struct candidates *candidates)
{
    struct lines *found = &candidates->found;
    if (candidates->takes_files)
        printf("files %zu\n", candidates->settled);
    else
        puts("words");
    if (found->count)
        qsort(found->items, found->count, sizeof *found->items, compare_texts);
    for (size_t i = 0; i < found->count; i++) {
        if (i && text_equal(found->items[i], found->items[i - 1]))
            continue;
        size_t length = strcspn(found->items[i], "\t");
        char *word = arena_text(&found->arena, found->items[i], length);
        text_make_printable(word);
        printf("%s%s\n", word, found->items[i] + length);
    }
}

enum exit_code run_completion(int count, char *const *words)
{
    struct arguments before;
    struct error err;
    arguments_parse(commands, count - 1, words, &before,
                    &err); /* it keeps what it read before any error */
    struct candidates candidates = {.typed = count > 1 ? words[count - 1] : "",
                                    .store_path = before.flags[FLAG_DB]};
    gather(&candidates, &before, count > 2 ? words[count - 2] : "");
    print_candidates(&candidates);
    candidates_free(&candidates);
    arguments_free(&before);
    return EXIT_OK;
}
