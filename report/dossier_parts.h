/* For the files that build a dossier. */
#ifndef REPORT_DOSSIER_PARTS_H
#define REPORT_DOSSIER_PARTS_H

#include "report/dossier.h"

/* The options compared, their curves and their prices. */
void dossier_add_options(struct dossier *dossier, const struct ranking *ranking,
                         const struct option *option);
/* The workloads and the assumptions. */
void dossier_add_inputs(struct dossier *dossier, const struct plan *plan,
                        const struct option *option);
/* Adds "porting the work ..., and a per-token service". */
void dossier_word_needs(unsigned needs, struct buffer *out);

#endif
