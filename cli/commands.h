/* The table of commands, and what is made from it: the dispatch, the help, the man page and the
 * shell's completions. The commands themselves are in cli/commands/. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/io/arguments.h"
#include <stdio.h>

/* Ends with a NULL name. The first, with an empty name, is what runs when none is named. */
extern const struct command commands[];

/* All that the program does, as for main. */
enum exit_code run_command_line(int argc, char **argv);

enum exit_code run_help(struct app *app, const struct arguments *arguments);

/* The words start with __complete. */
enum exit_code run_completion(int count, char *const *words);

struct help_topic {
    const char *name;
    const char *summary;
    void (*write)(FILE *stream);
};
/* Ends with a NULL name. */
extern const struct help_topic help_topics[];

struct label flag_usage(enum flag flag);
struct label command_usage(const struct command *command);
/* Adds a line for each. */
void command_examples(const struct command *command, struct lines *out);
void print_command_help(const struct command *command);
void manual_write(FILE *stream);

#endif
