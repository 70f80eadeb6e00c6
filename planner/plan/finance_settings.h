/* The finance settings whose text needs parsing: the currency, as EUR=1.10, and the account
 * codes, as compute=6100. None of them changes the ranking. */
#ifndef PLANNER_PLAN_FINANCE_SETTINGS_H
#define PLANNER_PLAN_FINANCE_SETTINGS_H

#include "planner/plan/cost_category.h"
#include "planner/plan/scenario.h"

/* Lines that a budget adds to the ledger's categories. */
enum surcharge { SURCHARGE_TAX, SURCHARGE_CONTINGENCY, SURCHARGE_COUNT };
extern const char *const surcharge_names[];

struct currency {
    char code[4];
    double usd_rate; /* dollars for one unit */
};

bool finance_check(const struct scenario *scenario, struct error *err);
/* These two take settings that have passed the check. */
struct currency finance_currency(const struct finance *finance);
/* The code given for an account, or "". It is borrowed from `finance`. */
const char *finance_account(const struct finance *finance, const char *name);

/* Each category and surcharge names an account, and so do these. */
#define ACCOUNT_OPEX "opex"   /* any expense that has no code of its own */
#define ACCOUNT_CAPEX "capex" /* and any fixed asset */
#define ACCOUNT_CASH "cash"
#define ACCOUNT_DEPRECIATED "accumulated-depreciation"
#define ACCOUNT_DEFERRED "deferred-credits"
enum { ACCOUNT_NAME_COUNT = CATEGORY_COUNT + SURCHARGE_COUNT + 5 };
/* NULL at ACCOUNT_NAME_COUNT. */
const char *finance_account_name(int index);

#endif
