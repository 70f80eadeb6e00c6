/* A synthetic FOCUS bill, with rows as wide as a cloud's, for the benchmark. */
#ifndef TOOLS_BENCH_BILL_FILE_H
#define TOOLS_BENCH_BILL_FILE_H

#include "base/text/date.h"

/* Hourly rows over 28 days from `start`. Returns its bytes; 0 after a failure. */
double bill_file_write(const char *path, struct date start, int rows);

#endif
