/* Approved plans, as rows of the store. Changes lie between store_begin and store_end. */
#ifndef DB_APPROVALS_H
#define DB_APPROVALS_H

#include "db/store.h"
#include "planner/plan/stored_plan.h"

/* Adds the one with this name, if there is one; or with NULL every one, by name. */
bool store_read_approvals(struct store *store, const char *name, struct stored_approvals *out,
                          struct error *err);
/* The name must be free. */
bool store_add_approval(struct store *store, const struct stored_approval *approval,
                        struct error *err);
bool store_remove_approval(struct store *store, const char *name, struct error *err);

#endif
