/* For the files that build a business case. */
#ifndef REPORT_APPROVAL_CASE_PARTS_H
#define REPORT_APPROVAL_CASE_PARTS_H

#include "report/approval/business_case.h"

/* The options compared, their curves and their prices. */
void case_add_options(struct business_case *business_case, const struct ranking *ranking,
                      const struct option *option);
/* Option 2, or for any but the first, option 1. NULL if there is no other. */
const struct option *case_runner_up(const struct ranking *ranking, const struct option *option);

/* The terms of what is signed now. */
void case_add_terms(struct business_case *business_case, const struct plan *plan,
                    const struct option *option);

/* Every quote, and what came of it. */
void case_add_bids(struct business_case *business_case, const struct ranking *ranking,
                   const struct option *option);

/* The workloads and the assumptions. */
void case_add_inputs(struct business_case *business_case, const struct plan *plan,
                     const struct option *option);
/* Adds "porting the work ..., and a per-token service". */
void case_word_needs(unsigned needs, struct buffer *out);

#endif
