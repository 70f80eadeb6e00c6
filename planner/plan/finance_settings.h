/* The finance settings whose text needs parsing: the currency, as EUR=1.10, and the account
 * codes, as compute=6100. None of them changes the ranking. */
#ifndef PLANNER_PLAN_FINANCE_SETTINGS_H
#define PLANNER_PLAN_FINANCE_SETTINGS_H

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
/* The account code of a cost category. Failing that it is the code of its class, capex or opex,
 * or else "". It is borrowed from `finance`. */
const char *finance_account(const struct finance *finance, const char *category, bool is_capex);

#endif
