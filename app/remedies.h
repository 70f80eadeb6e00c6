/* For a plan that no offer can carry: the least changes that would let one. Each has been ranked.
 */
#ifndef APP_REMEDIES_H
#define APP_REMEDIES_H

#include "app/what_if.h"

/* A row for each, and in `changes` a line for each: assignments as --set takes them, with spaces
 * between. */
struct table remedies_find(const struct question *q, struct lines *changes);
bool remedy_apply(struct scenario *scenario, const char *change, struct error *err);

#endif
