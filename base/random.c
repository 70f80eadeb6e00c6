#include "base/random.h"

#include <math.h>

#define FULL_TURN 6.283185307179586

/* SplitMix64. Above 0 and below 1. */
static double uniform(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return ldexp((double)((bits ^ bits >> 31) >> 12) + 0.5, -52);
}

double random_normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(uniform(state)));
    return radius * cos(FULL_TURN * uniform(state));
}

/* Quickselect. */
double random_quantile(double *values, int count, double share)
{
    int wanted = (int)lround(share * (count - 1));
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = values[wanted];
        int left = low;
        int right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            double swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    return values[wanted];
}
