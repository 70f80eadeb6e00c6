/* Orders that follow from the work: the capacity blocks that hold it, and the terms that cover it
 * when one offer has to carry all of it. */
#ifndef PLANNER_PROCURE_BOOKING_H
#define PLANNER_PROCURE_BOOKING_H

#include "planner/procure/market.h"

enum { MAX_ORDERS = MAX_HORIZON_MONTHS + MAX_RAMP_STEPS };

/* Whether one block can last so long. `why` may be NULL, here and below. */
bool block_holds(const struct offer *offer, double hours, struct refusal *why);
/* Whether so many chips of one job fit in a block. Two blocks need not share a network. */
bool block_joins(const struct offer *offer, int chips, struct refusal *why);
/* The hours that are paid for, to have a block for so many. */
int block_hours(const struct offer *offer, double hours);

/* Each of these fills `orders`, and returns how many there are: none if the work cannot be held. */
int book_blocks(const struct plan *plan, const struct purchase *work,
                struct order orders[MAX_ORDERS], struct refusal *why);
int book_terms(struct market *market, const struct source *source, const struct purchase *work,
               struct order orders[MAX_ORDERS], struct refusal *why);
/* A contract that fixes its quantity month by month, and renews at the last for further `terms`. */
int book_ramp(const struct plan *plan, const struct source *source, int first_month, int terms,
              struct order orders[MAX_ORDERS]);

#endif
