/* Options side by side on equal terms: each carries the whole plan, at the same discount rate. */
#ifndef REPORT_RANKING_COMPARISON_H
#define REPORT_RANKING_COMPARISON_H

#include "report/ranking/ranking_text.h"

enum { MAX_USUALLY_COMPARED = 4 };
/* Between the items of a cell that has several, such as a price for each purchase. */
#define COMPARISON_BETWEEN " | "

/* Fills up a list that holds at most one option with what is worth comparing: the best option of
 * each quote that has not been revised; with more quotes than fit, that of each vendor; or with no
 * quotes the first options. Returns the number of quotes that the ranking has. */
int comparison_fill(const struct ranking *ranking, struct shortlist *list);
/* Adds the options of "1,3,7". The error has no place. */
bool comparison_read_ranks(const struct ranking *ranking, const char *ranks, struct shortlist *list,
                           struct error *err);

/* A row for each option, of which there is at least one. For reading, amounts are short, columns
 * with nothing to say are left out, and table_to_lines_sideways turns it on its side. Otherwise the
 * numbers are exact and the columns always the same. `withdrawn` has the quotes of earlier rounds
 * that are no longer in the catalog, or is NULL. */
struct table comparison_table(const struct ranking *ranking, const struct shortlist *list,
                              const struct catalog *withdrawn, bool for_reading);

/* How many of the first columns of the table for reading a decision rests on. */
size_t comparison_deciding_count(const struct table *table);
/* The heading that goes before a column of the table for reading, or NULL. */
const char *comparison_heading(const struct table *table, size_t column);
bool comparison_differs(const struct table *table, size_t column);

#endif
