/* Why not buy an NVL72? */
#ifndef REPORT_RANKING_OWNING_H
#define REPORT_RANKING_OWNING_H

#include "planner/rank/ranking.h"

/* The best option that owns one, and the best that does not. Either may be NULL. */
struct rack_question {
    const struct option *owning;
    const struct option *other;
};

/* Adds the answer, as a sentence. */
struct rack_question owning_a_rack(const struct ranking *ranking, struct buffer *answer);

#endif
