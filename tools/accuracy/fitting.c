/* Levenberg-Marquardt on the logarithms of the constants. Residuals are log(predicted / measured)
 * under a soft absolute loss, so that an odd run does not steer the fit, and each constant is
 * pulled towards its first guess, so that one which few runs bear on stays near it. */
#include "tools/accuracy/fitting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/thread.h"

#define LOSS_KNEE 0.05 /* errors under this count as squares, and above it as they are */
#define PULL 3.0
#define NUDGE 1e-3
/* Slopes cost an evaluation for each constant, so each set of them serves several steps. */
enum { MAX_ROUNDS = 14, STEPS_A_ROUND = 6, THREADS = 2 };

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
    struct constants base;
    struct sample *samples;
    size_t count;
    const struct knob *knobs[KNOBS];
    int knob_count;
};

/* The log of each constant against its guess, before the ceiling. */
struct point {
    double logs[KNOBS];
};

static struct constants constants_at(const struct problem *p, const struct point *point)
{
    struct constants k = p->base;
    for (int i = 0; i < p->knob_count; i++) {
        const struct knob *knob = p->knobs[i];
        double value = knob->guess * exp(point->logs[i]);
        if (knob->ceiling > 0) /* the odds move instead, so that the ceiling is never reached */
            value =
                knob->ceiling / (1 + (knob->ceiling / knob->guess - 1) * exp(-2 * point->logs[i]));
        memcpy((char *)&k + knob->offset, &value, sizeof value);
    }
    return k;
}

static double weight_of(const struct problem *p, size_t residual)
{
    const struct sample *sample = &p->samples[residual / METRIC_COUNT];
    size_t metric = residual % METRIC_COUNT;
    return sample->is_slow && metric == METRIC_TRAINING_SPEED
               ? 0
               : sample->weight * metric_weights[metric];
}

/* Fills a residual for each sample and metric, 0 where there is none, and returns the loss. */
static double evaluate(const struct problem *p, const struct point *point, double *residuals)
{
    double loss = 0;
    struct constants k = constants_at(p, point);
    for (size_t s = 0; s < p->count; s++) {
        const struct benchmark *benchmark = &p->samples[s].benchmark;
        struct prediction prediction = benchmark_model(&k, benchmark);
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

/* Works out the residuals with each of its share of the constants nudged. */
struct nudger {
    struct thread thread;
    const struct problem *problem;
    const struct point *point;
    int first_knob;
    double *nudged; /* by constant, then residual */
};

static void nudge(struct thread *thread)
{
    const struct nudger *n = (struct nudger *)thread;
    for (int i = n->first_knob; i < n->problem->knob_count; i += THREADS) {
        struct point point = *n->point;
        point.logs[i] += NUDGE;
        evaluate(n->problem, &point, n->nudged + (size_t)i * n->problem->count * METRIC_COUNT);
    }
}

/* A jump, as when one more layer is recomputed, is no slope. */
static void find_slopes(const struct problem *p, const struct point *point, const double *residuals,
                        double *slopes)
{
    struct nudger nudgers[THREADS];
    size_t length = p->count * METRIC_COUNT;
    for (int i = 0; i < THREADS; i++) {
        nudgers[i] = (struct nudger){{nudge}, p, point, i, slopes};
        thread_start(&nudgers[i].thread);
    }
    for (int i = 0; i < THREADS; i++)
        thread_join(&nudgers[i].thread);
    for (size_t i = 0; i < length * (size_t)p->knob_count; i++)
        slopes[i] = double_max(-5, double_min(5, (slopes[i] - residuals[i % length]) / NUDGE));
}

static struct system linearise(const struct problem *p, const struct point *point,
                               const double *residuals, const double *slopes)
{
    size_t length = p->count * METRIC_COUNT;
    int n = p->knob_count;
    struct system system = {0};
    for (int i = 0; i < n; i++) {
        system.rows[i][i] = PULL;
        system.rows[i][n] = PULL * point->logs[i];
    }
    for (size_t r = 0; r < length; r++) {
        double weight = residuals[r] == 0 ? 0 : weight_of(p, r) / hypot(residuals[r], LOSS_KNEE);
        double slope[KNOBS + 1];
        for (int i = 0; i < n; i++)
            slope[i] = slopes[(size_t)i * length + r];
        slope[n] = residuals[r];
        for (int i = 0; weight > 0 && i < n; i++)
            for (int j = 0; slope[i] != 0 && j <= n; j++)
                system.rows[i][j] += weight * slope[i] * slope[j];
    }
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

static struct point descend(const struct problem *p)
{
    size_t length = p->count * METRIC_COUNT;
    double *residuals = alloc_zeroed(length * (size_t)(p->knob_count + 2), sizeof *residuals);
    double *tried = residuals + length;
    double *slopes = tried + length;
    struct point point = {0};
    double loss = evaluate(p, &point, residuals);
    double before = INFINITY;
    for (int round = 0; round < MAX_ROUNDS && before - loss > 3e-4 * loss; round++) {
        double damping = round ? 2 : 20;
        before = loss;
        find_slopes(p, &point, residuals, slopes);
        for (int step = 0; step < STEPS_A_ROUND; step++) {
            struct point next =
                step_from(point, linearise(p, &point, residuals, slopes), p->knob_count, damping);
            double next_loss = evaluate(p, &next, tried);
            damping *= next_loss < loss ? 0.5 : 6;
            if (next_loss < loss) {
                point = next;
                loss = next_loss;
                memcpy(residuals, tried, length * sizeof *tried);
            }
        }
    }
    free(residuals);
    return point;
}

void fitting_fit(struct constants *k, const struct dataset *set, enum folding folding, int left_out)
{
    static const char *const prefixes[] = {
        [RUN_TRAINING] = "train_", [RUN_SERVING] = "serve_", [RUN_RL] = "rl_"};
    struct problem p = {*k, alloc_zeroed(set->samples.count, sizeof *p.samples)};
    for (size_t i = 0; i < set->samples.count; i++)
        if (set->samples.items[i].fold[folding] != left_out)
            p.samples[p.count++] = set->samples.items[i];
    for (int i = 0; i < KNOBS; i++)
        if (text_starts_with(knobs[i].name, prefixes[set->file.kind]))
            p.knobs[p.knob_count++] = &knobs[i];
    struct point point = descend(&p);
    *k = constants_at(&p, &point);
    free(p.samples);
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
