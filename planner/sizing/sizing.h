/* How many chips a workload takes on one kind of hardware. */
#ifndef PLANNER_SIZING_SIZING_H
#define PLANNER_SIZING_SIZING_H

#include "planner/perf/queueing.h"
#include "planner/perf/training.h"
#include "planner/plan/plan.h"

struct size {
    const struct hardware *hardware; /* NULL for a per-token service */
    int gpus;                        /* at work */
    double held_chips;               /* with those stranded in a domain; a fraction on MIG slices */
    double memory_bytes;             /* on a chip; 0 for capacity */
    int joined_chips;                /* that have to reach each other over a fast link or network */
    enum format format; /* that its arithmetic should be in; blank if it has no model */
    const char *doubt;  /* why the published runs say little about this layout, or NULL */

    struct training_layout training;
    double hours;       /* the whole run, with no spot losses */
    double hours_sigma; /* how unsure those hours are */

    struct serving_layout serving;
    int replicas;        /* at the peak of its busiest month */
    double replica_load; /* the same, before rounding and any minimum */
    double prefill_load;
    int mig_slices;   /* replicas on one chip; 1 unless MIG is used */
    int prefill_gpus; /* of `gpus`, in a pool of their own */
    struct serving_layout prefill;
    struct traffic limit; /* of one replica, within the targets */
    double sequences;     /* in one replica at the peak */
    double ttft_ms;       /* at the workload's percentile */
    double tpot_ms;
};

/* The hours within which a run ends with the plan's deadline_confidence. */
double sizing_safe_hours(const struct plan *plan, double expected_hours, double sigma);

/* The sizes worth choosing from. For a run they have ever more chips and fewer hours, all within
 * the deadline. For a service they are layouts: first the best at its top load, then any that is
 * better at another. With none, `reason` says what to change. Both belong to the arena that sizing
 * was given. */
struct frontier {
    const struct size *sizes;
    int count;
    const char *reason;
};

struct frontier sizing_frontier(const struct plan *plan, int workload,
                                const struct hardware *hardware, struct arena *arena);

/* What standing work needs at one level of load, in units that cannot be divided: replicas, or else
 * chips. */
struct requirement {
    double units;
    double prefill_units;
    double chips;
};
/* At a share of the top load. A service keeps at least `min_replicas`, and one. */
struct requirement sizing_at(const struct size *size, double share, int min_replicas);
/* The chips that some of those units hold. It is never less than their share of the whole's. */
double sizing_part_chips(const struct size *size, struct requirement whole, double units);
/* The chips that the top load would take if they could be divided at will. */
double sizing_unrounded_chips(const struct size *size);

enum { MAX_RUNNERS_UP = 3 };

/* The next best layouts: for training on as many chips, and for serving at the same traffic. */
struct runners_up {
    int count;
    struct size sizes[MAX_RUNNERS_UP];
};

/* Keeps `size` if it is among the best so far: the fewest hours, and then the fewest chips. */
void runners_up_offer(struct runners_up *runners, const struct size *size);

/* A workload as the models see it on some hardware, with its blanks filled. */
struct training_job sizing_training_job(const struct plan *plan, int workload,
                                        const struct hardware *hardware);
struct serving_job sizing_serving_job(const struct plan *plan, int workload,
                                      const struct hardware *hardware);

/* Words for a job that outgrows the hardware: "needs 1,130 GB; one instance has 640 and ...". */
const char *sizing_too_large(const struct hardware *hardware, double needed_bytes,
                             struct arena *arena);

#endif
