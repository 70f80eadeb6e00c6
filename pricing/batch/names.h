/* Providers, chips and instances by the names that people write. */
#ifndef PRICING_BATCH_NAMES_H
#define PRICING_BATCH_NAMES_H

#include "planner/catalog/catalog.h"

/* The catalog's name for it, or `written` itself. */
const char *names_provider(const struct catalog *catalog, const char *written);
/* The provider's own, else the only one of that name, else NULL. `provider` may be "". */
const struct instance *names_instance(const struct catalog *catalog, const char *provider,
                                      const char *written);

/* What a text such as "8x NVIDIA HGX H100 80GB" says. */
struct chip_reading {
    const struct chip *chip;
    int count;         /* 0 if it gives none */
    bool is_board;     /* HGX or DGX, which have eight */
    bool is_pcie_card; /* of a chip that is usually on NVLink */
};

/* `memory_gb` is 0 if unknown. A word that might make it another product is an error, which has no
 * place. */
bool names_chip(const struct catalog *catalog, const char *written, double memory_gb,
                struct chip_reading *out, struct error *err);
/* The same for a text that also describes the rest of a machine: "Dell XE9680, 8x H100, 2 TB RAM".
 */
bool names_chip_described(const struct catalog *catalog, const char *text, double memory_gb,
                          struct chip_reading *out, struct error *err);
/* True also if `memory_gb` is 0, for unstated. */
bool names_memory_agrees(const struct chip *chip, double memory_gb);

#endif
