/* Saved plans, as rows of the store. Changes lie between store_begin and store_end. */
#ifndef DB_PLANS_H
#define DB_PLANS_H

#include "db/store.h"
#include "planner/plan/stored_plan.h"

/* Adds the plan with this name, if there is one; or with NULL every plan, by name. */
bool store_read_plans(struct store *store, const char *name, struct stored_plans *out,
                      struct error *err);
/* The name must be free. A revision of 0 is replaced with a new one. */
bool store_add_plan(struct store *store, struct stored_plan *plan, struct error *err);
bool store_remove_plan(struct store *store, const char *name, struct error *err);

/* Whether any plan is from format 4, and the files that it names have not been looked for yet. */
bool store_has_unsearched_plans(struct store *store, bool *out, struct error *err);
bool store_note_plans_searched(struct store *store, struct error *err);
/* The revision stays, as the plan means what it did. */
bool store_set_plan_files(struct store *store, int revision, const char *files, struct error *err);

#endif
