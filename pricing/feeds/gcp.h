/* Google's Cloud Billing Catalog. It prices no machines, only their parts, which may be on
 * different pages. So reading collects the parts, and gcp_finish adds them up. */
#ifndef PRICING_FEEDS_GCP_H
#define PRICING_FEEDS_GCP_H

#include "pricing/feeds/feed.h"

feed_reader gcp_read;
bool gcp_finish(struct batch *batch, struct error *err);
/* Accepts NULL. */
void gcp_parts_free(struct gcp_parts *parts);

enum gcp_part { GCP_NONE, GCP_GPU, GCP_CORE, GCP_RAM, GCP_SSD, GCP_UNKNOWN_ACCELERATOR };

/* A series of machines. The names are those in the descriptions of its parts. */
struct gcp_series {
    const char *prefix;
    const char *gpu;
    const char *host; /* NULL if the GPU's price is the whole */
    int ssd_gib_per_gpu;
};

/* NULL if its parts are not known. */
const struct gcp_series *gcp_series_of(const char *instance);

struct gcp_sku {
    enum gcp_part part;
    struct label name; /* a series' `gpu` or `host`; empty for SSD */
};

/* Only the plain part counts: not one for DWS, calendar mode, sole tenancy or a custom shape. */
struct gcp_sku gcp_classify(const char *description);

#endif
