/* Options, purchases and offers in words, so that every report names them alike. A function that
 * takes a buffer adds to it. */
#ifndef REPORT_DESCRIBE_DESCRIBE_H
#define REPORT_DESCRIBE_DESCRIBE_H

#include "finance/book.h"
#include "planner/rank/ranking.h"
#include "report/describe/placement.h"

/* Shown in place of a figure while a ranking is still being worked out. */
#define WORDS_PENDING "Ranking.."

const char *describe_provider(const char *provider); /* "CoreWeave" */
/* "12m+peak" for a mix, and otherwise as describe_buy_as. */
struct label describe_option_buy_as(const struct option *option);
struct label describe_product(const struct option *option); /* "gcp b200, 12m+peak" */
/* How far apart two present values are, and as a share of the other's: "$1.2M (3.4%)". */
struct label describe_gap(const struct option *option, const struct option *other);
/* The scenario's name, or failing that its file's. */
const char *describe_title(const struct scenario *scenario);
struct label describe_buy_as(const struct offer *offer);  /* "reserved 12m" */
struct label describe_seller(const struct offer *offer);  /* the provider, and a quote's name */
struct label describe_machine(const struct offer *offer); /* "p5.48xlarge (8x h100)" */
void describe_price(const struct offer *offer, struct buffer *out);
/* "0.60/0.80": dollars for a million input tokens, and for a million output tokens. */
struct label describe_token_prices(const struct offer *offer);
struct label describe_chip(const struct offer *offer); /* "B200" */
/* "24 B200" */
struct label describe_chips(int count, const struct offer *offer);
/* "17% under the market's $2.91 for 12 months ($2.36 to $3.35)", for an offer with a benchmark. For
 * an estimate it is the range. */
struct label describe_against_market(const struct offer *offer);
struct label describe_market_gap(const struct offer *offer); /* "17% under" */
struct label describe_needs(unsigned needs);                 /* "spot, other-stack" */
struct label describe_proof(const struct option *option); /* "within 0.2% of the best possible" */
struct label describe_work_share(double share); /* "62%", and never 0% or 100% by rounding */

/* "reserve 24 B200 at CoreWeave for 24 months" */
void describe_purchase(const struct plan *plan, const struct purchase *purchase,
                       struct buffer *out);
/* All of an option's purchases, as a sentence without its full stop. */
void describe_option(const struct plan *plan, const struct option *option, struct buffer *out);
/* The same, naming fewer purchases if it would take more than so many cells. It names at least one.
 */
void describe_option_within(const struct plan *plan, const struct option *option, int cells,
                            struct buffer *out);
/* The option's book, worded by the functions above. End with book_free. */
struct book option_book(const struct plan *plan, const struct option *option);
/* One sentence: what to sign, its cost, and its lead over the next option. */
void describe_recommendation(const struct ranking *ranking, struct buffer *out);
/* Adds a space and a sentence if a price of the first option is implausible or has expired. */
void describe_doubtful_prices(const struct ranking *ranking, struct buffer *out);
/* Adds a space and a sentence on what the plan asks for and its costs leave out, if anything. */
void describe_omissions(const struct plan *plan, struct buffer *out);

#endif
