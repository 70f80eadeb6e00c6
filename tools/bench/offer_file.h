/* A synthetic AWS offer file, shaped like the real one, for the benchmark. */
#ifndef TOOLS_BENCH_OFFER_FILE_H
#define TOOLS_BENCH_OFFER_FILE_H

#include "planner/catalog/catalog.h"

/* Writes about `bytes`, and returns how many; 0 after a failure. */
double offer_file_write(const char *path, const struct catalog *catalog, bool as_csv, double bytes);

#endif
