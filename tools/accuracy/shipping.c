#include "tools/accuracy/shipping.h"

#include <math.h>
#include <stdlib.h>

/* A ratio of exactly 1 would read as not measured. */
#define LEAST_LOG 0.001

struct published_run shipping_run(const struct constants *k, const struct sample *sample)
{
    struct prediction modelled = benchmark_model(k, &sample->benchmark);
    struct published_run run = {modelled.key, sample->id, sample->publisher,
                                sample->benchmark.month, modelled.conditions};
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        double log_ratio = log(sample->benchmark.run->measured[metric] / modelled.value[metric]);
        if (isfinite(log_ratio) && !(sample->is_slow && metric == METRIC_TRAINING_SPEED))
            run.log_ratios[metric] = fabs(log_ratio) < LEAST_LOG ? LEAST_LOG : log_ratio;
    }
    return run;
}

static void write_figures(const double *figures, int count, int places, FILE *stream)
{
    for (int i = 0; i < count; i++)
        fprintf(stream, "%s%g", i ? "," : "{",
                round(figures[i] * pow(10, places)) / pow(10, places) + 0.0);
    fputs("}", stream);
}

static void write_run(const struct published_run *run, FILE *stream)
{
    const struct run_key *key = &run->key;
    fprintf(stream, "{{%d,\"%s\",%.5g,%d,%d},\"%s\",\"%s\",%d,{", key->kind, key->chip,
            key->model_params, key->format, key->software, run->id, run->publisher, run->month);
    write_figures(run->conditions.logs, RUN_CONDITIONS, 1, stream);
    fputs("},", stream);
    write_figures(run->log_ratios, METRIC_COUNT, 3, stream);
    fputs("},\n", stream);
}

void shipping_write(const struct constants *k, const struct dataset *set, FILE *stream)
{
    size_t count = 0;
    struct published_run *runs = alloc_zeroed(set->samples.count, sizeof *runs);
    for (size_t i = 0; i < set->samples.count; i++)
        if (!set->samples.items[i].is_superseded)
            runs[count++] = shipping_run(k, &set->samples.items[i]);
    for (size_t first = 0; first < count; first++) {
        for (size_t i = first; runs[first].id && i < count; i++)
            if (runs[i].id && run_keys_match(&runs[i].key, &runs[first].key))
                write_run(&runs[i], stream);
        for (size_t i = count; runs[first].id && i-- > first;)
            if (run_keys_match(&runs[i].key, &runs[first].key))
                runs[i].id = NULL;
    }
    free(runs);
}
