/* Tables as the sheets of an .xlsx workbook. It is the only user of libxlsxwriter. */
#ifndef REPORT_WORKBOOK_H
#define REPORT_WORKBOOK_H

#include "report/table.h"

/* Each sheet takes its table's name. Every cell is written as text. */
bool workbook_write(const struct table *tables, size_t count, const char *path, struct error *err);

#endif
