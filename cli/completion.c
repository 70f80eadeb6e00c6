/* `gpuplan __complete WORD...`, which the scripts in packaging/ call with the words up to the
 * cursor. The first line printed is "files N" if file names fit after the last word's first N
 * bytes, and else "words". Each further line is a candidate, then perhaps a tab and its meaning. */
#include <stdlib.h>
#include <string.h>

#include "cli/candidates.h"
#include "cli/commands.h"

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
    arguments_parse(count - 1, words, &before, &err); /* it keeps what it read before any error */
    struct candidates candidates = {.typed = count > 1 ? words[count - 1] : "",
                                    .store_path = before.flags[FLAG_DB]};
    gather(&candidates, &before, count > 2 ? words[count - 2] : "");
    print_candidates(&candidates);
    candidates_free(&candidates);
    arguments_free(&before);
    return EXIT_OK;
}
