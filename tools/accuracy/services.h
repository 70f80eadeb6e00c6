/* Tests of what `rank` sizes, and not of single runs: the best throughput of each chip at a speed,
 * and the rate of random arrivals that meets a pair of latency limits. */
#ifndef TOOLS_ACCURACY_SERVICES_H
#define TOOLS_ACCURACY_SERVICES_H

#include "app/app.h"
#include "tools/accuracy/dataset.h"

/* The constants with which to size each fold's groups. */
struct fold_constants {
    const struct dataset *runs;
    struct constants of_fold[FOLDS];
};

/* With `lists_each`, every point is printed too. */
bool frontier_report(const struct app *app, const struct fold_constants *constants, bool lists_each,
                     struct error *err);
bool arrivals_report(const struct app *app, const struct fold_constants *constants, bool lists_each,
                     struct error *err);

#endif
