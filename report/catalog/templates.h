/* Empty sheets to fill in and import. */
#ifndef REPORT_CATALOG_TEMPLATES_H
#define REPORT_CATALOG_TEMPLATES_H

#include "report/format/table.h"

extern const char *const template_names[];

/* The sheet itself, which has a header and no rows, and a table that explains its columns. */
void template_tables(int which, struct table *sheet, struct table *guide);

/* The sheet for quotes, after three columns that say what is wanted. `import` passes over those. */
#define REQUESTED_GPUS "requested_gpus"
#define REQUESTED_START "requested_start"
#define REQUESTED_GROWTH "requested_growth"
void template_for_request(struct table *sheet, struct table *guide);

#endif
