/* Offers in gpuplan's own columns, as `gpuplan prices --format csv` writes them. */
#ifndef PRICING_PLAIN_H
#define PRICING_PLAIN_H

#include "pricing/sink.h"

/* Stops at the first bad row. The sink may have taken rows by then. */
bool plain_read(const char *path, const struct import_context *context, struct offer_sink *sink,
                struct error *err);

#endif
