/* The table of flags, what a command is, and the parser of a command line. */
#ifndef CLI_IO_ARGUMENTS_H
#define CLI_IO_ARGUMENTS_H

#include "app/app.h"

enum exit_code { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INFEASIBLE = 3 };

enum flag {
    FLAG_TOP,
    FLAG_ALL,
    FLAG_WHY,
    FLAG_NO_MOUSE,
    FLAG_OPTION,
    FLAG_OPTIONS,
    FLAG_AGAINST,
    FLAG_TARGET,
    FLAG_OUTPUT,
    FLAG_LAYOUT,
    FLAG_BY,
    FLAG_CSV,
    FLAG_PROVIDER,
    FLAG_AS_OF,
    FLAG_INSTANCE,
    FLAG_CHIP,
    FLAG_REGION,
    FLAG_PURCHASE,
    FLAG_MODELS,
    FLAG_UNDO,
    FLAG_CONFIRM,
    FLAG_HISTORY,
    FLAG_DRY_RUN,
    FLAG_SKIP_BAD,
    FLAG_UNIT,
    FLAG_MAP,
    FLAG_RATE,
    FLAG_CURRENCY,
    FLAG_DECIMAL,
    FLAG_DATES,
    FLAG_SHEET,
    FLAG_INSTANCE_COUNT,
    FLAG_BASIS,
    FLAG_MATCH,
    FLAG_COMPLETE,
    FLAG_MIRROR,
    FLAG_TIMEOUT,
    FLAG_RETRIES,
    FLAG_REPLACE,
    FLAG_NAME,
    FLAG_SET, /* from here on, every command takes them */
    FLAG_FORMAT,
    FLAG_DB,
    FLAG_TODAY,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
};

struct flag_spec {
    const char *name;
    const char *value; /* its placeholder; NULL if the flag takes none */
    const char *help;
    char letter;
    bool is_whole; /* its value is a whole number, from `min` up */
    size_t min;
};
extern const struct flag_spec flag_specs[FLAG_COUNT];
/* `word` starts with a hyphen, and may hold a value after =. */
bool flag_find(const char *word, enum flag *out, struct error *err);

enum output_format { OUTPUT_TABLE, OUTPUT_CSV, OUTPUT_JSON };
extern const char *const output_format_names[];

/* The strings are borrowed from argv. End with arguments_free. */
struct arguments {
    const struct command *command;
    struct words {
        const char **items;
        size_t count;
        size_t capacity;
    } operands, repeats[FLAG_COUNT];
    const char *flags[FLAG_COUNT]; /* the last value; NULL if absent */
    size_t numbers[FLAG_COUNT];
    enum output_format format;
    size_t top; /* SIZE_MAX if absent */
};

struct command {
    const char *name;
    const char *operands;
    size_t min_operands;
    size_t max_operands;
    uint64_t flags; /* a bit for each that it takes beyond the common ones */
    bool needs_store;
    /* `app` is not open unless the command needs the store. */
    enum exit_code (*run)(struct app *app, const struct arguments *arguments);
    const char *summary;
    const char *example;
};

/* `commands` is the table of cli/commands.h, here and below. NULL if it has no such command. */
const struct command *command_named(const struct command *commands, const char *name);
bool command_takes(const struct command *command, enum flag flag);

/* An error here is one of usage. */
bool arguments_parse(const struct command *commands, int count, char *const *words,
                     struct arguments *out, struct error *err);
void arguments_free(struct arguments *arguments);

/* From `min` up; what is over a billion is taken as that. */
bool arguments_whole(const char *text, size_t min, size_t *out, struct error *err);

#endif
