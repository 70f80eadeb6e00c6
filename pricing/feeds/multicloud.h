/* What SkyPilot's and gpuhunt's catalogs share: neither names its cloud, and both describe machines
 * that gpuplan may not know. */
#ifndef PRICING_FEEDS_MULTICLOUD_H
#define PRICING_FEEDS_MULTICLOUD_H

#include "pricing/feeds/feed.h"

/* --provider, or else a known provider that names the file or its folder. */
bool multicloud_provider(struct batch *batch, const char **provider, struct error *err);

struct described_machine {
    const char *provider;
    const char *instance;
    const char *accelerator;
    const char *count;
    double memory_gb; /* 0 if unknown */
    double shown_gb;  /* a less sure figure, which can only show that it is a part of a chip */
};

/* The known instance, or one made from a description that leaves no doubt, whose text is borrowed.
 * An accelerator that is neither is reported. */
bool multicloud_machine(struct batch *batch, struct described_machine described,
                        struct instance *out);
/* A TPU slice, such as tpu-v6e-256. */
bool multicloud_is_tpu(const char *name);

#endif
