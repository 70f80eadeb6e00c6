/* Small things that every module needs. */
#ifndef BASE_COMMON_H
#define BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

#define BYTES_PER_GB 1e9
#define BYTES_PER_GIB 1073741824.0
#define SECONDS_PER_HOUR 3600.0
#define HOURS_PER_DAY 24
#define HOURS_PER_MEAN_MONTH 730
/* Subtract it before rounding up, so that a rounding error, as in 1.0000000001, adds no whole
 * unit. */
#define SLIVER 1e-9

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

/* For a >= 0 and b > 0. */
static inline int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

/* As fmin and fmax for values that are never NaN, without the library call. */
static inline double double_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double double_max(double a, double b)
{
    return a > b ? a : b;
}

/* As ceil, for a value of 0 or more that may be a SLIVER too high, and without the library call. */
static inline double round_up(double value)
{
    double whole = (double)(int64_t)(value - SLIVER);
    return whole + (whole < value - SLIVER);
}

/* -1, 0 or 1, for sorting. */
static inline int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

#endif
