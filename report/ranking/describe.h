/* Options, purchases and layouts, put into words. */
#ifndef REPORT_RANKING_DESCRIBE_H
#define REPORT_RANKING_DESCRIBE_H

#include "planner/rank/ranking.h"

/* Stands in for whatever a pending ranking cannot say yet. */
#define WORDS_PENDING "Ranking.."

/* Whose work an assignment is, and on which purchase. */
struct placement {
    const struct purchase *purchase;
    const struct assignment *assignment;
};

/* Where a workload mainly runs: after any bridge. */
struct placement placement_of(const struct option *option, int workload);

/* From the first of a training workload's start month to the end of its run, waits included. */
double placement_days(const struct plan *plan, struct placement at);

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
struct label describe_needs(unsigned needs); /* "spot, other-stack" */
struct label describe_layout(enum workload_kind kind, const struct size *size);
/* "reserve 24 B200 at CoreWeave for 24 months" */
void describe_purchase(const struct plan *plan, const struct purchase *purchase,
                       struct buffer *out);
/* All of an option's purchases, as a sentence without its full stop. */
void describe_option(const struct plan *plan, const struct option *option, struct buffer *out);
/* One sentence: what to sign, its cost, and its lead over the next option. */
void describe_recommendation(const struct ranking *ranking, struct buffer *out);

#endif
