/* For a plan that no offer can carry: the smallest changes to its limits that would let one. Each
 * is checked by ranking the changed plan. */
#ifndef APP_ANALYSIS_RELAXATIONS_H
#define APP_ANALYSIS_RELAXATIONS_H

#include "app/analysis/what_if.h"

/* A row for each, and in `changes` a line for each: assignments as --set takes them, with spaces
 * between. */
struct table relaxations_find(const struct question *q, struct lines *changes);
bool relaxation_apply(struct scenario *scenario, const char *change, struct error *err);

#endif
