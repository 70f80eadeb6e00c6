/* For the files that build a business case. */
#ifndef REPORT_APPROVAL_CASE_PARTS_H
#define REPORT_APPROVAL_CASE_PARTS_H

#include "report/approval/business_case.h"

/* The options compared, their curves and their prices. */
void case_add_options(struct business_case *business_case, const struct ranking *ranking,
                      const struct option *option);
/* The workloads and the assumptions. */
void case_add_inputs(struct business_case *business_case, const struct plan *plan,
                     const struct option *option);
/* Adds "porting the work ..., and a per-token service". */
void case_word_needs(unsigned needs, struct buffer *out);

#endif
