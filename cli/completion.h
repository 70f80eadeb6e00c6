/* The words that a shell may offer for a flag's value or an operand. */
#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include "cli/io/arguments.h"

/* Start with `typed` and the store's path, and end with candidates_free. */
struct candidates {
    const char *typed;      /* the word so far */
    size_t settled;         /* bytes of it, such as "--chip=h100,", that start every candidate */
    const char *store_path; /* NULL for the usual one */
    struct lines found;     /* whole words, each with a tab and its meaning if it has one */
    bool takes_files;
    struct app app; /* opened on first need, and only if the store exists */
};

/* Keeps the word if it continues what was typed. `meaning` may be NULL. */
void candidates_add(struct candidates *candidates, const char *word, const char *meaning);
void candidates_add_commands(struct candidates *candidates);
void candidates_add_values(struct candidates *candidates, const struct command *command,
                           enum flag flag);
/* For the operand after those that `before` holds. */
void candidates_add_operands(struct candidates *candidates, const struct arguments *before);
void candidates_free(struct candidates *candidates);

#endif
