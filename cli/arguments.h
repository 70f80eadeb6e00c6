/* The command line: one table of flags, one of commands, and what was typed. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "app/app.h"

enum exit_code { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INFEASIBLE = 3 };

enum flag {
    FLAG_TOP,
    FLAG_ALL,
    FLAG_WHY,
    FLAG_OPTION,
    FLAG_OUTPUT,
    FLAG_PROVIDER,
    FLAG_AS_OF,
    FLAG_INSTANCE,
    FLAG_CHIP,
    FLAG_REGION,
    FLAG_PURCHASE,
    FLAG_MODELS,
    FLAG_UNDO,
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
};
extern const struct flag_spec flag_specs[FLAG_COUNT];

enum output_format { OUTPUT_TABLE, OUTPUT_CSV, OUTPUT_JSON };

/* The strings are borrowed from argv. End with arguments_free. */
struct arguments {
    const struct command *command;
    struct words {
        const char **items;
        size_t count;
        size_t capacity;
    } operands, assignments;
    const char *flags[FLAG_COUNT]; /* NULL if absent */
    enum output_format format;
    size_t top;    /* SIZE_MAX if absent */
    size_t option; /* 1 if absent */
};

struct command {
    const char *name;
    const char *operands;
    size_t least_operands;
    size_t most_operands;
    uint64_t flags; /* a bit for each that it takes beyond the common ones */
    bool needs_store;
    /* `app` is not open unless the command needs the store. */
    enum exit_code (*run)(struct app *app, const struct arguments *arguments);
    const char *summary;
    const char *example;
};

/* Ends with a NULL name. The first, with an empty name, is what runs when none is named. */
extern const struct command commands[];
const struct command *command_named(const char *name);

/* An error here is one of usage. */
bool arguments_parse(int count, char *const *words, struct arguments *out, struct error *err);
void arguments_free(struct arguments *arguments);

#endif
