/* Which of a ranking's options are worth showing, and their table. */
#ifndef REPORT_RANKING_SHORTLIST_H
#define REPORT_RANKING_SHORTLIST_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* Some of a ranking's options, in its order. The caller frees the items. */
struct shortlist {
    const struct option **items;
    size_t count;
    size_t capacity;
};

/* The first `plain` options that ask the user to accept nothing, the first `cheaper` that do ask
 * but cost less than the recommendation, and if it `has_quotes`, every quote with its provider's
 * list price. */
struct shortlist shortlist_pick(const struct ranking *ranking, size_t plain, size_t cheaper,
                                bool has_quotes);
struct shortlist shortlist_top(const struct ranking *ranking, size_t count);
/* The option's place in the list, or -1. */
int shortlist_find(const struct shortlist *list, const struct option *option);
/* The heading that goes above item `index`, or NULL. */
const char *shortlist_heading(const struct ranking *ranking, const struct shortlist *list,
                              size_t index);

/* Whether its lead shares the plan with other purchases, beyond a bridge, a fill-in or a holding.
 */
bool shortlist_is_shared(const struct option *option);
/* Whether all that it buys is on demand. */
bool shortlist_is_plain_on_demand(const struct option *option);
/* A row for each item, named by the offer that it was built around, since that tells the rows
 * apart. */
struct table shortlist_table(const struct ranking *ranking, const struct shortlist *list,
                             bool is_narrow);

/* The best option of one kind: a kind of purchase, a way of combining them, or an owned NVL72. */
struct kind_best {
    const char *kind;
    const char *short_name;
    const struct option *option;       /* NULL if there is none */
    const struct offer *offer;         /* by which to name it */
    const struct rejection *rejection; /* then the nearest miss, or NULL if nothing is on offer */
};
enum { KIND_COUNT = PURCHASE_KIND_COUNT + 5 };
void ranking_best_by_kind(const struct ranking *ranking, struct kind_best best[KIND_COUNT]);

#endif
