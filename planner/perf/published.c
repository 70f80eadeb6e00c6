#include "planner/perf/published.h"

#include <math.h>

enum { UNDATED_AGE_MONTHS = 12 };

static const struct published_run runs[] = {
#include "planner/perf/published.def"
};
const struct published_runs shipped_runs = {runs, COUNT_OF(runs)};

bool run_keys_match(const struct run_key *a, const struct run_key *b)
{
    return a->kind == b->kind && a->format == b->format && a->software == b->software &&
           fabs(a->model_params / b->model_params - 1) < 0.002 && text_equal(a->chip, b->chip);
}

struct published_runs published_near(struct published_runs all, const struct run_key *key)
{
    struct published_runs near = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (run_keys_match(&all.items[i].key, key))
            near = (struct published_runs){near.count ? near.items : &all.items[i], near.count + 1};
        else if (near.count)
            break;
    }
    return near;
}

double published_log_time(const struct published_run *run)
{
    const double *logs = run->log_ratios;
    int count = (logs[METRIC_TRAINING_SPEED] != 0) + (logs[METRIC_SERVING_SPEED] != 0) +
                (logs[METRIC_TPOT] != 0);
    return count ? (logs[METRIC_TPOT] - logs[METRIC_TRAINING_SPEED] - logs[METRIC_SERVING_SPEED]) /
                       count
                 : (double)NAN;
}

static int newest_month(struct published_runs near)
{
    int month = 0;
    for (size_t i = 0; i < near.count; i++)
        month = int_max(month, near.items[i].month);
    return month;
}

/* It halves with age, and falls with the fourth power of the distance in conditions. */
static double weight_of(const struct constants *k, const struct published_run *run, int newest,
                        const struct run_conditions *conditions)
{
    double distance = 1;
    for (int i = 0; i < RUN_CONDITIONS; i++) {
        double apart = run->conditions.logs[i] - conditions->logs[i];
        distance += isnan(apart) ? 0 : apart * apart;
    }
    double age_months = run->month ? newest - run->month : UNDATED_AGE_MONTHS;
    return exp2(-age_months / k->pull_half_life_months) / (distance * distance);
}

/* METRIC_COUNT stands for the time of a step. A wild run counts as one that is out by a factor of
 * two, and a few runs pull less than many. */
static double pull(const struct constants *k, struct published_runs near,
                   const struct run_conditions *conditions, enum metric metric)
{
    const double most = metric == METRIC_TTFT ? 2 : log(2);
    int newest = newest_month(near);
    double sum = 0;
    double weights = 0;
    double count = 0;
    for (const struct published_run *run = near.items; run && run < near.items + near.count;
         run++) {
        double log_ratio =
            metric == METRIC_COUNT ? published_log_time(run) : run->log_ratios[metric];
        if (isnan(log_ratio) || log_ratio == 0)
            continue;
        double weight = weight_of(k, run, newest, conditions);
        sum += weight * double_max(-most, double_min(most, log_ratio));
        weights += weight;
        count++;
    }
    return count > 0 ? exp(k->pull_share * count / (count + k->pull_doubt_runs) * sum / weights)
                     : 1;
}

double published_pull(const struct constants *k, struct published_runs near,
                      const struct run_conditions *conditions, enum metric metric)
{
    return pull(k, near, conditions, metric);
}

double published_time_factor(const struct constants *k, struct published_runs near,
                             const struct run_conditions *conditions)
{
    return pull(k, near, conditions, METRIC_COUNT);
}

const struct published_run *published_nearest(const struct constants *k, struct published_runs near,
                                              const struct run_conditions *conditions)
{
    const struct published_run *nearest = NULL;
    int newest = newest_month(near);
    double most = 0;
    for (const struct published_run *run = near.items; run && run < near.items + near.count;
         run++) {
        double weight = isnan(published_log_time(run)) ? 0 : weight_of(k, run, newest, conditions);
        nearest = weight > most ? run : nearest;
        most = double_max(most, weight);
    }
    return nearest;
}
