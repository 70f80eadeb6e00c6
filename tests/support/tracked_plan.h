/* The approved plan that tests/data/bill.csv is for. */
#ifndef TESTS_SUPPORT_TRACKED_PLAN_H
#define TESTS_SUPPORT_TRACKED_PLAN_H

/* "year", from plan.json: one instance for 2027's 8,760 hours at $10, a quarter of it prepaid. */
void approve_a_year(const char *finance);

#endif
