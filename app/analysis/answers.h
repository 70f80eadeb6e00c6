/* A business case with the answers to an approver's questions, most of which take planning afresh.
 */
#ifndef APP_ANALYSIS_ANSWERS_H
#define APP_ANALYSIS_ANSWERS_H

#include "app/app.h"
#include "report/approval/business_case.h"

/* The answers are about option 1, so no other option has them. End with business_case_free. */
struct business_case case_with_answers(const struct app *app, const struct result *result,
                                       const struct option *option);

#endif
