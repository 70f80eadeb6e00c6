/* A ranking for people to read, on the command line or on the screen. */
#ifndef REPORT_RANKING_RANKING_TEXT_H
#define REPORT_RANKING_RANKING_TEXT_H

#include "report/ranking/shortlist.h"

/* The best option of each kind of purchase, as `gpuplan rank` lists them. */
void kinds_to_lines(const struct ranking *ranking, int width, struct lines *out);

/* The whole of `gpuplan rank`. */
void ranking_to_lines(const struct ranking *ranking, const struct shortlist *list, int width,
                      struct lines *out);
/* Each reason once, with the offers that it keeps out. `max` limits the reasons. */
void rejections_to_lines(const struct ranking *ranking, size_t max, int width, struct lines *out);

#endif
