/* The rows of a ranking. Each is the same search, under a restriction of its own. */
#ifndef PLANNER_RANK_ROWS_H
#define PLANNER_RANK_ROWS_H

#include "planner/rank/ranking.h"
#include "planner/search/search.h"

struct row_list {
    const struct proposal **items;
    size_t count;
    size_t capacity;
};

struct rows {
    struct market *market;
    enum ranking_depth depth;
    struct scope scope;      /* of the first row. It accepts needs only if nothing works without */
    struct proposals firsts; /* the best that any row has found in that scope */
    const struct proposal *first; /* or NULL */
    struct row_list found;        /* the caller frees `items` */
};

/* Also gives the ranking its rejections. */
struct rows rows_find(struct market *market, struct ranking *ranking, enum ranking_depth depth);

/* The first row's scope, with no needs accepted. */
struct scope rows_first_scope(const struct market *market);

#endif
