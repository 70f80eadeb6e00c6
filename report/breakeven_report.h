/* One option against another, as text, as JSON and as a table of months. */
#ifndef REPORT_BREAKEVEN_REPORT_H
#define REPORT_BREAKEVEN_REPORT_H

#include "planner/breakeven.h"
#include "report/table.h"

void breakeven_to_lines(const struct plan *plan, const struct breakeven *b, int width,
                        struct lines *out);
struct table breakeven_table(const struct plan *plan, const struct breakeven *b);
/* As members of an object that the caller has begun. */
void breakeven_write_json(const struct plan *plan, const struct breakeven *b,
                          struct json_writer *json);

#endif
