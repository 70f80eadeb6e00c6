/* The likeliest winner is often a contract with no published price. */
#ifndef PLANNER_ASKS_H
#define PLANNER_ASKS_H

#include "planner/assembler.h"
#include "planner/ranking.h"

/* Fills the ranking's asks, for providers that rent a machine on demand but have no commitment on
 * file for its chip. The ranking is in order, and not empty. */
void asks_find(struct ranking *ranking, struct assembler *assembler);

#endif
