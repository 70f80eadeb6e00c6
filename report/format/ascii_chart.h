/* Two lines on one pair of axes, in plain characters. */
#ifndef REPORT_FORMAT_ASCII_CHART_H
#define REPORT_FORMAT_ASCII_CHART_H

#include "base/text/date.h"

struct chart {
    const int64_t *cents[2]; /* by month */
    const char *names[2];
    int months;
    struct month start;
    int marked_month; /* or below 0 */
};

void chart_to_lines(const struct chart *chart, int width, struct lines *out);

#endif
