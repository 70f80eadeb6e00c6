/* The questions that an approver asks. Each gives a table, and adds its answer in whole sentences.
 * The ranking is not empty. */
#ifndef APP_ANALYSIS_QUESTIONS_H
#define APP_ANALYSIS_QUESTIONS_H

#include "app/analysis/what_if.h"

typedef struct table question_answerer(const struct question *q, struct buffer *answer);

/* What if demand is lower or higher? Each case's cost and regret, by the size of the commitment. A
 * plan with no cases is given a low and a high one. */
question_answerer question_of_cases;
/* What does a million tokens cost? */
question_answerer question_of_unit_costs;
/* What could be cut? */
question_answerer question_of_savings;
/* Should we wait? */
question_answerer question_of_waiting;
/* The same for one wait, of six months or in a short plan three. It adds nothing if there is
 * nothing to sign now. */
void question_word_one_wait(const struct question *q, struct buffer *answer);

#endif
