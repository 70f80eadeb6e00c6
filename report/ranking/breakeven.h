/* One option against another, as text, as JSON and as a table of months. */
#ifndef REPORT_RANKING_BREAKEVEN_H
#define REPORT_RANKING_BREAKEVEN_H

#include "planner/rank/breakeven.h"
#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* The option to set `option` against. That is option 1, or for option 1 itself the best on the
 * other side of rent against buy. NULL if the ranking has no other. */
const struct option *breakeven_rival(const struct ranking *ranking, const struct option *option);

/* Each adds a sentence or two: when the cash crosses, the utilisation at which a commitment pays
 * (which needs b->committed), and the price to win. */
void breakeven_word_crossing(const struct plan *plan, const struct breakeven *b,
                             struct buffer *out);
void breakeven_word_use(const struct breakeven *b, struct buffer *out);
void breakeven_word_price(const struct breakeven *b, struct buffer *out);
/* "lambda b200 on-demand": which of an option's offers is meant. */
struct label breakeven_offer_name(const struct offer *offer);
/* The peak traffic, in requests a second, at a factor from what_if_self_hosting_factor. */
double breakeven_self_hosting_peak(const struct plan *plan, const struct option *service,
                                   double factor);
void breakeven_word_self_hosting(double peak_requests_per_s, struct buffer *out);

void breakeven_to_lines(const struct plan *plan, const struct breakeven *b, int width,
                        struct lines *out);
struct table breakeven_table(const struct plan *plan, const struct breakeven *b);
/* As members of an object that the caller has begun. */
void breakeven_write_json(const struct plan *plan, const struct breakeven *b,
                          struct json_writer *json);

#endif
