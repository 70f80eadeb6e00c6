/* The terms of an offer that go by the calendar: ramps, when a prepayment is due, and when credits
 * lapse. An offer stores them as text, in the forms that `gpuplan help offers` gives. catalog_link
 * reads that text once, and the planner sees only the result. */
#ifndef PLANNER_CATALOG_CONTRACT_H
#define PLANNER_CATALOG_CONTRACT_H

#include "planner/catalog/offer.h"

enum { MAX_RAMP_STEPS = 36, MAX_PAYMENT_DAYS = 180, MAX_PAYMENT_MONTHS = 6 };

/* Each value holds from its month, counted from 0, until the next step's. */
struct ramp {
    int count;
    struct ramp_step {
        int month;
        int64_t value;
    } steps[MAX_RAMP_STEPS];
};

/* All zero is a contract with none of these. */
struct contract {
    struct ramp instances;
    struct ramp hourly_micros;
    bool prepays_at_signing;
    int prepay_days_before;
    int prepay_every_months; /* each such part of the term is prepaid as it starts */
    struct date prepay_on;
    int credit_months;
    struct date credits_until;
};

/* Parses the offer's text. The caller adds the file and row to an error. */
bool contract_read(const struct offer *offer, struct contract *out, struct error *err);
/* The ramp's value in a month of the contract. Until its first step, that is `before`. */
int64_t ramp_at(const struct ramp *ramp, int month, int64_t before);
int64_t ramp_peak(const struct ramp *ramp);
/* Writes "1:8; 4:16". */
void ramp_write(const struct ramp *ramp, bool is_money, struct buffer *out);

/* The hourly rate over the first term, weighted by the instances held. An offer in a linked catalog
 * has its contract read already; one that is only being imported or listed has it read here. */
int64_t contract_mean_hourly_micros(const struct offer *offer);
/* What one term or one order of systems comes to as vendors reckon it, at 730 hours a month. */
struct paper_total {
    double rent_usd;
    double upfront_usd; /* or the price of systems */
    double extras_usd;  /* fees, support and installation */
};
/* A ramp overrides `instances`. */
struct paper_total contract_paper_total(const struct offer *offer, int instances);
/* How many months after its own a charge is paid. */
int contract_payment_months(const struct offer *offer);

#endif
