/* Which options a comparison has. */
#include <stdlib.h>
#include <string.h>

#include "report/comparison.h"

enum { USUAL_COUNT = 3 };

static bool is_quoted(const struct option *option)
{
    return option->strategy < STRATEGY_SPLIT && option->lead->origin == ORIGIN_QUOTE;
}

static bool has_quote_of(const struct shortlist *list, const struct option *option)
{
    for (size_t i = 0; i < list->count; i++)
        if (is_quoted(list->items[i]) && list->items[i]->lead->id == option->lead->id)
            return true;
    return false;
}

static int by_rank(const void *left, const void *right)
{
    return (*(const struct option *const *)left)->rank -
           (*(const struct option *const *)right)->rank;
}

int comparison_fill(const struct ranking *ranking, struct shortlist *list)
{
    const struct option *end = ranking->options.items + ranking->options.count;
    struct index quotes = {0};
    for (const struct option *option = ranking->options.items; option < end; option++) {
        if (!is_quoted(option))
            continue;
        index_add_number(&quotes, (uint64_t)option->lead->id);
        if (list->count < MOST_USUALLY_COMPARED && !has_quote_of(list, option))
            LIST_APPEND(list, option);
    }
    int count = (int)quotes.count;
    index_free(&quotes);
    for (const struct option *option = ranking->options.items;
         option < end && list->count < (count ? 2U : USUAL_COUNT); option++)
        if (shortlist_find(list, option) < 0 && !is_quoted(option))
            LIST_APPEND(list, option);
    if (list->count)
        qsort(list->items, list->count, sizeof(const struct option *), by_rank);
    return count;
}

bool comparison_read_ranks(const struct ranking *ranking, const char *ranks, struct shortlist *list,
                           struct error *err)
{
    for (const char *next = ranks;; next++) {
        char *end = NULL;
        long rank = strtol(next, &end, 10);
        next = end + strspn(end, " ");
        if (rank < 1 || (*next && *next != ','))
            return error_set(err, "'%.60s' is not a list of ranks; write it like 1,3,7", ranks);
        if ((size_t)rank > ranking->options.count)
            return error_set(err, "there is no option %ld; the ranking has only %s", rank,
                             number_of((double)ranking->options.count, "option").text);
        const struct option *option = &ranking->options.items[rank - 1];
        if (shortlist_find(list, option) >= 0)
            return error_set(err, "option %ld is named twice", rank);
        LIST_APPEND(list, option);
        if (!*next)
            return true;
    }
}
