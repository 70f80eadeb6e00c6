/* Every offer, as an option in order or as a rejection with its reason. */
#ifndef PLANNER_RANKING_H
#define PLANNER_RANKING_H

#include "planner/option.h"

struct rejection {
    const struct offer *offer;
    enum refusal_kind kind;
    const char *reason;
};

struct ranking {
    const struct plan *plan;       /* borrowed */
    LIST_OF(option) options;       /* best first */
    LIST_OF(rejection) rejections; /* the nearest misses first, and equal reasons together */
    size_t unlisted; /* options that a better region or size of the same product hides */
    struct arena arena;
};

/* Lists every quote, and of list prices the best region and size for each provider, chip, purchase
 * and term, or with `list_all` every one. End with ranking_free. */
void ranking_build(struct ranking *ranking, const struct plan *plan, bool list_all);
void ranking_free(struct ranking *ranking);

#endif
