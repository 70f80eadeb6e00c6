/* Seeded draws that are the same on every machine, and a summary of them. Any state is a seed. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include "base/common.h"

/* A normal draw, with a mean of 0 and a standard deviation of 1. */
double random_normal(uint64_t *state);
/* The value under which `share` of the values lie. It reorders them. */
double random_quantile(double *values, int count, double share);

#endif
