/* A request for quotes: the sheet of `template quotes`, with a row for each thing that an option
 * would buy. It names no seller, no price and nothing of the plan. */
#ifndef REPORT_CATALOG_REQUEST_H
#define REPORT_CATALOG_REQUEST_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* The sheet has no rows if the option buys no machines. */
void request_tables(const struct ranking *ranking, const struct option *option, struct table *sheet,
                    struct table *guide);

#endif
