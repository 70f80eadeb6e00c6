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

/* When a workload runs, within the horizon. */
struct job {
    int workload;
    int first_month;
    double hours;    /* for standing work, how long it lasts; for training, the time allowed */
    int repeats;     /* further runs, each every_months after the last */
    int gone_months; /* of standing work, those before `first_month` that are in the past */
    /* The runs that each of those stands for. Runs that go by days are costed a month's at a time,
     * one after another. */
    double runs_each;
};

struct jobs {
    int count;
    struct job items[MAX_WORKLOADS];
};

/* Embed it first in a struct of your own. A ranking tells it what share of the work is done. */
struct watcher {
    void (*tell)(struct watcher *watcher, double share_done);
};

struct plan {
    struct scenario scenario;
    const struct catalog *catalog;         /* borrowed */
    const struct calibration *calibration; /* borrowed */
    struct constants constants;
    struct date today;
    const atomic_bool *stop; /* NULL, or a flag that makes a ranking give up, unfinished */
    struct watcher *watcher; /* or NULL */
    struct month start;
    int horizon_months;
    int first_live_month;               /* the first that is not in the past */
    int first_order_month;              /* in which anything may be signed */
    double deadline_sigmas;             /* the margin that deadline_confidence asks for */
    double whole_run_sigma;             /* how unsure whole_run_share is; 0 if the user gave it */
    struct model models[MAX_WORKLOADS]; /* by workload; unused for capacity */
    const struct chip *chips[MAX_WORKLOADS]; /* by workload; NULL for any */
    struct jobs jobs;                        /* one for each workload */
    /* The workloads in an order that depends on what they are, and not on their names or their
     * place in the file. Whatever breaks a tie between workloads goes by it. */
    int workload_order[MAX_WORKLOADS];
    struct load_profile load_profile;
    struct name_list places; /* see places.h */
    struct plan *cases;      /* NULL, or one for each of the scenario's, which it owns */
    int month_start_hour[MAX_LEDGER_MONTHS + 1];
    double discount[MAX_LEDGER_MONTHS];
    double trend[MAX_LEDGER_MONTHS]; /* on a price of today that is first agreed in that month */
    double discounted_start_hour[MAX_LEDGER_MONTHS + 1];
    struct lines warnings;
    struct lines omissions; /* what was asked for and is not costed, in a few words each */
};

/* The caller fills the scenario, catalog, calibration, today and models of a zeroed plan, and calls
 * plan_free whatever the result. */
bool plan_prepare(struct plan *plan, struct error *err);
void plan_free(struct plan *plan);
/* Fills `trend` for a yearly change in prices. plan_prepare does so for the scenario's. */
void plan_set_trend(struct plan *plan, double share_per_year);

const struct workload *plan_workload(const struct plan *plan, int index);
bool plan_is_run(const struct plan *plan, int workload);
/* Whether the workload names no chip, or names or has a rate for this one. */
bool plan_allows_chip(const struct plan *plan, int workload, const struct chip *chip);
/* What a measured workload does on one such chip in a second; 0 if it gives no rate for it. */
double plan_chip_rate(const struct plan *plan, int workload, const struct chip *chip);
/* Of all that it asks for: everything but its name and cost centre. */
uint64_t plan_workload_hash(const struct plan *plan, int index);
bool plan_is_stopped(const struct plan *plan);
void plan_tell_progress(const struct plan *plan, double share_done);
int plan_hours(const struct plan *plan, int first_month, int months);
double plan_discounted_hours(const struct plan *plan, int first_month, int months);
/* The month after the last that some hours touch, when they start with `first_month`. */
int plan_end_month(const struct plan *plan, int first_month, double hours);
/* How many of some hours that start with `first_month` fall in `month`. */
double plan_hours_in(const struct plan *plan, int first_month, double hours, int month);
/* The month in which a job's last run starts. */
int plan_last_start(const struct plan *plan, int workload, int first_month, int repeats);
/* The first month that starts on or after a day, and is not in the past. */
int plan_first_whole_month(const struct plan *plan, struct date day);
struct label plan_month_label(const struct plan *plan, int month);

#endif
