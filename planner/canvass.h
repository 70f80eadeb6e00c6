/* Tries every offer alone, and every stack as a mix. A large catalog is shared out among threads,
 * which changes nothing in the result. */
#ifndef PLANNER_CANVASS_H
#define PLANNER_CANVASS_H

#include "planner/assembler.h"
#include "planner/ranking.h"

/* Fewer offers than this are not worth a thread, which has to size each machine for itself. */
enum { OFFERS_PER_THREAD = 10000 };

/* Adds the options and rejections, in no useful order. The assembler uses the ranking's arena. */
void canvass(struct ranking *ranking, struct assembler *assembler);
void canvass_reject(struct ranking *ranking, const struct offer *offer, const struct refusal *why);

#endif
