/* A scenario made ready to rank: its names looked up, its blanks filled and its calendar laid out.
 * Months in the planner count from 0, the plan's first. */
#ifndef PLANNER_PLAN_PLAN_H
#define PLANNER_PLAN_PLAN_H

#include <stdatomic.h>

#include "planner/catalog/contract.h"
#include "planner/perf/calibration.h"
#include "planner/plan/load_profile.h"

/* A term that starts in the horizon's last month still has to fit, and so has its last invoice. */
enum { MAX_LEDGER_MONTHS = MAX_HORIZON_MONTHS + MAX_TERM_MONTHS + MAX_PAYMENT_MONTHS + 2 };

/* A workload, or the part of one that goes to one purchase. */
struct job {
    int workload;
    int first_month;
    double hours; /* for standing work, how long it lasts; for training, the time allowed */
    int repeats;  /* further runs, each every_months after the last */
};

struct jobs {
    int count;
    struct job items[MAX_WORKLOADS];
};

/* What the team's holdings do for the plan. */
struct holdings {
    /* By workload and month: the share of its top load that they carry, and in how many replicas.
     * For training, 1 in the first month of each run that they carry. */
    double relief[MAX_WORKLOADS][MAX_HORIZON_MONTHS];
    int replicas[MAX_WORKLOADS][MAX_HORIZON_MONTHS];
    /* Where part of its cluster is held: the chip, and the provider if that is known. Else NULL. */
    const struct chip *cluster_chip[MAX_WORKLOADS];
    const char *cluster_at[MAX_WORKLOADS];
    const struct purchase *purchases; /* with the work that nothing is bought for */
    int purchase_count;
    struct lines notes;
    struct arena arena;
};

struct plan {
    struct scenario scenario;
    const struct catalog *catalog;         /* borrowed */
    const struct calibration *calibration; /* borrowed */
    struct constants constants;
    struct date today;
    const atomic_bool *stop; /* NULL, or a flag that makes a ranking give up, unfinished */
    struct month start;
    int horizon_months;
    struct model models[MAX_WORKLOADS];      /* by workload; unused for capacity */
    const struct chip *chips[MAX_WORKLOADS]; /* by workload; NULL for any */
    struct jobs jobs;                        /* one for each workload */
    struct jobs to_buy; /* from the first month in which the holdings fall short */
    struct load_profile load_profile;
    struct holdings held;
    int month_start_hour[MAX_LEDGER_MONTHS + 1];
    double discount[MAX_LEDGER_MONTHS];
    double discounted_start_hour[MAX_LEDGER_MONTHS + 1];
    struct lines warnings;
};

/* The caller fills the scenario, catalog, calibration, today and models of a zeroed plan, and calls
 * plan_free whatever the result. */
bool plan_prepare(struct plan *plan, struct error *err);
void plan_free(struct plan *plan);

const struct workload *plan_workload(const struct plan *plan, int index);
bool plan_is_run(const struct plan *plan, int workload);
bool plan_is_stopped(const struct plan *plan);
int plan_hours(const struct plan *plan, int first_month, int months);
double plan_discounted_hours(const struct plan *plan, int first_month, int months);
/* The month after the last that some hours touch, when they start with `first_month`. */
int plan_end_month(const struct plan *plan, int first_month, double hours);
/* The month in which a job's last run starts. */
int plan_last_start(const struct plan *plan, int workload, int first_month, int repeats);
/* The first month that starts on or after a day; 0 if the plan starts later. */
int plan_first_whole_month(const struct plan *plan, struct date day);
struct label plan_month_label(const struct plan *plan, int month);

#endif
