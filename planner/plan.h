/* A scenario made ready to rank: its names looked up, its blanks filled and its calendar laid out.
 * Months in the planner count from 0, the plan's first. */
#ifndef PLANNER_PLAN_H
#define PLANNER_PLAN_H

#include "planner/calibration.h"
#include "planner/contract.h"
#include "planner/scenario.h"

/* A term that starts in the horizon's last month still has to fit, and so has its last invoice. */
enum {
    MOST_LEDGER_MONTHS = LONGEST_HORIZON_MONTHS + LONGEST_TERM_MONTHS + LONGEST_PAYMENT_MONTHS + 2
};

/* A workload, or the part of one that goes to one purchase. */
struct job {
    int workload;
    int first_month;
    double hours; /* for standing work, how long it lasts; for training, the time allowed */
};

struct jobs {
    int count;
    struct job items[MOST_WORKLOADS];
};

struct plan {
    struct scenario scenario;
    const struct catalog *catalog;         /* borrowed */
    const struct calibration *calibration; /* borrowed */
    struct constants constants;
    struct date today;
    struct month start;
    int horizon_months;
    struct model models[MOST_WORKLOADS];      /* by workload; unused for capacity */
    const struct chip *chips[MOST_WORKLOADS]; /* by workload; NULL for any */
    struct jobs jobs;                         /* one for each workload */
    int month_start_hour[MOST_LEDGER_MONTHS + 1];
    double discount[MOST_LEDGER_MONTHS];
    double discounted_start_hour[MOST_LEDGER_MONTHS + 1];
    struct lines warnings;
};

/* The caller fills the scenario, catalog, calibration, today and models of a zeroed plan, and frees
 * `warnings` whatever the result. */
bool plan_prepare(struct plan *plan, struct error *err);

const struct workload *plan_workload(const struct plan *plan, int index);
bool plan_is_training(const struct plan *plan, int workload);
int plan_hours(const struct plan *plan, int first_month, int months);
double plan_discounted_hours(const struct plan *plan, int first_month, int months);
/* The month after the last that some hours touch, when they start with `first_month`. */
int plan_end_month(const struct plan *plan, int first_month, double hours);
/* The first month that starts on or after a day; 0 if the plan starts later. */
int plan_first_whole_month(const struct plan *plan, struct date day);
struct label plan_month_label(const struct plan *plan, int month);

#endif
