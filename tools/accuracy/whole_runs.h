/* Published totals for complete training runs, against the planner's benchmark speed. */
#ifndef TOOLS_ACCURACY_WHOLE_RUNS_H
#define TOOLS_ACCURACY_WHOLE_RUNS_H

#include "app/app.h"

/* Prints each run's share of that speed, and the median, which is whole_run_share's default. */
bool whole_runs_report(const struct app *app, const char *path, struct error *err);

#endif
