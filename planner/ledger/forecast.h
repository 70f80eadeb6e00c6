/* When an offer can be had, and what it will cost by then. A price holds only for what is signed
 * now. Everything later is a forecast. */
#ifndef PLANNER_LEDGER_FORECAST_H
#define PLANNER_LEDGER_FORECAST_H

#include "planner/plan/plan.h"

/* The first month in which it can carry work: after a delivery, or from its start date. */
int offer_ready_month(const struct plan *plan, const struct offer *offer);
/* The same for more than LARGE_COMMITMENT_CHIPS of it. */
int offer_large_ready_month(const struct plan *plan, const struct offer *offer);
/* The last month in which an order can start at the price on file. */
int offer_lapse_month(const struct plan *plan, const struct offer *offer);

struct forecast {
    bool is_signed; /* now, so that its price cannot move */
    double factor;
    int64_t floor_micros; /* for an instance-hour, before the factor; 0 if there is none */
};

/* Of the term or the systems that start in `month`, under a contract from `contract_month`. */
struct forecast forecast_of_order(const struct plan *plan, const struct offer *offer,
                                  int contract_month, int month);
/* Of hours or tokens that are bought in a month. */
struct forecast forecast_of_rental(const struct plan *plan, const struct offer *offer, int month);

int64_t forecast_micros(struct forecast forecast, int64_t micros);
/* The assumption by which that differs from `micros`, or NULL. */
const char *forecast_assumption(struct forecast forecast, int64_t micros);

#endif
