/* How many chips a workload takes on one kind of hardware. */
#ifndef PLANNER_SIZING_SIZING_H
#define PLANNER_SIZING_SIZING_H

#include "planner/perf/queueing.h"
#include "planner/perf/rl.h"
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
/* At a share of the top load. A backlog takes part of a replica, by running it for part of the
 * time. */
struct requirement sizing_at(const struct size *size, double share,
                             const struct workload *workload);
/* The replicas that a service keeps for a load that would take so many. */
double sizing_replicas(const struct workload *workload, double load);
/* One size: replicas in a layout, each of which carries so much of the workload's top load. */
struct size sizing_of_replicas(const struct plan *plan, int workload,
                               const struct hardware *hardware, struct serving_layout layout,
                               double each_per_s);
/* A frontier of one size, or if that has no chips, of none. */
struct frontier sizing_only(struct size size, struct arena *arena);
/* Moves each batch to the hours in which other work leaves chips idle. The plan is prepared. */
void sizing_fill_valleys(struct plan *plan);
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

/* The sizes of a run that trains, and that first generates `rollouts` in each step unless those are
 * NULL. */
struct frontier sizing_run(const struct plan *plan, int workload, const struct hardware *hardware,
                           const struct rollouts *rollouts, struct arena *arena);
/* The rollouts of one step of reinforcement learning. */
struct rollouts sizing_rollouts(const struct plan *plan, int workload);
/* Words for a job that outgrows the hardware: "needs 1,130 GB; one instance has 640 and ...". */
const char *sizing_too_large(const struct hardware *hardware, double needed_bytes,
                             struct arena *arena);

#endif
