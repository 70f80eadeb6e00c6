/* The kinds of cost in a ledger. A scenario can give each an account code. */
#ifndef PLANNER_PLAN_COST_CATEGORY_H
#define PLANNER_PLAN_COST_CATEGORY_H

#include <stdbool.h>

enum category {
    CATEGORY_COMPUTE,
    CATEGORY_UNUSED,
    CATEGORY_INPUT_TOKENS,
    CATEGORY_CACHED_TOKENS,
    CATEGORY_OUTPUT_TOKENS,
    CATEGORY_UPFRONT,
    CATEGORY_PREPAYMENT,
    CATEGORY_SPARES,
    CATEGORY_SUPPORT,
    CATEGORY_FEE,
    CATEGORY_CREDIT,
    CATEGORY_PAYABLE,
    CATEGORY_STORAGE,
    CATEGORY_EGRESS,
    CATEGORY_HARDWARE,
    CATEGORY_INSTALLATION,
    CATEGORY_SPARE_PARTS,
    CATEGORY_LOAN,
    CATEGORY_INTEREST,
    CATEGORY_DEPRECIATION,
    CATEGORY_POWER,
    CATEGORY_COLOCATION,
    CATEGORY_STAFF,
    CATEGORY_RESALE,
    CATEGORY_COUNT
};

struct category_traits {
    const char *name;
    bool is_capex;
    const char *formula;
};
extern const struct category_traits categories[CATEGORY_COUNT];

/* Whether its cash goes to the seller ahead of use. */
static inline bool category_is_advance(enum category category)
{
    return category == CATEGORY_UPFRONT || category == CATEGORY_PREPAYMENT ||
           category == CATEGORY_HARDWARE || category == CATEGORY_INSTALLATION;
}

#endif
