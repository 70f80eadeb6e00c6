/* The public feeds that `gpuplan update` fetches. */
#ifndef PRICING_SOURCES_H
#define PRICING_SOURCES_H

#include "pricing/download.h"
#include "pricing/import.h"

#define GCP_KEY_VARIABLE "GPUPLAN_GCP_KEY"

struct update_request {
    const char *mirror;  /* takes the place of every source's scheme and host; may be NULL */
    const char *regions; /* with commas between; NULL for each source's usual ones */
    const char *gcp_key; /* may be NULL */
    struct download_options download;
};

struct fetcher;

struct price_source {
    const char *name;
    const char *provider;
    const char *origin;
    const char *usual_regions; /* NULL if one reply covers all regions */
    bool (*fetch)(struct fetcher *fetcher, const char *region, struct error *err);
};

/* Ends with a NULL name. */
extern const struct price_source price_sources[];

/* Why this request leaves the source out, or NULL. */
const char *source_skipped_because(const struct price_source *source,
                                   const struct update_request *request);
/* Reads all its pages into the batch. */
bool source_fetch(const struct price_source *source, const struct update_request *request,
                  struct batch *batch, struct error *err);

#endif
