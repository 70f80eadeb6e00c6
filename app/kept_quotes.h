/* Quotes that are typed and not saved, in files beside the drafts of plans: a user's one new quote,
 * and one change and one copy of each offer. */
#ifndef APP_KEPT_QUOTES_H
#define APP_KEPT_QUOTES_H

#include "app/quote_draft.h"

/* For a quote in which nothing is typed, it removes the file. */
bool kept_quote_write(const struct app *app, const struct quote_draft *quote, struct error *err);
/* Lays what was kept, if anything, over a quote that has just been started. */
void kept_quote_recall(const struct app *app, struct quote_draft *quote);

bool kept_quote_has_new(const struct app *app);
/* Starts `out` as a kept change or copy, of an offer that is still as it was then. */
bool kept_quote_find_based(const struct app *app, struct quote_draft *out);

#endif
