/* The roofline: work takes as long as its arithmetic or its memory traffic, whichever is longer,
 * at the share of the data sheet's rates that real kernels reach. */
#ifndef PLANNER_PERF_ROOFLINE_H
#define PLANNER_PERF_ROOFLINE_H

#include "planner/catalog/chip.h"
#include "planner/perf/constants.h"

/* What one chip does in the time of a step: where that step stands on its roofline. */
struct step_work {
    double flops;
    double bytes; /* through the chip's memory */
};

struct roofline {
    double flops;      /* FLOPs a second, in matrix multiplies (GEMMs) of the job's format */
    double bf16_flops; /* the same at 16 bits */
    double bytes_per_s;
};

struct roofline roofline_for_training(const struct constants *k, const struct chip *chip,
                                      enum format precision);
/* `scale_block` is that of struct serving_storage. */
struct roofline roofline_for_serving(const struct constants *k, const struct chip *chip,
                                     enum format weights, int scale_block);

/* The format that the chip computes in: the one asked for, or the next wider that it has. */
enum format roofline_arithmetic(const struct chip *chip, enum format format);
/* The data sheet's rate for that arithmetic. */
double roofline_peak_flops(const struct chip *chip, enum format format);

/* The time of two activities that partly overlap: (a^norm + b^norm)^(1/norm). A norm of 1 adds
 * them, and a large one gives the longer. */
double roofline_overlap(double a_s, double b_s, double norm);

#endif
