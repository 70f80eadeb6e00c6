/* A plan against its bills, as tables, sentences and JSON. */
#ifndef REPORT_FINANCE_VARIANCE_H
#define REPORT_FINANCE_VARIANCE_H

#include "finance/variance.h"
#include "report/format/table.h"

/* A row for each month and provider, for programs: exact numbers, and no row of totals. */
struct table variance_data(const struct variance *variance);
/* The same rows for people, and then the totals. */
struct table variance_table(const struct variance *variance);
/* How the bills' rows were classified, the largest amounts first. `is_plain` is for programs. */
struct table variance_findings(const struct variance *variance, bool is_plain);

/* Each adds paragraphs: the result, how it came about, and what to be wary of. */
void variance_summary(const struct variance *variance, struct lines *out);
void variance_method(const struct variance *variance, struct lines *out);
void variance_warnings(const struct variance *variance, struct lines *out);
void variance_write_json(const struct variance *variance, const char *name, FILE *stream);

#endif
