/* Levenberg-Marquardt on the logarithms of the constants. Residuals are log(predicted / measured)
 * under a soft absolute loss, so that an odd run does not steer the fit, and each constant is
 * pulled towards its first guess, so that one which few runs bear on stays near it. */
#include "tools/accuracy/fitting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOSS_KNEE 0.05 /* errors under this count as squares, and above it as they are */
#define PULL 0.4
#define NUDGE 1e-4
enum { MAX_ITERATIONS = 60, MAX_RETRIES = 8 };

static const struct knob {
    const char *name;
    size_t offset;
    double guess;
    double ceiling;
} knobs[] = {
#define FITTED(name, guess, ceiling, meaning)                                                      \
    {#name, offsetof(struct constants, name), guess, ceiling},
#define ASSUMED(name, value, meaning)
#include "planner/perf/constants.def"
};
enum { KNOBS = COUNT_OF(knobs) };

/* Time to first token is mostly noise from the load generator, so it has less say. */
static const double metric_weights[METRIC_COUNT] = {1, 1, 1, 0.3, 1};

struct problem {
    struct constants *k;
    const struct sample *samples;
    size_t count;
    const struct knob *knobs[KNOBS];
    int knob_count;
};

/* The log of each constant against its guess, before the ceiling. */
struct point {
    double logs[KNOBS];
};

static void apply(const struct problem *p, const struct point *point)
{
    for (int i = 0; i < p->knob_count; i++) {
        const struct knob *knob = p->knobs[i];
        double value = knob->guess * exp(point->logs[i]);
        if (knob->ceiling > 0) /* the odds move instead, so that the ceiling is never reached */
            value =
                knob->ceiling / (1 + (knob->ceiling / knob->guess - 1) * exp(-2 * point->logs[i]));
        memcpy((char *)p->k + knob->offset, &value, sizeof value);
    }
}

static double weight_of(const struct problem *p, size_t residual)
{
    return p->samples[residual / METRIC_COUNT].is_left_out
               ? 0
               : metric_weights[residual % METRIC_COUNT];
}

/* Fills a residual for each sample and metric, 0 where there is none, and returns the loss. */
static double evaluate(const struct problem *p, const struct point *point, double *residuals)
{
    double loss = 0;
    apply(p, point);
    for (size_t s = 0; s < p->count; s++) {
        const struct benchmark *benchmark = &p->samples[s].benchmark;
        struct prediction prediction = benchmark_predict(p->k, benchmark);
        for (size_t metric = 0, r = s * METRIC_COUNT; metric < METRIC_COUNT; metric++, r++) {
            double ratio = prediction.value[metric] / benchmark->run->measured[metric];
            residuals[r] = ratio > 0 ? log(ratio) : 0;
            loss += weight_of(p, r) * (hypot(residuals[r], LOSS_KNEE) - LOSS_KNEE);
        }
    }
    for (int i = 0; i < p->knob_count; i++)
        loss += PULL / 2 * point->logs[i] * point->logs[i];
    return loss;
}

/* The normal equations, with the gradient in the last column. */
struct system {
    double rows[KNOBS][KNOBS + 1];
};

static struct system linearise(const struct problem *p, const struct point *point,
                               double *residuals)
{
    size_t length = p->count * METRIC_COUNT;
    int n = p->knob_count;
    double *slopes = alloc_zeroed(length * (size_t)n, sizeof *slopes);
    struct system system = {0};
    for (int i = 0; i < n; i++) {
        struct point nudged = *point;
        nudged.logs[i] += NUDGE;
        evaluate(p, &nudged, slopes + (size_t)i * length);
        system.rows[i][i] = PULL;
        system.rows[i][n] = PULL * point->logs[i];
    }
    evaluate(p, point, residuals);
    for (size_t r = 0; r < length; r++) {
        double weight = residuals[r] == 0 ? 0 : weight_of(p, r) / hypot(residuals[r], LOSS_KNEE);
        double slope[KNOBS + 1];
        for (int i = 0; i < n; i++) /* a jump, as when one more layer is recomputed, is no slope */
            slope[i] = double_max(
                -5, double_min(5, (slopes[(size_t)i * length + r] - residuals[r]) / NUDGE));
        slope[n] = residuals[r];
        for (int i = 0; weight > 0 && i < n; i++)
            for (int j = 0; j <= n; j++)
                system.rows[i][j] += weight * slope[i] * slope[j];
    }
    free(slopes);
    return system;
}

/* Gauss-Jordan. The matrix is positive definite, so it needs no pivoting. */
static struct point step_from(struct point point, struct system system, int n, double damping)
{
    for (int i = 0; i < n; i++)
        system.rows[i][i] += damping;
    for (int i = 0; i < n; i++) {
        for (int r = 0; r < n; r++) {
            double factor = r == i ? 0 : system.rows[r][i] / system.rows[i][i];
            for (int c = i; c <= n; c++)
                system.rows[r][c] -= factor * system.rows[i][c];
        }
    }
    for (int i = 0; i < n; i++)
        point.logs[i] -= system.rows[i][n] / system.rows[i][i];
    return point;
}

void fitting_fit(struct constants *k, enum run_kind kind, const struct sample *samples,
                 size_t count)
{
    struct problem p = {.k = k, .samples = samples, .count = count};
    for (int i = 0; i < KNOBS; i++)
        if (text_starts_with(knobs[i].name, kind == RUN_TRAINING ? "train_" : "serve_"))
            p.knobs[p.knob_count++] = &knobs[i];
    double *residuals = alloc_zeroed(count * METRIC_COUNT, sizeof *residuals);
    struct point point = {0};
    double loss = evaluate(&p, &point, residuals);
    double damping = 10;
    double gain = INFINITY;
    for (int iteration = 0; iteration < MAX_ITERATIONS && gain > 1e-5 * loss; iteration++) {
        struct system system = linearise(&p, &point, residuals);
        gain = 0;
        for (int retry = 0; retry < MAX_RETRIES && gain <= 0; retry++) {
            struct point next = step_from(point, system, p.knob_count, damping);
            gain = double_max(0, loss - evaluate(&p, &next, residuals));
            damping *= gain > 0 ? 0.3 : 5;
            point = gain > 0 ? next : point;
            loss -= gain;
        }
    }
    apply(&p, &point);
    free(residuals);
}

void fitting_write(const struct constants *k, FILE *stream)
{
    fputs("/* Written by `make fit` from the runs in tools/accuracy/. constants.def says what each "
          "means. */\n",
          stream);
    for (int i = 0; i < KNOBS; i++) {
        double value;
        memcpy(&value, (const char *)k + knobs[i].offset, sizeof value);
        fprintf(stream, ".%s = %.4g,\n", knobs[i].name, value);
    }
}
