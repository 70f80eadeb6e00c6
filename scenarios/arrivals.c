#include "scenarios/arrivals.h"

#include <math.h>
#include <stdlib.h>

#include "base/text/date.h"
#include "base/text/number.h"

enum { WINDOW_S = 60, MAX_DAYS = 400, FIRST_MONDAY_HOUR = 96 /* 1970-01-05 */ };
enum { MAX_ARRIVALS = 1 << 21 };
#define EARLIEST_UNIX_S 1e9 /* in 2001 */

static const double grains_s[] = {0, 0.1, 1, 5, 15, WINDOW_S};

static double to_grain(const struct arrivals *arrivals, double at_s)
{
    double grain_s = grains_s[arrivals->coarseness];
    return grain_s > 0 ? floor(at_s / grain_s + 1e-4) * grain_s : at_s;
}

static int earlier_first(const void *left, const void *right)
{
    double a = ((const struct arrival *)left)->at_s;
    double b = ((const struct arrival *)right)->at_s;
    return (a > b) - (a < b);
}

static void merge(struct arrivals *arrivals)
{
    size_t kept = 0;
    if (arrivals->is_unsorted)
        qsort(arrivals->items, arrivals->count, sizeof *arrivals->items, earlier_first);
    for (size_t i = 0; i < arrivals->count; i++) {
        struct arrival own = {to_grain(arrivals, arrivals->items[i].at_s),
                              arrivals->items[i].requests};
        if (kept && arrivals->items[kept - 1].at_s == own.at_s)
            arrivals->items[kept - 1].requests += own.requests;
        else
            arrivals->items[kept++] = own;
    }
    arrivals->count = kept;
    arrivals->is_unsorted = false;
}

bool arrivals_add(struct arrivals *arrivals, struct arrival arrival)
{
    if (arrivals->count == MAX_ARRIVALS) {
        for (merge(arrivals); arrivals->count > MAX_ARRIVALS / 2; merge(arrivals)) {
            if (arrivals->coarseness + 1 == COUNT_OF(grains_s))
                return false;
            arrivals->coarseness++;
        }
    }
    struct arrival *last = arrivals->count ? &arrivals->items[arrivals->count - 1] : NULL;
    arrival.at_s = to_grain(arrivals, arrival.at_s);
    if (last && last->at_s == arrival.at_s) {
        last->requests += arrival.requests;
        return true;
    }
    arrivals->is_unsorted |= last && last->at_s > arrival.at_s;
    LIST_APPEND(arrivals, arrival);
    return true;
}

/* How long each entry stands for. Times that are all on the minute or the hour are counts too. */
static double step_of(const struct arrivals *arrivals)
{
    double step_s = INFINITY;
    bool are_counts = arrivals->are_counts;
    for (size_t i = 1; i < arrivals->count; i++)
        step_s = double_min(step_s, arrivals->items[i].at_s - arrivals->items[i - 1].at_s);
    for (size_t i = 0; !are_counts && step_s > WINDOW_S && i < arrivals->count; i++)
        are_counts = arrivals->items[i].requests > WINDOW_S;
    return are_counts && isfinite(step_s) ? step_s : 0;
}

static double busiest_per_s(const struct arrivals *arrivals, double step_s)
{
    double window_s = step_s > 0 ? ceil(WINDOW_S / step_s - 1e-6) * step_s : WINDOW_S;
    double slack_s = double_max(step_s, grains_s[arrivals->coarseness]) / 2;
    double most = 0;
    double within = 0;
    for (size_t first = 0, last = 0; last < arrivals->count; last++) {
        within += arrivals->items[last].requests;
        while (first < last &&
               arrivals->items[last].at_s - arrivals->items[first].at_s >= window_s - slack_s)
            within -= arrivals->items[first++].requests;
        most = double_max(most, within);
    }
    return most / window_s;
}

/* The mean rate in each hour of the day or the week; with under a day, one figure for it all. A log
 * of a day or a week may lack some minutes at its ends. Times that are no dates start on Monday. */
static struct figures hourly_rates(const struct arrivals *arrivals, double span_s)
{
    int hours = (int)lround(span_s / SECONDS_PER_HOUR);
    double first_s = arrivals->items->at_s;
    double start_s = first_s < EARLIEST_UNIX_S
                         ? 0
                         : fmod(first_s - FIRST_MONDAY_HOUR * SECONDS_PER_HOUR,
                                HOURS_PER_WEEK * SECONDS_PER_HOUR);
    struct figures rates = {hours < HOURS_PER_DAY    ? 1
                            : hours < HOURS_PER_WEEK ? HOURS_PER_DAY
                                                     : HOURS_PER_WEEK};
    double seen_hours[HOURS_PER_WEEK] = {0};
    double start = start_s / SECONDS_PER_HOUR;
    double end = start + span_s / SECONDS_PER_HOUR;
    for (int hour = (int)start; hour < end; hour++)
        seen_hours[hour % rates.count] += double_min(end, hour + 1) - double_max(start, hour);
    for (const struct arrival *a = arrivals->items; a < arrivals->items + arrivals->count; a++) {
        int slot = (int)((start_s + (a->at_s - first_s)) / SECONDS_PER_HOUR) % rates.count;
        rates.values[slot] += a->requests / (SECONDS_PER_HOUR * seen_hours[slot]);
    }
    return rates;
}

bool arrivals_summarise(struct arrivals *arrivals, struct trace_summary *out, struct error *err)
{
    merge(arrivals);
    double step_s = step_of(arrivals);
    out->span_s = arrivals->count
                      ? arrivals->items[arrivals->count - 1].at_s - arrivals->items->at_s + step_s
                      : 0;
    if (!(out->span_s >= WINDOW_S &&
          out->span_s <= (double)MAX_DAYS * HOURS_PER_DAY * SECONDS_PER_HOUR))
        return error_set(err,
                         "its requests span %s; a trace takes from a minute to %d days, with "
                         "arrival_s in seconds",
                         number_of(out->span_s, "second").text, MAX_DAYS);
    if (step_s > SECONDS_PER_HOUR)
        return error_set(err,
                         "its counts are %s apart, which hides the peak; export them by the minute",
                         number_of(step_s / SECONDS_PER_HOUR, "hour").text);
    struct figures rates = hourly_rates(arrivals, out->span_s);
    double busiest_hour_per_s = 0;
    for (int i = 0; i < rates.count; i++)
        busiest_hour_per_s = double_max(busiest_hour_per_s, rates.values[i]);
    double peak_per_s = busiest_per_s(arrivals, step_s);
    out->peak_requests_per_s = double_max(0.01, round(100 * peak_per_s) / 100);
    out->burstiness = double_max(1, round(100 * peak_per_s / busiest_hour_per_s) / 100);
    if (rates.count > 1)
        out->hourly_traffic = rates;
    return peak_per_s > 0 || error_set(err, "it counts no requests");
}
