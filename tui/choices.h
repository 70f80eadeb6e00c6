/* Lists for prompt_offer, from the catalog. */
#ifndef TUI_CHOICES_H
#define TUI_CHOICES_H

#include "planner/catalog.h"

struct lines choices_of_models(const struct catalog *catalog);
struct lines choices_of_chips(const struct catalog *catalog);
struct lines choices_of_providers(const struct catalog *catalog);
struct lines choices_of_regions(const struct catalog *catalog);

#endif
