/* Reference pages in Markdown, made from the tables that the program itself works from. */
#ifndef REPORT_REFERENCE_H
#define REPORT_REFERENCE_H

#include <stdio.h>

#include "planner/scenario.h"
#include "report/table.h"

void reference_write_fields(FILE *stream);
void reference_write_offer_columns(FILE *stream);

/* Each assumption as the scenario has it, with its default and source. */
struct table reference_assumptions(const struct scenario *scenario);
void reference_assumptions_to_lines(const struct table *table, int width, struct lines *out);

#endif
