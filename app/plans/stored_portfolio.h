/* An option's portfolio as plain records, so that an approval can keep it and cost it again under
 * other prices. An offer goes by its contract: the number of its purchase in the option, from 1. */
#ifndef APP_PLANS_STORED_PORTFOLIO_H
#define APP_PLANS_STORED_PORTFOLIO_H

#include "base/sheet/record_json.h"
#include "planner/procure/option.h"

/* A contract's orders are together, and the contracts are in the order in which they are filled. */
struct stored_order {
    int contract;
    int pool;
    struct order order;
};

struct stored_allotment {
    int size;             /* its place among the sizes, from 0 */
    int contract;         /* or BLANK */
    int fill_in_contract; /* or BLANK */
    enum answer keeps_to_quotas;
    struct allotment allotment; /* without its pointers */
};

/* It borrows nothing. Start from {0}, and end with stored_portfolio_free. It has no allotments if
 * it was read from an approval that kept none. */
struct stored_portfolio {
    LIST_OF(stored_order) orders;
    LIST_OF(size) sizes; /* only their chips, layouts and loads */
    LIST_OF(stored_allotment) allotments;
};

/* Whatever names an offer that the option does not buy from is left out, as it carries nothing. */
struct stored_portfolio stored_portfolio_of(const struct option *option);
void stored_portfolio_free(struct stored_portfolio *stored);

void stored_portfolio_write(const struct stored_portfolio *stored, struct json_writer *json);
bool stored_portfolio_read(const struct records_source *source, struct stored_portfolio *out,
                           struct error *err);

/* The portfolio on `offers`, of which there is one for each contract. It belongs to the arena.
 * False if the records do not fit the plan and the offers, which only damage can cause. */
bool stored_portfolio_restore(const struct stored_portfolio *stored, const struct plan *plan,
                              const struct offer *const *offers, int offer_count,
                              struct arena *arena, struct portfolio *out);

#endif
